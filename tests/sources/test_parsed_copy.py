import duckdb
import pytest
from reading import write

import sqlmine

HEADER = 'order_id,item,qty,price,"Shop ""A"".x",note\n'
ROWS = "".join(
    f"{order:03},{item},{quantity},2.5,{'ns'[order % 2]},{'keep' if order % 5 else 'drop'}\n"
    for order in range(60)
    for item, quantity in [("007", 1), ("7", 2), ("7", -2 * (order % 3 == 0)), (f"x{order % 2}", 1)]
)
OPTIONS = {"support": 0.2, "confidence": 0.6, "where": "note = 'keep'"}


def answers(result):
    return [
        result.rules.to_pylist(),
        result.run["load_report"],
        result.compare('shop "a".x', all=True).to_pylist(),
        result.find_rules(value="price").to_pylist(),
        result.score().to_pylist(),
        str(result.explain(["007"], ["7"])),
    ]


def test_a_text_file_gives_what_its_table_does(tmp_path):
    path = write(tmp_path, HEADER + ROWS)
    with duckdb.connect(tmp_path / "shop.duckdb") as db:
        db.execute("CREATE TABLE lines AS FROM read_csv(?, all_varchar = true)", [str(path)])
    from_text = answers(sqlmine.mine(path, **OPTIONS))
    assert all(from_text)
    assert from_text == answers(sqlmine.mine(tmp_path / "shop.duckdb", **OPTIONS))


@pytest.mark.parametrize("files", [1, 2])
def test_order_lines_are_parsed_once(tmp_path, files):
    for number in range(files):
        write(tmp_path, HEADER + ROWS, f"{number}.csv")
    statements = []
    sqlmine.mine(tmp_path / "*.csv", show_sql=statements.append, **OPTIONS)
    passes = [
        sql for sql in statements if "READ_CSV" in sql and not ("DESCRIBE" in sql or "LIMIT" in sql)
    ]
    assert len(passes) == 1
