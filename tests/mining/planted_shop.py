"""A seeded shop with real substitutes and complements, among decoys that share only a context."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pyarrow as pa

FIRST_DAY = date(2025, 1, 6)
DAY_COUNT = 182
STORE_COUNT = 3
CUSTOMER_COUNT = 600
FILLER_COUNT = 40


@dataclass
class PlantedShop:
    items: dict  # By name: whether each basket holds it.
    days: np.ndarray
    stores: np.ndarray
    customers: np.ndarray  # -1 where unknown.
    substitutes: set
    complements: set
    decoys: set

    def to_order_lines(self):
        baskets, items = np.column_stack(list(self.items.values())).nonzero()
        customers = self.customers[baskets]
        return pa.table(
            {
                "order_id": baskets,
                "order_date": np.datetime64(FIRST_DAY) + self.days[baskets],
                "store": pa.array([f"store {i}" for i in range(STORE_COUNT)]).take(
                    self.stores[baskets]
                ),
                "customer_id": pa.array(customers, mask=customers < 0),
                "product": pa.array(list(self.items)).take(items),
            }
        )

    def to_oracle_inputs(self):
        """The non-empty baskets, the levels of each control, and the customers."""
        matrix, names = np.column_stack(list(self.items.values())), np.array(list(self.items))
        rows = np.flatnonzero(matrix.any(axis=1))
        customers = [None if each < 0 else each for each in self.customers[rows]]
        controls = {
            "order_date": [FIRST_DAY + timedelta(weeks=int(day) // 7) for day in self.days[rows]],
            "customer_id": [each is None for each in customers],
            "store": self.stores[rows],
        }
        return [names[matrix[row]].tolist() for row in rows], controls, customers


def generate_shop(seed, basket_count=20_000):
    rng = np.random.default_rng(seed)
    days = rng.integers(0, DAY_COUNT, basket_count)
    stores = rng.integers(0, STORE_COUNT, basket_count)
    customers = rng.integers(0, CUSTOMER_COUNT, basket_count)
    segments = customers % 2
    trip_sizes = rng.choice([0.5, 1, 2.5], basket_count, p=[0.4, 0.4, 0.2])
    items, substitutes, complements, decoys = {}, set(), set(), set()

    def draw(share, is_on_sale=True):
        return (rng.random(basket_count) < share * trip_sizes) & is_on_sale

    def add_pair(pairs, name, a, b):
        items[f"{name} a"], items[f"{name} b"] = a, b
        pairs.add((f"{name} a", f"{name} b"))

    for number in range(FILLER_COUNT):
        # Half of the range is preferred by one segment or the other.
        preference = np.where(segments == number % 2, 1.8, 0.2) if number % 4 < 2 else 1
        items[f"filler {number}"] = draw(rng.uniform(0.03, 0.15) * preference)
    for number in range(5):
        is_needed = draw(rng.uniform(0.1, 0.16))
        takes_a = rng.random(basket_count) < rng.uniform(0.4, 0.6)
        takes_both = rng.random(basket_count) < 0.005
        a, b = (is_needed & (choice | takes_both) for choice in (takes_a, ~takes_a))
        add_pair(substitutes, f"substitute {number}", a, b)
    for number, is_on_sale in enumerate([True, True, True, stores == 0, days < DAY_COUNT // 3]):
        a = draw(rng.uniform(0.03, 0.06), is_on_sale)
        b = a & (rng.random(basket_count) < 0.5) | draw(0.02, is_on_sale)
        add_pair(complements, f"complement {number}", a, b)
    is_relaunched, is_in_season = days >= DAY_COUNT // 2, (days >= 42) & (days < 84)
    ranges = {
        "regional exclusive": (stores == 0, stores != 0),
        "relaunch": (~is_relaunched, is_relaunched),
        "segment exclusive": (segments == 0, segments == 1),
        "regional": (stores == 1, stores == 1),
        "seasonal": (is_in_season, is_in_season),
    }
    for name, (sells_a, sells_b) in ranges.items():
        add_pair(decoys, name, draw(0.12, sells_a), draw(0.12, sells_b))
    customers = np.where(rng.random(basket_count) < 0.1, -1, customers)
    return PlantedShop(items, days, stores, customers, substitutes, complements, decoys)
