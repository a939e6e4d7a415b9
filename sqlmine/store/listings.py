"""Queries that choose and order a run's rules and substitutes. They need its database attached."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query
from sqlmine.engines.table import Relation
from sqlmine.errors import InputError
from sqlmine.settings import Settings, format_flag
from sqlmine.store.stored_run import StoredRun

CHOICES = {
    "side": ("antecedent", "consequent"),
    "sign": ("positive", "negative"),
    "kind": ("partial", "implication", "simple", "classic", "cpir"),
    "sort": (
        *("count", "support", "confidence", "lift", "leverage", "conviction"),
        *("interest", "cpir", "boost", "p_value", "p_adjusted", "adjusted_lift", "q_value"),
    ),
}


@dataclass(frozen=True, kw_only=True)
class RuleFilter:
    """The options of `sqlmine rules`. One that is None lets every rule pass."""

    item: str | Sequence[str] | None = None
    side: str | None = None
    sign: str | None = None
    kind: str | None = None
    significant: bool = False
    all: bool = False
    min_count: int | None = None
    min_support: float | str | None = None
    min_confidence: float | str | None = None
    min_lift: float | None = None
    min_boost: float | None = None
    min_cpir: float | None = None
    sort: str | None = None
    reverse: bool = False

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                listed = ", ".join(choices)
                raise InputError(f"{format_flag(name)} {value} is unknown. Choose from: {listed}.")
        if self.side and not self.item:
            raise InputError("--side says where --item must be. Give --item too.")

    def get_minimums(self) -> dict[str, float]:
        given = {
            "count": self.min_count,
            "support": _parse_share("min_support", self.min_support),
            "confidence": _parse_share("min_confidence", self.min_confidence),
            "lift": self.min_lift,
            "boost": self.min_boost,
            "cpir": self.min_cpir,
        }
        return {measure: value for measure, value in given.items() if value is not None}


def select_redundant_cpir_rules(rules: Relation, cpir_rules: Relation) -> exp.Query:
    """Return the `rule_id` of each mirror, and of each duplicate of a rule in `rules`."""
    return load_query("store/redundant_cpir_rules", rules=rules, cpir_rules=cpir_rules)


def select_all_rules(run: StoredRun) -> exp.Query:
    tables = {name: run.select_table(name) for name in ("rules", "cpir_rules")}
    redundant = select_redundant_cpir_rules(*(table.copy() for table in tables.values()))
    return load_query(
        "store/all_rules", alpha=run.row["alpha"], redundant_cpir_rules=redundant, **tables
    )


def select_matching_rules(executor: Executor, run: StoredRun, rule_filter: RuleFilter) -> exp.Query:
    origin = "cpir_rules" if rule_filter.kind == "cpir" else "rules"
    listed = run.select_view(origin)

    def get_measure(name: str) -> exp.Column:
        if name not in listed.named_selects:
            fix = "Drop --kind cpir" if rule_filter.kind == "cpir" else "Add --kind cpir"
            raise InputError(f"sqlmine.{origin} has no {name}. {fix}, or use another measure.")
        return exp.column(name, "listed")

    rows = load_query(
        "store/matching_rules",
        listed=listed,
        all_rules=select_all_rules(run),
        origin=origin,
        kind=rule_filter.kind,
        negative=rule_filter.sign and rule_filter.sign == "negative",
        significant=rule_filter.significant,
        include_redundant=rule_filter.all,
        side=rule_filter.side,
        items=resolve_items(executor, run, rule_filter.item),
    )
    for name, minimum in rule_filter.get_minimums().items():
        rows = rows.where(get_measure(name) >= exp.cast(exp.Literal.string(minimum), "DOUBLE"))
    order = [exp.Ordered(this=exp.column("default_rank", "all_rules"), desc=rule_filter.reverse)]
    if rule_filter.sort:
        is_probability = rule_filter.sort.startswith(("p_", "q_"))
        # Tiny p-values underflow to 0, and their logarithm still tells them apart.
        names = [rule_filter.sort, "log10_p"] if is_probability else [rule_filter.sort]
        descending = is_probability == rule_filter.reverse
        order[:0] = [exp.Ordered(this=get_measure(name), desc=descending) for name in names]
    return rows.order_by(*order)


def select_substitutes(executor: Executor, run: StoredRun, item: str | None = None) -> exp.Query:
    items = resolve_items(executor, run, item)
    condition = build_expression("list_has_all([item_a, item_b], $items)", items=items)
    return run.select_view("substitutes").where(condition, copy=False)


def limit_rows(rows: exp.Query, limit: int | None) -> exp.Query:
    """None or 0 keeps every row."""
    if limit is not None and not (str(limit).isdecimal() and int(limit) <= 10**12):
        raise InputError(f"limit takes a whole number from 0 to 10^12; got {limit!r}.")
    return rows.limit(int(limit)) if limit else rows


def resolve_items(
    executor: Executor, run: StoredRun, names: str | Sequence[str] | None
) -> exp.Expr:
    """Return the items that these codes or labels name, as a SQL list."""
    if not names:
        return exp.cast(exp.Array(), "VARCHAR[]", dialect="duckdb")
    from sqlmine.transactions.items import find_item

    items = run.select_table("items")
    listed = [names] if isinstance(names, str) else names
    ids = [find_item(executor, items.copy(), name) for name in listed]
    found = "SELECT list(item) FROM $items WHERE item_id IN ($ids)"
    return build_select(found, items=items, ids=ids).subquery()


def _parse_share(name: str, value: float | str | None) -> float | None:
    try:
        share = Settings.parse(confidence=value).confidence
    except InputError:
        raise InputError(
            f"{format_flag(name)} {value} is not a share. Write it like 0.05 or 5%."
        ) from None
    return None if share is None else float(share)
