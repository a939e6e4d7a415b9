"""Reads what the report shows from a stored run."""

from dataclasses import dataclass
from typing import Any

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, select_all
from sqlmine.engines.table import Relation
from sqlmine.store import listings
from sqlmine.store.rows import Rows
from sqlmine.store.stored_run import StoredRun

Record = dict[str, Any]

# A browser stays responsive with this many rules. The page says so when a run has more.
MAX_RULES = 50_000
MAX_UNRELIABLE_PARTNERS = 5
LINKS_PER_ITEM = 2
MAX_COMPLEMENT_LINKS = 70
MAX_SUBSTITUTE_LINKS = 10

_VERDICT_COUNTS = "SELECT verdict, count(*) FROM $rules GROUP BY verdict"
_LISTED_COUNT = "SELECT count(*) FROM $rules WHERE NOT redundant"
_JSON_ARRAY = "SELECT to_json(coalesce(list(records), [])) FROM $records"


@dataclass(frozen=True)
class ReportContent:
    run: StoredRun
    # By item code, most frequent first.
    items: dict[str, Record]
    findings: list[Record]
    substitutes: list[Record]
    bundles: list[Record]
    trends: list[Record]
    graph_links: list[Record]
    # Rules that are not redundant, including those past MAX_RULES.
    listed_rule_count: int
    # Rules in the page, by verdict.
    verdict_counts: dict[str, int]
    # JSON arrays that only the scripts read, by name.
    json_tables: dict[str, str]

    @property
    def rule_count(self) -> int:
        return sum(self.verdict_counts.values())

    @property
    def has_dates(self) -> bool:
        return self.run.row["source_spec"]["options"].get("date") not in (None, "none")

    @property
    def control_names(self) -> dict[str, str]:
        """Each control in words. A customer column controls only for whether it is NULL."""
        customer = self.run.row["source_spec"]["options"].get("customer")
        return {
            name: f"whether {name} is known" if name == customer else name
            for name in sorted(self.run.row["controls"] or (), key=lambda name: name == customer)
        }

    @property
    def is_attribute_table(self) -> bool:
        """Whether a column has categories. A table of flags alone is read as baskets."""
        return any(each["attribute"] not in (None, item) for item, each in self.items.items())


def is_format_1(run: StoredRun) -> bool:
    return run.row["controls"] is None


def fetch_content(run: StoredRun) -> ReportContent:
    n = run.row["basket_count"]
    with Executor() as executor, run.attach(executor):

        def fetch_records(relation: Relation) -> list[Record]:
            return Rows.fetch(executor, select_all(relation)).records()

        def fetch_json(relation: Relation) -> str:
            return str(executor.fetch_value(build_select(_JSON_ARRAY, records=relation)))

        items = executor.materialize(
            load_query("report/named_items", items=run.select_view("items"))
        )
        rules = executor.materialize(
            load_query(
                "report/rule_verdicts",
                all_rules=listings.select_all_rules(run),
                n=n,
                alpha=run.row["alpha"],
            )
        )
        partners = executor.materialize(
            load_query(
                "report/partners",
                item_pairs=run.select_view("item_pairs"),
                rules=rules,
                is_format_1=is_format_1(run),
                max_unreliable_count=MAX_UNRELIABLE_PARTNERS,
            )
        )
        findings = load_query(
            "report/directed_findings",
            findings=run.select_view("findings"),
            rules=rules,
            items=items,
            n=n,
        )
        substitutes = executor.materialize(
            load_query("report/substitutes", substitutes=run.select_view("substitutes"))
        )
        graph_links = load_query(
            "report/graph_links",
            items=items,
            findings=run.select_view("findings"),
            partners=partners,
            substitutes=substitutes,
            n=n,
            links_per_item=LINKS_PER_ITEM,
            max_complement_count=MAX_COMPLEMENT_LINKS,
            max_substitute_count=MAX_SUBSTITUTE_LINKS,
        )
        table_rules = executor.materialize(
            load_query("report/table_rules", rules=rules, limit=MAX_RULES)
        )
        verdict_counts = build_select(_VERDICT_COUNTS, rules=table_rules)
        executor.wait()
        return ReportContent(
            run=run,
            items={each["item"]: each for each in fetch_records(items)},
            findings=fetch_records(findings),
            substitutes=fetch_records(substitutes),
            bundles=fetch_records(run.select_view("bundles")),
            trends=fetch_records(load_query("report/trends", trends=run.select_view("trends"))),
            graph_links=fetch_records(graph_links),
            listed_rule_count=executor.fetch_value(build_select(_LISTED_COUNT, rules=rules)),
            verdict_counts=dict(executor.fetch_rows(verdict_counts)),
            json_tables={"rules": fetch_json(table_rules), "partners": fetch_json(partners)},
        )
