"""What is measured, and against what."""

from dataclasses import replace

from benchmarks.jobs import (
    MERGED,
    Case,
    Input,
    M,
    boost,
    build_peers,
    cli,
    command,
    peer,
    python,
    run,
    run_with_defaults,
)
from benchmarks.runner import ROOT
from benchmarks.wide import COMMANDS, DISTINCT_FLAGS, wide

PAPER = Input("markbask.txt", None, 0.1, 0.8, "all")
RETAIL = Input("retail.dat")
ONLINE_RETAIL = Input("online_retail.parquet", None, 0.01)
SHOP_1M, SHOP_10M = (Input("shop.duckdb", size) for size in (M, 10 * M))
FLAGS_1M, FLAGS_10M = (Input("flags.duckdb", size, 0.05, 0.8, "all") for size in (M, 10 * M))
PUBLIC_FILES = (
    *("adult.data", "baskets1n.csv", "chess.dat", "groceries.csv", "markbask.txt"),
    *("mushroom.dat", "online_retail.parquet", "retail.dat", "T10I4D100K.dat", "vote.arff"),
)

# Code that leaves a table in `rows`.
FRAME = "import pandas as pd; rows = pd.read_parquet(data); "
PIVOT = FRAME + (
    "rows = rows[rows.Quantity > 0].groupby(['InvoiceNo', 'StockCode']).size()"
    ".unstack(fill_value=0) > 0; "
)
ENCODED = (
    "import pandas as pd; from mlxtend.preprocessing import TransactionEncoder; "
    "encoder = TransactionEncoder(); cells = encoder.fit_transform([*map(str.split, open(data))]); "
    "rows = pd.DataFrame(cells, columns=encoder.columns_); "
)
TEN_BASKETS = (
    "import sqlmine, statistics, timeit; "
    "rows = [list(each) for each in 'abc ab abd cd bcd ae abe cde abc de'.split()]; "
    "seconds = timeit.repeat(lambda: sqlmine.mine(rows).rules, number=1, repeat=6); "
    "print(statistics.median(seconds[1:]))"
)


def mine_frame(data, rows, arguments="method='boost'"):
    return python(
        data, f"{rows}import sqlmine; sqlmine.mine(rows, {arguments}, **{data.thresholds})"
    )


def mine_with_mlxtend(data, rows):
    code = (
        f"{rows}from mlxtend.frequent_patterns import association_rules, fpgrowth; "
        f"print(len(association_rules(fpgrowth(rows, {data.support}), "
        f"min_threshold={data.confidence})))"
    )
    return replace(python(data, code), is_peer=True)


def peers():
    workloads = {
        "paper": PAPER,
        "retail.dat": RETAIL,
        "T10I4D100K.dat": Input("T10I4D100K.dat"),
        "chess.dat": Input("chess.dat", None, 0.6, 0.8),
        "mushroom.dat": Input("mushroom.dat", None, 0.05, 0.8),
        "shop 1M": SHOP_1M,
        "flags 1M": FLAGS_1M,
        "shop 10M": SHOP_10M,
        "flags 10M": FLAGS_10M,
    }
    for name, data in workloads.items():
        yield Case(name, boost(data), build_peers(data))
    for name, data in {"flags 1M": FLAGS_1M, "flags 10M": FLAGS_10M}.items():
        yield Case(f"{name}, merged first", boost(data), {MERGED: peer(data, MERGED)})
    yield Case("shop 10M in 1GB", boost(SHOP_10M, memory="1GB"), {"uncapped": boost(SHOP_10M)})


def repeated():
    """A second run on a copy of the store of a first. The peers start from nothing."""
    for name, shop in {"shop 1M": SHOP_1M, "shop 10M": SHOP_10M}.items():
        first = replace(shop, alias="source.duckdb")
        changes = {
            "1% appended": replace(first, file="appended_shop.duckdb"),
            "confidence 0.7": replace(first, confidence=0.7),
            "support 0.15%": replace(first, support=0.0015),
        }
        for change, data in changes.items():
            rivals = {"first run": boost(data)} | build_peers(data)
            yield Case(f"{name}, {change}", boost(data, after=boost(first)), rivals)
        yield Case(f"{name}, first run", boost(shop), {"--no-cache": boost(shop, "--no-cache")})


def latency():
    imports = command(PAPER, "$python", "-c", "import duckdb, sqlglot, typer")
    yield Case("paper", boost(PAPER), {"imports alone": imports})
    current, baseline = (
        replace(command(PAPER, "$python", "-c", start + TEN_BASKETS, *words), is_self_timed=True)
        for start, *words in (("",), ("import sys; sys.path[0] = sys.argv[1]; ", "$baseline"))
    )
    yield Case("ten baskets in a warm process", current, {"baseline": baseline})
    yield Case("sample shop", run_with_defaults(Input(str(ROOT / "sample_data/shop.csv"))))


