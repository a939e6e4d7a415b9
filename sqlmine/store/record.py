"""What is known about a run, apart from its tables."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Any

from sqlmine.settings import Settings


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    name: str | None = None
    source: str
    source_spec: dict[str, Any]
    engine: str
    fingerprint: str
    basket_count: int
    settings: Settings
    min_count: int
    load_report: dict[str, int] = field(default_factory=dict)
    funnel: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    repeat: str = ""
    timings: dict[str, float] = field(default_factory=dict)
    # None in a run stored in format 1.
    controls: Sequence[str] | None = None

    def to_json(self, source_kept: bool) -> str:
        """The fields of a row of the stored runs."""
        settings = self.settings
        thresholds = ("support", "confidence", "boost", "interest", "cpir", "alpha")
        row = {name: getattr(self, name) for name in _PLAIN_FIELDS}
        row |= {name: getattr(settings, name) for name in thresholds}
        if settings.support is None and self.basket_count:
            row["support"] = self.min_count / self.basket_count
        row["settings"] = settings.to_options()
        row["source_kept"] = source_kept
        row["finished_at"] = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S")
        return json.dumps(row, default=float)

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> RunRecord:
        plain = {name: row[name] for name in _PLAIN_FIELDS}
        return cls(**plain, settings=Settings.parse(**row["settings"]))


_PLAIN_FIELDS = [each.name for each in fields(RunRecord) if each.name != "settings"]
