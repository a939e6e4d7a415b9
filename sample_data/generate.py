"""Writes shop.csv and courses.csv: `python sample_data/generate.py [DIRECTORY]`.

Draws come from `Random.random` alone, whose sequence is the same in every Python version.
"""

import csv
import sys
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import TypeVar

T = TypeVar("T")

ORDERS = 3000
STUDENTS = 800
STORES = {"Harbour": 0.40, "Old Town": 0.35, "Station": 0.25}
# A trip's size scales the chance of every unplanned purchase.
TRIP_SIZES = {0.45: 0.40, 1.0: 0.42, 2.3: 0.18}

# Category: product: (price in cents, chance of an unplanned purchase on an average trip).
SHELVES = {
    "Bakery": {
        "Sliced bread": (135, 0.05),
        "Croissant": (95, 0.08),
        "Burger buns": (120, 0.005),
        "Gluten-free rolls": (260, 0.005),
    },
    "Dairy": {
        "Milk": (115, 0.28),
        "Eggs": (240, 0.17),
        "Cheddar": (310, 0.13),
        "Yoghurt": (90, 0.12),
        "Butter": (225, 0),
        "Margarine": (160, 0),
        "Cream": (140, 0.02),
    },
    "Produce": {
        "Bananas": (105, 0.21),
        "Apples": (190, 0.14),
        "Potatoes": (150, 0.11),
        "Onions": (85, 0.10),
        "Tomatoes": (130, 0.09),
        "Strawberries": (275, 0),
    },
    "Meat": {"Chicken": (520, 0.09), "Ham": (230, 0.06), "Burgers": (395, 0)},
    "Pantry": {
        "Rice": (145, 0.06),
        "Cereal": (265, 0.07),
        "Honey": (340, 0.02),
        "Spaghetti": (110, 0),
        "Pasta sauce": (180, 0.02),
        "Taco shells": (195, 0.002),
        "Taco spice": (80, 0.002),
        "Salsa": (170, 0.004),
        "Refried beans": (125, 0.002),
    },
    "Snacks": {"Crisps": (150, 0.03), "Chocolate": (125, 0.11), "Biscuits": (110, 0.08)},
    "Drinks": {
        "Coffee": (450, 0.08),
        "Tea": (220, 0.06),
        "Cola": (175, 0),
        "Diet cola": (175, 0),
        "Gin": (1650, 0),
        "Tonic": (120, 0.01),
    },
    "Home": {
        "Toilet roll": (380, 0.07),
        "Batteries": (420, 0.01),
        "Nappies": (690, 0),
        "Baby wipes": (130, 0.01),
        "Carrier bag": (10, 0),
    },
}
PRODUCTS = {
    product: (f"{category[:2].upper()}{101 + place}", category, cents, chance)
    for category, shelf in SHELVES.items()
    for place, (product, (cents, chance)) in enumerate(shelf.items())
}
KIT = ("Taco shells", "Taco spice", "Salsa", "Refried beans")
# Product, its share of orders, its partner, and the chance of the partner given the product.
PAIRS = (
    ("Spaghetti", 0.11, "Pasta sauce", 0.80),
    ("Gin", 0.05, "Tonic", 0.85),
    ("Nappies", 0.06, "Baby wipes", 0.80),
)
# The shares of orders with each choice, the companion, and its chance given any choice.
RIVALS = (
    ({("Cola",): 0.13, ("Diet cola",): 0.10, (): 0.77}, "Crisps", 0.65),
    (
        {("Butter",): 0.15, ("Margarine",): 0.11, ("Butter", "Margarine"): 0.002, (): 0.738},
        "Sliced bread",
        0.65,
    ),
)
# Products with a limited range: (SKU, category, price in cents, share of orders while on sale).
# They are drawn independently, so a pair is linked only by its season or its store.
SEASONAL = {
    "Hot cross buns": ("BA105", "Bakery", 165, 0.70),
    "Easter egg": ("SN104", "Snacks", 450, 0.15),
}
SEASON = (date(2025, 3, 31), date(2025, 4, 20))
REGIONAL = {"Newspaper": ("HO106", "Home", 180, 0.70), "Sandwich": ("BA106", "Bakery", 325, 0.15)}
REGIONAL_STORE = "Station"


class Dice(Random):
    def chance(self, share: float) -> bool:
        return self.random() < share

    def select_columns(self, shares: dict[T, float]) -> T:
        left = self.random()
        for option, share in shares.items():
            left -= share
            if left < 0:
                return option
        return option