def methods():
    # The lower supports show how the extra cost grows with the number of frequent sets.
    lower = {f"retail.dat {share:.2%}": replace(RETAIL, support=share) for share in (5e-4, 2e-4)}
    for name, data in ({"shop 1M": SHOP_1M, "retail.dat": RETAIL} | lower).items():
        yield Case(name, run(data), {"boost alone": boost(data)})


def loading():
    typed = ", columns={'order_id': 'BIGINT', 'sku': 'VARCHAR'}, header=True, auto_detect=False"
    for kind, arguments in {"csv": typed, "parquet": ""}.items():
        small, large = (Input(f"shop.{kind}", size) for size in (M, 10 * M))
        read = f"read_{kind}(data{arguments}).create('lines')"
        code = f"import duckdb; duckdb.connect(db).{read}"
        load_small, load_large = (cli(data, "load", "$data") for data in (small, large))
        yield Case(f"load 1M {kind}", load_small, {"DuckDB": python(small, code)})
        yield Case(f"load 10M {kind}", load_large, {"a tenth": load_small})
    yield Case("mine shop 10M", boost(SHOP_10M), {"a tenth": boost(SHOP_1M)})
    yield Case("mine flags 10M", boost(FLAGS_10M), {"a tenth": boost(FLAGS_1M)})


def inputs():
    stored, *files = (Input(f"till_export.{kind}", M) for kind in ("duckdb", "parquet", "csv"))
    rivals = {"Parquet": boost(files[0]), "CSV": boost(files[1])}
    yield Case("till export", boost(stored), rivals | {"pandas": mine_frame(files[0], FRAME)})
    shuffled = Input("shuffled.duckdb", M)
    yield Case("shuffled text keys", boost(shuffled), {"sorted integer keys": boost(SHOP_1M)})
    frames = {
        "online retail": (ONLINE_RETAIL, PIVOT),
        "T10I4D100K.dat": (Input("T10I4D100K.dat"), ENCODED),
    }
    for name, (data, rows) in frames.items():
        rival = mine_with_mlxtend(data, rows)
        yield Case(f"{name}, one-hot frame", mine_frame(data, rows), {"mlxtend": rival})
    for kind, read in {
        "csv": "read_csv(data, index_col=0)",
        "parquet": "read_parquet(data)",
    }.items():
        data = replace(ONLINE_RETAIL, file=f"one_hot_retail.{kind}")
        rival = mine_with_mlxtend(data, f"import pandas as pd; rows = pd.{read}.astype(bool); ")
        yield Case(f"online retail, one-hot {kind}", boost(data), {"mlxtend": rival})


def context():
    star, flat = (Input(f"{name}.duckdb", M) for name in ("star", "flat_star"))
    yield Case("controls", run(flat), {"--control none": run(flat, control="none")})
    yield Case("star schema", run(star), {"flat table": run(flat)})
    roles = {"layout": "lines", "basket": "order_id", "item": "sku"}
    yield Case("inferred roles", boost(SHOP_1M), {"given roles": boost(SHOP_1M, **roles)})
    five, groceries = (
        run_with_defaults(Input(file))
        for file in ("../cases/five_baskets_100.csv", "groceries.csv")
    )
    yield Case("five baskets of 100 items", five, {"groceries.csv": groceries})
    item, rules = (
        cli(SHOP_1M, *words, after=run(SHOP_1M)) for words in (("item", "$a"), ("rules",))
    )
    yield Case("item", item, {"rules": rules})


def defaults():
    for file in PUBLIC_FILES:
        yield Case(file, run_with_defaults(Input(file)), {"paper": boost(PAPER)})


def analysis():
    """Each command beside the first run that it reads."""

    def build_case(name, first_run, *words):
        return Case(name, cli(first_run.input, *words, after=first_run), {"first run": first_run})

    score, explain = ((name, *COMMANDS[name][0]) for name in ("score", "explain"))
    shop = run(Input("priced_shop.duckdb", M))
    yield build_case("score shop 1M", shop, *score)
    yield build_case("score 40 flags", run(DISTINCT_FLAGS), *score)
    yield build_case("compare shop 1M", shop, "compare", "--by", "store")
    yield build_case("revenue shop 1M", shop, "rules", "--value", "price", "--sort", "revenue")
    yield build_case("explain shop 1M", shop, *explain)
    frame = replace(mine_frame(ONLINE_RETAIL, PIVOT, "db=db"), stores_run=True)
    yield build_case("explain a stored wide frame", frame, *explain)


GROUPS = {
    group.__name__: group
    for group in (
        *(peers, repeated, latency, methods, loading),
        *(inputs, context, defaults, analysis, wide),
    )
}
