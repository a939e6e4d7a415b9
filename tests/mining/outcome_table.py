"""An attribute table with a planted outcome, and a column that repeats another."""

from random import Random

import pyarrow as pa

PLANS = ["basic", "plus", "pro", "team"]


def generate_outcome_table(seed, row_count=1200):
    """`status=left` is likely where debt >= 700, and where plan=basic meets region=north."""
    random, rows = Random(seed), []
    for _ in range(row_count):
        plan, region = random.choice(PLANS), random.choice(["north", "south", "east", None])
        debt = random.randrange(0, 800, 10)
        rate = 0.97 if debt >= 700 else 0.85 if (plan, region) == ("basic", "north") else 0.05
        status = "left" if random.random() < rate else "stayed"
        rows.append(
            {
                "tier": PLANS.index(plan) + 11,
                "plan": plan,
                "region": region,
                "debt": None if random.random() < 0.03 else debt,
                "noise": random.randrange(100),
                "status": None if random.random() < 0.03 else status,
            }
        )
    return pa.Table.from_pylist(rows)
