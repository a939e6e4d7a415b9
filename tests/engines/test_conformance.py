"""The same table gives the same results on every engine."""

import pytest
from mining import random_data

import sqlmine
from engines.cases import CASES, as_lines, summarize_result

# A statement costs Spark a quarter of a second, so Spark Connect repeats only one case.
RUNS = [
    *((site, case) for site in ("postgres", "spark") for case in CASES),
    ("spark_connect", "slides"),
]


@pytest.mark.parametrize(("site", "name"), RUNS, indirect=["site"])
def test_tables_equal_duckdbs(site, name, request):
    case = CASES[name](lambda: request.getfixturevalue("public_data"))
    site.load(name, case.rows)
    before = site.contents()

    remote = summarize_result(sqlmine.mine(engine=site.engine, table=name, **case.options))

    assert remote == summarize_result(sqlmine.mine(case.rows, **case.options))
    for view, count in case.expected.items():
        assert len(remote[view]) == count if count else remote[view]
    assert site.contents() == before


@pytest.mark.parametrize("name", CASES)
def test_a_pulled_table_gives_the_same_tables(postgres, name, request):
    case = CASES[name](lambda: request.getfixturevalue("public_data"))
    postgres.load(name, case.rows)
    pulled = sqlmine.mine(engine=postgres.engine, pull=True, table=name, **case.options)
    assert summarize_result(pulled) == summarize_result(sqlmine.mine(case.rows, **case.options))


@pytest.mark.parametrize("site", ["postgres", "spark"], indirect=True)
def test_rows_fetched_do_not_grow_with_the_baskets(site, executor, monkeypatch):
    with executor.connect(site.engine) as engine:
        engine_class = type(engine)
    fetched, fetch = [], engine_class.fetch_arrow

    def counted(engine, query):
        rows = fetch(engine, query)
        fetched[-1] += rows.num_rows
        return rows

    monkeypatch.setattr(engine_class, "fetch_arrow", counted)
    baskets = random_data.dense(seed=1, size=200, items="abcde")
    for copies in (1, 40):
        site.load("growing", as_lines(baskets * copies))
        fetched.append(0)
        sqlmine.mine(engine=site.engine, table="growing", support=0.3, confidence=0.7)
    assert 0 < fetched[1] <= fetched[0] < len(baskets) * 40 / 10
