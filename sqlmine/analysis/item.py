"""What goes with one item, what is bought instead of it, and its bundles."""

from __future__ import annotations

from dataclasses import dataclass
from io import StringIO
from typing import TYPE_CHECKING, Any

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query
from sqlmine.engines.table import Relation
from sqlmine.formatting import escape_control_characters, format_count, format_number
from sqlmine.store.rows import Rows, write_table
from sqlmine.store.stored_run import StoredRun
from sqlmine.transactions.items import find_item

if TYPE_CHECKING:
    from sqlmine.analysis.source import NoteHandler
    from sqlmine.engines.registry import Address

MAX_ROWS_SHOWN = 10
MAX_UNCONFIRMED_SHOWN = 5
_NOT_SIGNIFICANT = "not significant"

Records = list[dict[str, Any]]


@dataclass(frozen=True)
class ItemProfile:
    item: str
    label: str
    count: int
    support: float
    # Each is strongest first.
    complements: Records
    # Partners that are not significant, or that were not tested.
    other_partners: Records
    # None if the run did not look for this item's substitutes.
    substitutes: Records | None
    bundles: Records
    is_frequent: bool

    def rows(self) -> Rows:
        """A row for the item and for each record, told apart by `part`."""
        summary = {name: getattr(self, name) for name in ("item", "label", "count", "support")}
        parts = {
            "item": [summary],
            "complement": self.complements,
            "partner": self.other_partners,
            "substitute": self.substitutes or [],
            "bundle": self.bundles,
        }
        return _build_rows(
            [{"part": part} | each for part, records in parts.items() for each in records]
        )

    def __repr__(self) -> str:
        name = self.label if self.label == self.item else f"{self.label} ({self.item})"
        share = f"{format_number(100 * self.support)}%"
        others = [each | {"reason": _describe_unconfirmed(each)} for each in self.other_partners]
        # Partners that chance gives are shown only where there are no others.
        unconfirmed = [each for each in others if each["reason"] != _NOT_SIGNIFICANT]
        if not (self.complements or unconfirmed):
            unconfirmed = others
        sections = [
            escape_control_characters(
                f"{name}: in {format_count(self.count, 'basket')}, {share} of all"
            ),
            _format_section("Goes with", self.complements, _PARTNER_HEADINGS)
            or "No item goes with it significantly.",
            _format_section("Bought instead", self.substitutes or [], _SUBSTITUTE_HEADINGS)
            or self._describe_no_substitutes(),
            _format_section("Bundles", self.bundles, _BUNDLE_HEADINGS),
            _format_section(
                "Other partners, not confirmed",
                unconfirmed,
                {"label": "item", "count": "baskets", "confidence": "conf.", "reason": "reason"},
                MAX_UNCONFIRMED_SHOWN,
            ),
        ]
        return "\n\n".join(filter(None, sections))

    def _describe_no_substitutes(self) -> str:
        if self.substitutes is not None:
            return "No item is significantly bought instead of it."
        if not self.is_frequent:
            return "Its substitutes were not looked for: it is below the run's --support."
        return "Its substitutes were not looked for: the run's --method leaves them out."


_PARTNER_HEADINGS = {
    "label": "item",
    "count": "baskets",
    "confidence": "conf.",
    "adjusted_lift": "adj. lift",
}
_SUBSTITUTE_HEADINGS = {"label": "item", "count": "baskets", "expected": "expected"}
_BUNDLE_HEADINGS = {
    "bundle": "items",
    "count": "baskets",
    "adjusted_lift": "adj. lift",
    "revenue": "revenue",
}


def describe_item(
    run: StoredRun, name: str, source: Any, engine: Address | None, note: NoteHandler
) -> ItemProfile:
    """Reads the source only for an item below the support, or for a run stored in format 1."""
    with Executor() as executor:

        def fetch_records(path: str, **bindings: Any) -> Records:
            rows = Rows.fetch(executor, load_query(f"analysis/{path}", **bindings))
            return [dict(zip(rows.columns, row, strict=True)) for row in rows.values]

        def fetch_partners(item_pairs: Relation) -> Records:
            return fetch_records("item_partners", item_pairs=item_pairs, item=item)

        with run.attach(executor):
            [summary] = fetch_records(
                "item_summary",
                items=run.select_table("items"),
                item_counts=run.select_table("item_counts"),
                item_id=find_item(executor, run.select_table("items"), name),
                n=run.row["basket_count"],
            )
            item = summary["item"]
            partners = fetch_partners(run.select_table("item_pairs"))
            substitutes = fetch_records(
                "item_substitutes",
                substitutes=run.select_table("substitutes"),
                items=run.select_table("items"),
                item=item,
            )
            bundles = fetch_records("item_bundles", bundles=run.select_view("bundles"), item=item)
        is_frequent = summary["count"] >= run.row["min_count"]
        if summary["count"] and (not is_frequent or run.row["controls"] is None):
            from sqlmine.analysis.item_counting import count_item_pairs
            from sqlmine.analysis.source import SourceOverride

            note(f"Run {run.run_id} did not test this item's pairs. Counting them in its source.")
            item_pairs = count_item_pairs(executor, run, item, SourceOverride(source, engine), note)
            partners = fetch_partners(item_pairs)
    has_substitutes = is_frequent and "substitutes" in run.record.settings.method
    return ItemProfile(
        **summary,
        complements=[each for each in partners if each["relation"]],
        other_partners=[each for each in partners if not each["relation"]],
        substitutes=substitutes if has_substitutes else None,
        bundles=bundles,
        is_frequent=is_frequent,
    )


def _describe_unconfirmed(partner: dict[str, Any]) -> str:
    if partner["explained_by"]:
        return f"explained by {partner['explained_by']}"
    return (
        "below --support, so not tested" if partner["adjusted_lift"] is None else _NOT_SIGNIFICANT
    )


def _build_rows(records: Records) -> Rows:
    columns = list(dict.fromkeys(name for record in records for name in record))
    return Rows(columns, [tuple(map(record.get, columns)) for record in records])


def _format_section(
    title: str, records: Records, headings: dict[str, str], limit: int = MAX_ROWS_SHOWN
) -> str:
    if not records:
        return ""
    table = StringIO()
    rows = _build_rows(records[:limit]).select_columns(*headings, **headings)
    write_table(rows.drop_null_columns(), table)
    if len(records) > limit:
        table.write(f"and {len(records) - limit:,} more, which --format csv lists")
    return "\n  ".join([title, *table.getvalue().splitlines()])
