"""What a run tells its user: what it chose, and how to repeat it."""

import shlex
from typing import Any

from sqlmine.engines.sql import build_select
from sqlmine.rules.context import MiningContext
from sqlmine.settings import Settings, format_flag


def format_flags(options: dict[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            if isinstance(each, bool):
                words.append(format_flag(name if each else f"no_{name}"))
            elif each is not None:
                words += [format_flag(name), shlex.quote(str(each))]
    return words


def find_changed_settings(settings: Settings, baseline: Settings) -> dict[str, Any]:
    before = baseline.to_options()
    return {name: value for name, value in settings.to_options().items() if value != before[name]}


def describe_chosen_settings(context: MiningContext, given: Settings) -> list[str]:
    chosen = context.settings
    negated = context.executor.fetch_value(
        build_select("SELECT count(*) FROM $literals WHERE absent", literals=context.literals)
    )
    notes = []
    if flags := format_flags(find_changed_settings(chosen, given)):
        notes.append(f"Chose {' '.join(flags)} from the data.")
    if negated and given.negate == "auto" and not given.negate_item:
        notes.append(
            f"Mined the absence of {negated} common items too; --negate none turns that off."
        )
    return notes