def planned_purchases(dice: Dice, store: str) -> Iterator[str]:
    if dice.chance(0.06):
        yield from (part for part in KIT if dice.chance(0.97))
    for product, share, partner, confidence in PAIRS:
        if dice.chance(share):
            yield product
            if dice.chance(confidence):
                yield partner
    for choices, companion, confidence in RIVALS:
        choice = dice.select_columns(choices)
        yield from choice
        if choice and dice.chance(confidence):
            yield companion
    if dice.chance(0.12):
        yield "Burgers"
        if dice.chance(0.2):
            yield "Gluten-free rolls"
        elif dice.chance(0.92):
            yield "Burger buns"
    if dice.chance(0.11):
        yield "Strawberries"
        if dice.chance(0.2 if store == "Station" else 0.85):
            yield "Cream"


def till_lines(dice: Dice, store: str) -> Iterator[tuple[str, int]]:
    """The products and quantities of one order."""
    size = dice.select_columns(TRIP_SIZES)
    products: list[str] = []
    while not products:
        products += planned_purchases(dice, store)
        products += (name for name, (*_, share) in PRODUCTS.items() if dice.chance(share * size))
    for product in sorted(dict.fromkeys(products), key=lambda _: dice.random()):
        quantity = dice.select_columns({1: 0.78, 2: 0.17, 3: 0.05})
        yield product, quantity
        if dice.chance(0.01):
            yield product, 1
        elif dice.chance(0.003):
            yield product, -quantity
    if dice.chance(0.95):
        yield "Carrier bag", 1


def draw_limited_range(dice: Dice, day: date, store: str) -> list[str]:
    on_sale = SEASONAL if SEASON[0] <= day <= SEASON[1] else {}
    on_sale = on_sale | (REGIONAL if store == REGIONAL_STORE else {})
    return [product for product, (*_, share) in on_sale.items() if dice.chance(share)]


def shop(dice: Dice, range_dice: Dice) -> Iterator[Iterable[object]]:
    yield "order_id", "order_date", "store", "sku", "product", "category", "quantity", "revenue"
    catalogue = PRODUCTS | SEASONAL | REGIONAL
    for order in range(ORDERS):
        day = date(2025, 3, 1) + timedelta(days=order * 92 // ORDERS)
        store = dice.select_columns(STORES)
        lines = [(f"S{10001 + order}", *line) for line in till_lines(dice, store)]
        lines += [(lines[0][0], each, 1) for each in draw_limited_range(range_dice, day, store)]
        if dice.chance(0.005):
            lines.append((f"R{10001 + order}", lines[0][1], -1))
        for order_id, product, quantity in lines:
            sku, category, cents, _ = catalogue[product]
            revenue = f"{quantity * cents / 100:.2f}"
            yield order_id, day, store, sku, product, category, quantity, revenue


def student(dice: Dice) -> dict[str, object]:
    programme = dice.select_columns({"arts": 0.30, "business": 0.35, "science": 0.35})
    mode = dice.select_columns({"campus": 0.6, "online": 0.4})
    lectures = dice.chance(0.85 if mode == "campus" else 0.05)
    quizzes = dice.chance(0.55)
    forum = dice.chance(0.35)
    algebra = dice.chance(0.92 if quizzes else 0.40)
    calculus = dice.chance(0.85 if algebra else 0.10)
    return {
        "programme": "" if dice.chance(0.03) else programme,
        "mode": mode,
        "attends_lectures": lectures,
        "watches_videos": dice.chance(0.15 if lectures else 0.88),
        "takes_quizzes": quizzes,
        "reads_forum": forum or dice.chance(0.3),
        "posts_in_forum": forum,
        "uses_chat": dice.chance(0.08),
        "uses_lab": dice.chance(0.85 if programme == "science" else 0.08),
        "passed_algebra": algebra,
        "passed_calculus": "" if dice.chance(0.15) else calculus,
    }


def courses(dice: Dice) -> Iterator[Iterable[object]]:
    students = [student(dice) for _ in range(STUDENTS)]
    yield "student_id", *students[0]
    for number, row in enumerate(students, 1):
        yield f"U{number:04d}", *(str(value).lower() for value in row.values())


def main(output_directory: Path) -> None:
    files = {"shop.csv": shop(Dice(1), Dice(3)), "courses.csv": courses(Dice(2))}
    for name, rows in files.items():
        with (output_directory / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
