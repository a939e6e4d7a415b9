"""A seeded year of order lines with kits, a fee, seasonal pairs and, if asked, real trends."""

import numpy as np
import pyarrow as pa

FIRST_DAY = np.datetime64("2025-01-01")
FILLER_COUNT = 20
KITS = (("kit a", "kit b", "kit c", "kit d"), ("set a", "set b", "set c"))
TRENDS = {
    ("rising a", "rising b"): "strengthens",
    ("step a", "step b"): "strengthens",
    ("falling a", "falling b"): "fades",
}
# Associated throughout, while their sales change.
SEASONAL_NAMES = ("december", "december lead", "december solo", "growing", "launched", "promoted")


def generate_dated_shop(seed, basket_count=12_000, has_trends=True):
    rng = np.random.default_rng(seed)
    days = rng.integers(0, 365, basket_count)
    time, is_december = days / 364, days >= 334
    is_abroad = rng.random(basket_count) < 0.15
    items = {}

    def draw(share):
        return rng.random(basket_count) < share

    def add_pair(name, lead_share, confidence, solo_share):
        lead = draw(lead_share)
        items[f"{name} a"], items[f"{name} b"] = lead, lead & draw(confidence) | draw(solo_share)

    for number in range(FILLER_COUNT):
        # Baskets grow through the year.
        items[f"filler {number}"] = draw(rng.uniform(0.03, 0.15) * (0.8 + 0.4 * time))
    for kit in KITS:
        is_needed = draw(0.06)
        items |= {name: is_needed & draw(0.92) | draw(0.004) for name in kit}
    items["postage"] = is_abroad & draw(0.9)
    items["customs form"] = items["postage"] & draw(0.9)
    add_pair("steady", 0.06, 0.5, 0.03)
    peak = np.where(is_december, 4, 1)
    add_pair("december", 0.05 * peak, 0.5, 0.02 * peak)
    add_pair("december lead", 0.05 * peak, 0.5, 0.02)
    add_pair("december solo", 0.05, 0.5, 0.03 * peak)
    add_pair("growing", 0.02 + 0.1 * time, 0.5, 0.01 + 0.05 * time)
    add_pair("launched", 0.08 * (time > 0.4), 0.5, 0.03 * (time > 0.4))
    add_pair("promoted", 0.06, np.where(is_december, 0.6, 0.4), 0.03)
    if has_trends:
        add_pair("rising", 0.08, 0.05 + 0.6 * time, 0.05)
        add_pair("falling", 0.08, 0.65 - 0.6 * time, 0.05)
        add_pair("step", 0.08, np.where(time > 0.5, 0.6, 0.1), 0.05)
    baskets, products = np.column_stack(list(items.values())).nonzero()
    customers = rng.integers(-100, 900, basket_count)[baskets]
    return pa.table(
        {
            "order_id": baskets,
            "order_date": pa.array(FIRST_DAY + days[baskets], mask=baskets % 97 == 0),
            "country": np.where(is_abroad, "abroad", "home")[baskets],
            "customer_id": pa.array(customers, mask=customers < 0),
            "product": pa.array(list(items)).take(products),
            "quantity": rng.integers(1, 4, len(baskets)),
            "unit_price": 0.25 + products * 0.5,
        }
    )
