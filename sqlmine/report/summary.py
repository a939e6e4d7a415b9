"""The one-screen account of a run."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlmine.formatting import (
    escape_control_characters,
    format_count,
    format_number,
    format_percent,
)
from sqlmine.store.stored_run import StoredRun

SECTIONS = {"together": "Goes together", "instead": "Instead of", "background": "Background"}
_FUNNEL_STEPS = {
    "closed_sets": "closed sets",
    "confident_rules": "confident rules",
    "basis_rules": "in the basis B*",
    "novel_rules": "novel",
}


@dataclass(frozen=True)
class Summary:
    """The text of the summary, shared by the terminal, the notebook and the report."""

    run: StoredRun

    @property
    def headline(self) -> str:
        row = self.run.row
        name = f" ({row['name']})" if row["name"] else ""
        baskets = format_count(row["basket_count"], "basket")
        return f"Run {row['run_id']}{name}: {baskets} from {row['source']}"

    @property
    def sections(self) -> dict[str, list[dict[str, Any]]]:
        """The findings under each heading that has any, with their numbers as text."""
        sections: dict[str, list[dict[str, Any]]] = {title: [] for title in SECTIONS.values()}
        for finding in self.run.findings:
            adjusted_lift, expected = finding["adjusted_lift"], finding["expected"]
            formatted = {
                "count": "" if finding["count"] is None else f"{finding['count']:,}",
                "confidence": format_percent(finding["confidence"]),
                "lift": format_number(finding["lift"] if adjusted_lift is None else adjusted_lift),
                "coverage": format_percent(finding["coverage"]),
            }
            if finding["origin"] == "substitutes" and expected is not None:
                formatted["finding"] = f"{finding['finding']} ({expected:,.0f} expected)"
            sections[SECTIONS[finding["section"]]].append(finding | formatted)
        return {title: findings for title, findings in sections.items() if findings}

    @property
    def adjustment(self) -> str:
        controls = self.run.row["controls"]
        return f"adjusted for {', '.join(controls)}" if controls and self.sections else ""

    @property
    def funnel(self) -> str:
        counts = self.run.row["funnel"]
        steps = [
            f"{counts[key]:,} {description}"
            for key, description in _FUNNEL_STEPS.items()
            if key in counts
        ]
        return " → ".join(steps)

    @property
    def stored(self) -> str:
        row = self.run.row
        nouns = {"rule": "rule", "cpir_rule": "CPIR rule", "substitute": "substitute pair"}
        return ", ".join(format_count(row[f"{key}_count"], noun) for key, noun in nouns.items())

    @property
    def load_report(self) -> dict[str, str]:
        report = self.run.row["load_report"]
        return {key.replace("_", " "): f"{count:,}" for key, count in report.items()}

    @property
    def notes(self) -> list[str]:
        loaded = ", ".join(
            f"{description} {count}" for description, count in self.load_report.items()
        )
        return [*([f"Load report: {loaded}."] if loaded else []), *self.run.row["notes"]]

    def repeat(self, db: str | None = None) -> str:
        store = f" --db {shlex.quote(db)}" if db else ""
        return f"sqlmine run {self.run.row['repeat']}{store}"

    def text(self, db: str | None = None, bold: Callable[[str], str] = str) -> str:
        """Everything but the notes. The numbers come first, so that long names misalign nothing."""
        lines = [bold(escape_control_characters(self.headline)), ""]
        for title, findings in self.sections.items():
            has_coverage = any(each["coverage"] for each in findings)
            header = f"{'baskets':>11} {'conf.':>5} {'lift':>7}"
            lines.append(f"{header}{' covered' if has_coverage else ''}  {bold(title)}")
            for each in findings:
                numbers = f"{each['count']:>11} {each['confidence']:>5} {each['lift']:>7}"
                numbers += f" {each['coverage']:>7}" if has_coverage else ""
                lines.append(f"{numbers}  {escape_control_characters(each['finding'])}")
            lines.append("")
        if not self.sections:
            lines += ["No findings. The notes say why, and what to try.", ""]
        footer = {
            "Lift  ": self.adjustment,
            "Funnel": self.funnel,
            "Stored": self.stored,
            "Repeat": self.repeat(db),
        }
        lines += [
            f"{bold(name)}  {escape_control_characters(text)}"
            for name, text in footer.items()
            if text
        ]
        return "\n".join(lines)
