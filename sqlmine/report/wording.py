"""The report's nouns, and its phrases for numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmine.formatting import format_percent

# A share below this reads better as "1 in N".
MIN_PERCENT_SHARE = 0.05


@dataclass(frozen=True)
class Terms:
    basket: str
    item: str
    hold: str
    absent: str
    instead: str
    substitute: str
    bundle: str


BASKET_TERMS = Terms(
    "basket", "product", "hold", "no", "Bought instead", "substitute pair", "bundle"
)
ATTRIBUTE_TERMS = Terms(
    "row", "value", "have", "not", "Tend to exclude each other", "exclusion", "combination"
)


def format_share(share: float) -> str:
    if 0 < share < MIN_PERCENT_SHARE:
        return f"1 in {_round_to_two_digits(1 / share)}"
    return format_percent(share)


def format_ratio(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×" if ratio >= 1.2 else f"{ratio:.2f}×"


def format_integer(value: float) -> str:
    return f"{value:,.0f}"


def join_words(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def _round_to_two_digits(value: float) -> str:
    return format_integer(float(f"{value:.2g}"))
