"""What to mine: the options of a run, checked and held as exact fractions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from sqlmine.errors import InputError

METHODS = ("boost", "cpir", "substitutes", "classic")
DEFAULT_CPIR_LENGTH = 3
DEFAULT_MAX_CANDIDATES = 3_000_000
# Keeps a count squared times a denominator within 128 bits.
MAX_DENOMINATOR = 10**17


@dataclass(frozen=True)
class Settings:
    """A threshold that is None is chosen from the data."""

    support: Fraction | None = None
    min_count: int | None = None
    confidence: Fraction | None = None
    boost: Fraction = Fraction(105, 100)
    interest: Fraction | None = None
    cpir: Fraction = Fraction(1, 2)
    alpha: Fraction = Fraction(5, 100)
    cpir_search: str = "complete"
    cpir_length: int | None = None
    max_length: int | None = None
    negate: str = "auto"
    negate_item: tuple[str, ...] = ()
    method: tuple[str, ...] = METHODS[:3]
    consequent: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    top: int | None = None
    max_candidates: int = DEFAULT_MAX_CANDIDATES

    @classmethod
    def parse(cls, **options: Any) -> Settings:
        """Reads user input, or the output of `to_options`. None selects the default."""
        settings = cls(
            **{
                name: _parse_option(name, value)
                for name, value in options.items()
                if value is not None
            }
        )
        if settings.support is not None and settings.min_count is not None:
            raise InputError("--support and --min-count set the same threshold. Give one of them.")
        if both := set(settings.ignore) & {*settings.consequent, *settings.negate_item}:
            raise InputError(f"{min(both)!r} is both ignored and asked for. Drop it from --ignore.")
        return settings

    @property
    def uses_confidence(self) -> bool:
        """Whether a method fills the rules table. Only those use neg-expansion, too."""
        return "boost" in self.method or "classic" in self.method

    @property
    def max_cpir_length(self) -> int:
        return self.cpir_length or DEFAULT_CPIR_LENGTH

    def to_options(self) -> dict[str, Any]:
        """JSON values that `parse` reads back exactly."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values["cpir_length"] = self.max_cpir_length
        return {
            name: format_fraction(value) if isinstance(value, Fraction) else value
            for name, value in values.items()
        }


def format_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def format_fraction(value: Fraction) -> str:
    decimal = f"{float(value):.12f}".rstrip("0").rstrip(".")
    return decimal if Fraction(decimal) == value else str(value)


def _parse_option(name: str, value: Any) -> Any:
    match name:
        case "support" | "confidence" | "interest" | "cpir" | "alpha":
            return _parse_proportion(name, value)
        case "boost":
            return _parse_fraction(name, value)
        case "min_count" | "top" | "max_candidates":
            return _parse_integer(name, value, minimum=1)
        case "cpir_length" | "max_length":
            return _parse_integer(name, value, minimum=2)
        case "cpir_search":
            return _parse_choice(name, value, ("complete", "pruned"))
        case "negate":
            return _parse_choice(name, value, ("auto", "none", "all"))
        case "method":
            return (
                tuple(_parse_choice(name, each, METHODS) for each in _parse_strings(value))
                or METHODS[:3]
            )
        case _:
            return _parse_strings(value)


def _parse_fraction(name: str, value: Any) -> Fraction:
    text = str(value).strip()
    try:
        number = Fraction(text.removesuffix("%").strip()) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        raise InputError(
            f"{format_flag(name)} {text} is not a number. Write it like 0.05."
        ) from None
    if isinstance(value, float):
        # 2/3 and 3/len(baskets) arrive rounded, so recover the exact fraction.
        number = number.limit_denominator(10**9) or number
    if not 0 <= number <= 10**9:
        raise InputError(
            f"{format_flag(name)} {text} is out of range. Give a small positive number."
        )
    return number.limit_denominator(MAX_DENOMINATOR)


def _parse_proportion(name: str, value: Any) -> Fraction:
    share = _parse_fraction(name, value)
    if share > 1:
        fixes = [f"{value}% for a percentage"] if share <= 100 and "%" not in str(value) else []
        if name == "support" and share.denominator == 1 and "%" not in str(value):
            fixes.append(f"--min-count {share} for a number of baskets")
        fix = ", or ".join(fixes) or "it like 0.05 or 5%"
        raise InputError(f"{format_flag(name)} must be between 0 and 1; got {value}. Write {fix}.")
    if share == 0 and name == "alpha":
        raise InputError("--alpha 0 would make nothing significant. Give a level such as 0.05.")
    return share


def _parse_integer(name: str, value: Any, minimum: int) -> int:
    if not str(value).isdecimal() or not minimum <= int(value) <= 10**12:
        raise InputError(
            f"{format_flag(name)} takes a whole number from {minimum} to 10^12, not {value}."
        )
    return int(value)


def _parse_choice(name: str, value: Any, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise InputError(
            f"{format_flag(name)} {value} is unknown. Choose from: {', '.join(choices)}."
        )
    return str(value)


def _parse_strings(value: Any) -> tuple[str, ...]:
    is_collection = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(dict.fromkeys(map(str, value if is_collection else [value])))
