"""Every command and option, on other shapes of data."""

from dataclasses import replace

from benchmarks.jobs import Case, Input, M, cli, command, python, run

DISTINCT_FLAGS = Input("distinct_flags.duckdb", M, 0.05, 0.8, group="f00")
TILL_EXPORT = Input("till_export.duckdb", M, group="store", value="price")
STAR = Input("star.duckdb", M)
SURVEY = Input("survey.csv", M // 5, 0.05, 0.8, "auto", group="region")
INPUTS = {
    "shuffled text keys": Input("shuffled.duckdb", M, group="store"),
    "100,000 items": Input("many_items.duckdb", M),
    "giant baskets": Input("giants.duckdb", M),
    "till export": TILL_EXPORT,
    "online retail": Input(
        "online_retail.parquet", None, 0.005, group="Country", value="UnitPrice"
    ),
    "adult": Input("adult.data", None, 0.05, 0.8, "auto"),
    "40 flags": DISTINCT_FLAGS,
    "survey": SURVEY,
    "page views": Input("page_views.parquet", M // 5, 0.005, group="device"),
}
# Each command's arguments on the command line, and the same call on a Result.
COMMANDS = {
    "summary": ((), "__str__()"),
    "rules": ((), "rules"),
    "substitutes": ((), "substitutes"),
    "item": (("$a",), "describe_item(a)"),
    "bundles": ((), "find_bundles()"),
    "runs": ((), "runs"),
    "sql": (("select count(*) from rule_items",), "sql('select count(*) from rule_items')"),
    "export": (("$out.parquet",), "export(out + '.parquet')"),
    "report": (("$out.html",), "report(out + '.html')"),
    "explain": (("--if", "$a", "--then", "$b"), "explain([a], [b])"),
    "score": (("$data", "--out", "$out.parquet"), "score(data)"),
}
# Options of `run`, each beside a run without it.
RUN_OPTIONS = {
    "till export": (
        TILL_EXPORT,
        {"control": "store"},
        {"control": "none"},
        {"value": "price"},
        {"where": "store <> 'store 0'"},
        {"category": "price", "support": 0.01},
        {"ignore": "SKU-000001"},
        {"negate_item": "SKU-000001"},
        {"max_length": 2},
        {"cpir_search": "pruned"},
        {"publish": "analytics"},
        {"memory": "1GB"},
        {"threads": 1},
    ),
    "star schema": (
        STAR,
        {"join": "categories"},
        {"join": "none"},
        {"category": "products.category_id", "support": 0.05},
        {"customer": "none"},
    ),
    "survey": (
        SURVEY,
        {"consequent": "churned"},
        {"bins": 8},
        {"cut": "age=30,50"},
        {"missing": "answer 0"},
        {"negate": "all", "max_length": 3},
    ),
}
# Options of the other commands, on the till export.
COMMAND_OPTIONS = (
    ("rules", "--significant", "--sort", "lift"),
    ("rules", "--kind", "cpir", "--all", "--format", "csv"),
    ("rules", "--item", "$a", "--format", "json"),
    ("compare", "--by", "dayofweek(day)", "--all"),
    ("score", "--top", "1", "--out", "$out.csv"),
    ("export", "$out.csv", "--view", "mlxtend", "--labels"),
    ("export", "$out.json", "--view", "item_pairs"),
    ("runs", "--delete", "1"),
)


def list_commands(data):
    """The name, the words on the command line and the Python call of each that suits `data`."""
    for verb, (words, call) in COMMANDS.items():
        yield verb, (verb, *words), call
    if group := data.group:
        yield "compare", ("compare", "--by", group), f"compare({group!r})"
    if value := data.value:
        yield "trends", ("trends",), "find_trends()"
        yield "revenue", ("rules", "--value", value), f"find_rules(value={value!r})"
        yield "bundle revenue", ("bundles", "--value", value), f"find_bundles(value={value!r})"


def wide():
    yield Case("--help", command(INPUTS["adult"], "$sqlmine", "--help"))
    for name, data in INPUTS.items():
        for method in ("default", "boost", "cpir", "substitutes", "classic"):
            options = {} if method == "default" else {"method": method}
            call = f"import sqlmine; sqlmine.mine(data, db=db, **{data.thresholds | options})"
            yield Case(
                f"{name}: run {method}", run(data, **options), {"Python": python(data, call)}
            )
        for title, words, call in list_commands(data):
            in_python = python(data, f"import sqlmine; sqlmine.open(db).{call}", after=run(data))
            yield Case(
                f"{name}: {title}", cli(data, *words, after=run(data)), {"Python": in_python}
            )
    for name, (data, *variants) in RUN_OPTIONS.items():
        for options in variants:
            flags = " ".join(f"--{key.replace('_', '-')} {value}" for key, value in options.items())
            yield Case(f"{name}: run {flags}", run(data, **options), {"without": run(data)})
    top = replace(cli(TILL_EXPORT, "run", "$data", top=20), stores_run=True)
    yield Case("till export: run --top 20", top)
    yield Case("till export: load", cli(TILL_EXPORT, "load", "$data", table="order_lines"))
    for words in COMMAND_OPTIONS:
        title = " ".join(words).replace("$", "")
        yield Case(f"till export: {title}", cli(TILL_EXPORT, *words, after=run(TILL_EXPORT)))
