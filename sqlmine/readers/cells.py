"""How one cell reads as text, as a number or as a key."""

import re
import unicodedata
from collections.abc import Sequence

from sqlglot import exp

from sqlmine.engines.sql import build_expression

TRUE = (
    *("true", "t", "yes", "y", "1", "1.0", "1.00", "1,0", "x", "✓", "✔", "on"),
    *("wahr", "ja", "vrai", "oui", "verdadero", "sí", "si"),
)
FALSE = (
    *("false", "f", "no", "n", "0", "0.0", "0.00", "0,0", "off"),
    *("falsch", "nein", "faux", "non", "falso"),
)
MISSING = ("", "?", "-", "na", "n/a", "#n/a", "nan", "null", "\\n", "<na>")
SPACES = " \t\r\n\u00a0\u200b\ufeff"
FLOAT_CODE = "^[0-9]+[.]0$"
_GAP = "[ \u00a0]+"


def is_text(kind: exp.DataType) -> bool:
    return kind.this in exp.DataType.TEXT_TYPES


def is_integer(kind: exp.DataType) -> bool:
    return kind.this in exp.DataType.INTEGER_TYPES


def is_number(kind: exp.DataType) -> bool:
    return kind.this in exp.DataType.NUMERIC_TYPES


def is_nested(kind: exp.DataType) -> bool:
    return kind.this in exp.DataType.NESTED_TYPES


def as_text(cell: exp.Expr) -> exp.Expr:
    return exp.cast(cell, "text")


def trim_text(cell: exp.Expr) -> exp.Expr:
    """Without stray spaces."""
    return exp.Trim(this=as_text(cell))


def strip_float_suffix(value: exp.Expr) -> exp.Expr:
    """`101.0` as `101`. pandas writes whole numbers so in a column where one is missing."""
    return build_expression(
        """CASE WHEN $value LIKE '%.0' AND regexp_matches($value, $pattern)
            THEN split_part($value, '.', 1) ELSE $value END""",
        value=value,
        pattern=FLOAT_CODE,
    )


def normalize_text(cell: exp.Expr) -> exp.Expr:
    """Equal for texts that differ only in spaces, the encoding of an accent, or a float suffix."""
    return build_expression(
        "nfc_normalize(regexp_replace($cell, $gap, ' ', 'g'))",
        cell=strip_float_suffix(cell),
        gap=_GAP,
    )


def normalize_string(value: str) -> str:
    """`look`, for a value that is in Python already."""
    value = value.removesuffix(".0") if re.match(FLOAT_CODE, value) else value
    return unicodedata.normalize("NFC", re.sub(_GAP, " ", value))


def build_decimal_pattern(sign: str) -> str:
    """Matches a number that proves `sign` to be its decimal sign. `1,250` proves nothing."""
    other = "," if sign == "." else "."
    return (
        f"([{sign}]([0-9][0-9]?|[0-9]{{4,}})|(^|[^0-9.,])(0|[0-9]{{4,}})[{sign}][0-9]{{3}}"
        f"|[{other}][0-9]{{3}}[.,][0-9]{{3}})[^0-9.,]*$"
    )


def parse_number(cell: exp.Expr, decimal: str | None) -> exp.Expr:
    """Text such as 1,250.50 or €3 as a DOUBLE, or NULL.

    `decimal` decides only where the value itself does not, so 12,5 is never read as 125.
    """

    def cast_with(sign: str) -> exp.Expr:
        marks, replacements = ("−,.", "-.") if sign == "," else ("−,", "-")
        return build_expression(
            "TRY_CAST(translate($cell, $marks, $replacements) AS DOUBLE)",
            cell=cell,
            marks=marks + " \u00a0'$€£%",
            replacements=replacements,
        )

    sign, other = (",", ".") if decimal == "," else (".", ",")
    cleaned = build_expression(
        "CASE WHEN $cell LIKE $like AND regexp_matches($cell, $proof) THEN $other ELSE $usual END",
        cell=cell,
        like=f"%{other}%",
        proof=build_decimal_pattern(other),
        other=cast_with(other),
        usual=cast_with(sign),
    )
    if decimal == ",":
        return cleaned
    # Cleaning is slow, and plain numbers need none.
    return build_expression(
        "coalesce(TRY_CAST($cell AS DOUBLE), $cleaned)", cell=cell, cleaned=cleaned
    )


def is_missing(cell: exp.Expr, words: Sequence[str] = MISSING) -> exp.Expr:
    return build_expression(
        "coalesce(lower($cell) IN ($words), TRUE)",
        cell=trim_text(cell),
        words=[word.lower() for word in words],
    )
