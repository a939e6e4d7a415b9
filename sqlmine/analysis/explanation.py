"""What `explain` returns, and how it reads."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from sqlmine.formatting import escape_control_characters, format_count, format_number
from sqlmine.store.rows import Rows

_MEASURES = ("support", "confidence", "lift", "leverage", "conviction", "cpir", "p_adjusted")
_METHODS = {"boost": "The boost method", "classic": "Classic rules", "cpir": "CPIR rules"}
MAX_EXCEPTIONS_SHOWN = 10


@dataclass(frozen=True)
class NamedRule:
    text: str
    antecedent: list[str]
    antecedent_absent: list[str]
    consequent: list[str]
    consequent_absent: list[str]


@dataclass(frozen=True)
class Step:
    """One method's verdict on a rule. If it was displaced, the next step is about `rival`."""

    method: str
    rule: NamedRule
    count: int
    antecedent_count: int
    outcome: str
    reason: str
    rule_id: int | None
    boost: float | None
    rival: NamedRule | None
    # Of a stored rule.
    is_significant: bool | None
    explained_by: str | None


@dataclass(frozen=True)
class ExpectedCount:
    """The rule's count if its sides were independent within each stratum of a control."""

    control: str
    expected: float
    # Before any correction. None where `expected` comes from the stored rule.
    p_value: float | None


@dataclass(frozen=True)
class ExceptionRule:
    """X, z → ¬Y, where z is `item`."""

    rule: str
    item: str
    count: int
    antecedent_count: int
    confidence: float
    p_adjusted: float


@dataclass(frozen=True)
class Explanation:
    rule: NamedRule
    # The 2×2 table and the measures, under their names in sqlmine.rules.
    measures: dict[str, Any]
    expected_counts: list[ExpectedCount]
    # Whether chance or a control explains the rule, as a sentence.
    verdict: str
    steps: list[Step]
    exceptions: list[ExceptionRule]
    source_changed: bool

    @property
    def chance_count(self) -> float:
        return compute_chance_count(self.measures)

    def rows(self) -> Rows:
        """A row for the rule, each step, exception and control, told apart by `part`."""
        records = [{"part": "rule", "rule": self.rule.text} | self.measures]
        records[0] |= {"expected": self.chance_count, "reason": self.verdict}
        for step in self.steps:
            texts = {"rule": step.rule.text, "rival": step.rival and step.rival.text}
            records.append({"part": "step"} | asdict(step) | texts)
        records += ({"part": "exception"} | asdict(each) for each in self.exceptions)
        records += ({"part": "control"} | asdict(each) for each in self.expected_counts)
        parts = (Step, ExceptionRule, ExpectedCount)
        fields = [*records[0], *(name for part in parts for name in part.__annotations__)]
        columns = [*dict.fromkeys(fields)]
        return Rows(columns, [tuple(map(record.get, columns)) for record in records])

    def __repr__(self) -> str:
        measures = (
            f"{name} {format_number(self.measures[name]) or 'undefined'}" for name in _MEASURES
        )
        lines = [
            self.rule.text,
            "",
            *self._format_contingency_table(),
            "",
            f"  {', '.join(measures)}",
            "",
            *self._format_expected_counts(),
            f"  {self.verdict}",
        ]
        for method, heading in _METHODS.items():
            if steps := [step for step in self.steps if step.method == method]:
                lines += ["", heading, *(line for step in steps for line in _format_step(step))]
        if not self.steps:
            lines += ["", "No method of this run looks for a rule of this form."]
        lines += ["", "Exceptions" if self.exceptions else "No item makes an exception to it."]
        lines += (
            f"  {each.rule}  ({each.count:,} of {each.antecedent_count:,})"
            for each in self.exceptions[:MAX_EXCEPTIONS_SHOWN]
        )
        if (more := len(self.exceptions) - MAX_EXCEPTIONS_SHOWN) > 0:
            lines.append(f"  and {more:,} more, which --format csv lists")
        return "\n".join(map(escape_control_characters, lines))

    def _format_expected_counts(self) -> list[str]:
        """Of a rule that concludes an absence, the baskets in which it fails say more."""
        count, antecedent_count = self.measures["count"], self.measures["antecedent_count"]
        expected = {"expected by chance": self.chance_count}
        expected |= {f"given {each.control}": each.expected for each in self.expected_counts}

        def format_line(verb: str, observed: int, counts: dict[str, float]) -> str:
            figures = "; ".join(f"{format_number(value)} {name}" for name, value in counts.items())
            return f"  It {verb} in {format_count(observed, 'basket')}; {figures}."

        lines = [format_line("holds", count, expected)]
        if not self.rule.consequent:
            failures = {name: max(antecedent_count - value, 0) for name, value in expected.items()}
            lines.append(format_line("fails", antecedent_count - count, failures))
        return lines

    def _format_contingency_table(self) -> list[str]:
        names = ("count", "antecedent_count", "consequent_count", "basket_count")
        both, left, right, n = (self.measures[name] for name in names)
        cells = {
            "if holds": (both, left - both),
            "if fails": (right - both, n - left - right + both),
        }
        return [
            f"{'then holds':>24}{'then fails':>14}",
            *(
                f"  {name}{satisfied:>14,}{violated:>14,}"
                for name, (satisfied, violated) in cells.items()
            ),
        ]


def compute_chance_count(measures: dict[str, Any]) -> float:
    """The rule's count if its sides were independent."""
    product = measures["antecedent_count"] * measures["consequent_count"]
    return float(product / measures["basket_count"])


def _format_step(step: Step) -> list[str]:
    lines = [f"  {step.rule.text}  ({step.count:,} of {step.antecedent_count:,})"]
    lines.append(f"    {step.reason}")
    if step.rival:
        role = "Displaced by" if step.outcome == "displaced" else "Rival"
        lines.append(f"    {role}: {step.rival.text}")
    return lines
