"""What a column's name says about its role."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from sqlglot import exp

from sqlmine.errors import InputError
from sqlmine.readers.limits import MAX_COLUMNS

_ID = "(id|no|nr|num|number|nummer|key|code|ref|sk|uuid)"
_ORDER = (
    "(sales|purchase|pos)?(order|invoice|basket|transaction|trans|txn|tx|receipt|ticket|cart|"
    "session|visit|bill|checkout|trip|bestell|bestellung|rechnung|commande|pedido|factura)"
)
_PERSON = "(customer|cust|user|member|client|shopper|card|student|patient|visitor|household)"
_PRODUCT = "(item|product|prod|article|artikel|produit|producto|part|movie|book|course|page|track)"
_ROW_NUMBER = f"row{_ID}?|index|unnamed0"

# Within a role, an earlier pattern beats a later one.
_ROLES = {
    "order": (f"{_ORDER}{_ID}|tid|(sale|purchase){_ID}", _ORDER),
    "person": (f"{_PERSON}{_ID}", f"{_PERSON}(name)?"),
    "item": (
        f"(sku|upc|ean|gtin|barcode|asin|isbn|plu){_ID}?|({_PRODUCT}|stock)({_ID}|sku)|lineitemsku",
        f"{_PRODUCT}s?",
        f"(line)?{_PRODUCT}(name|title|desc|description)|description",
    ),
    "label": (
        f"(line)?({_PRODUCT}|sku)(name|title|label)|{_PRODUCT}",
        f"({_PRODUCT}|sku)?(desc|description)",
    ),
    "quantity": (
        f"(line)?({_PRODUCT}|order)?(quantity|qty)(ordered|sold)?|units(sold)?|menge|cantidad",
    ),
    "date": (f".*(date|day|time|timestamp|datum|fecha){_ID}?|.*edat",),
    "store": (f"(store|shop|branch|outlet|filiale|till|register|terminal)({_ID}|name)?",),
    "category": (
        f"({_PRODUCT})?(subcategory|subgroup|subclass|aisle)(name)?|{_PRODUCT}type",
        f"({_PRODUCT})?(category|department|family)(name)?|{_PRODUCT}(group|class)",
    ),
    "other_date": (".*(birth|dob|signup|join|since|ship|deliver|due|commit|expir|updat|modif).*",),
    "measure": (".*(price|total|amount|revenue|cost|sales|profit|discount|tax|items|[^c]count)",),
    "price": ("(?!.*(total|extended|sum)).*price.*",),
}
# The roles that a joined column, such as `stores.name`, can have.
_JOINED_ROLES = ("person", "store", "category")
_USUAL_TITLE = "|".join(_ROLES["order"] + _ROLES["person"] + _ROLES["item"] + _ROLES["quantity"])


def find_columns_with_role(role: str, columns: Iterable[str]) -> list[str]:
    """The columns whose names fit the role best."""
    words = {name: [_normalize_name(name)] for name in columns}
    for name, readings in words.items():
        table, _, column = name.rpartition(".")
        if table and role in _JOINED_ROLES:
            readings += map(_normalize_name, (column, get_entity_name(table) + column))
    for pattern in _ROLES[role]:
        if found := [n for n, each in words.items() if any(re.fullmatch(pattern, w) for w in each)]:
            return found
    return []


def get_entity_name(table: str) -> str:
    """What one row of a table is: `orders`, `dim_order` and `OrderHeader` all give `order`."""
    name = _normalize_name(re.sub(r"^(dim|tbl)_|(?<=.)headers?$", "", table.lower()))
    return re.sub(r"(?<=ss|ch|sh)es$|(?<!s)s$", "", re.sub(r"ies$", "y", name))


def find_label_column(columns: Iterable[str]) -> str | None:
    """The column that names the rows of a table of items."""
    names = list(columns)
    plain = [name for name in names if _normalize_name(name) in ("name", "title", "label")]
    return next(iter(plain or find_columns_with_role("label", names)), None)


def has_any_role(name: str, *roles: str) -> bool:
    return any(find_columns_with_role(role, [name]) for role in roles)


def has_role(name: str) -> bool:
    """Whether this text is a usual title of a column, and an unlikely item."""
    word = _normalize_name(name)
    is_also_item = word in ("book", "card", "ticket", "cart", "bill")
    return not is_also_item and bool(re.fullmatch(_USUAL_TITLE, word))


def is_identifier(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower().split() or [""]
    # Without a break between its words, `cardid` is an identifier and `amount paid` is not.
    joined = f"({_ORDER}|{_PERSON}|{_PRODUCT}|stock|post|zip){_ID}|{_ROW_NUMBER}"
    return bool(
        re.fullmatch(f"{_ID}|sku|zip", words[-1]) or re.fullmatch(joined, _normalize_name(name))
    )


def is_shared_key(name: str) -> bool:
    """Whether the name means the same in two tables. Each has its own `id` and row numbers."""
    return is_identifier(name) and not re.fullmatch(f"id|{_ROW_NUMBER}", _normalize_name(name))


def find_numbered_items(columns: Iterable[str]) -> list[str]:
    """Columns such as `Item 1`, `Item 2`."""
    found = [
        name for name in columns if re.fullmatch(r"(item|product)\d{1,3}", _normalize_name(name))
    ]
    numbers = [int(re.sub(r"\D", "", name)) for name in found]
    counts_up = len(found) > 1 and numbers[0] <= 1 and numbers[-1] - numbers[0] == len(found) - 1
    return found if counts_up else []


def find_numbered_series(columns: Iterable[str]) -> list[list[str]]:
    """Each run of three or more columns such as `DX1`, `DX2`, `DX3`."""
    by_stem: dict[str, list[str]] = {}
    for name in columns:
        if match := re.fullmatch(r"(\D+)\d{1,3}", name):
            by_stem.setdefault(match[1], []).append(name)
    return [names for names in by_stem.values() if len(names) >= 3]


def looks_minable(columns: Mapping[str, exp.DataType]) -> bool:
    keyed = find_columns_with_role("order", columns) or find_columns_with_role("person", columns)
    lists = any(kind.is_type("array") for kind in columns.values())
    flags = sum(kind.is_type("boolean") for kind in columns.values())
    return (
        bool(keyed and find_columns_with_role("item", columns)) or lists or flags * 2 > len(columns)
    )


def find_column(option: str, given_name: str, columns: Collection[str]) -> str:
    """The column as the source spells it."""
    if given_name in columns:
        return given_name
    for name in columns:
        if name.strip().casefold() == given_name.strip().casefold():
            return name
    hint = suggest_name(given_name, columns, "columns")
    raise InputError(f"{option} names {given_name!r}, but there is no such column. {hint}")


def suggest_name(given_name: str, names: Collection[str], plural: str) -> str:
    folded = {name.casefold(): name for name in names}
    if close := difflib.get_close_matches(given_name.casefold(), folded, n=1):
        return f"Did you mean {folded[close[0]]!r}?"
    return f"The {plural} are {format_names(names)}." if names else f"There are no {plural}."


def format_names(names: Collection[str]) -> str:
    return ", ".join([*map(repr, list(names)[:30]), *["…"] * (len(names) > 30)])


@lru_cache(maxsize=MAX_COLUMNS)
def _normalize_name(name: str) -> str:
    """`Order ID`, `orderId` and `l_order_id` are one name."""
    unprefixed = re.sub(r"^(?!(tx|id)_)[a-z]{1,2}_(?=\w{4})", "", name.strip().lower())
    return re.sub(r"[\W_]", "", unprefixed)
