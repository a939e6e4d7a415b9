"""Seeded data with the structures that miners get wrong."""

from random import Random


def dense(seed, size=40, items="abcdefg", everywhere=True):
    """`a` implies `b`, `c` has a twin, `d` has a complement, and one item is in every basket.

    At so few baskets, many counts sit exactly on any round threshold.
    """
    rng = Random(seed)
    shares = {item: rng.uniform(0.2, 0.7) for item in items}
    baskets = []
    for _ in range(size):
        basket = {item for item in items if rng.random() < shares[item]}
        if "a" in basket:
            basket.add("b")
        if "c" in basket:
            basket.add("twin")
        if "d" not in basket:
            basket.add("other")
        if "e" in basket and rng.random() < 0.7:
            basket = basket - {"g"} | {"f"}
        baskets.append(sorted(basket) + ["bag"] * everywhere)
    return baskets


def wide(seed):
    """160 frequent items in 8 bundles, so that sets straddle any 64-bit word."""
    rng = Random(seed)
    bundles = [[f"i{item:03d}" for item in range(first, 160, 8)] for first in range(8)]
    baskets = []
    for _ in range(24):
        # Whole bundles keep the generators few; the odd lost item splits some of them.
        items = [item for bundle in rng.sample(bundles, 2) for item in bundle]
        baskets.append(items[: -1 if rng.random() < 0.3 else None])
    return baskets + bundles * 2


def sparse(seed, size=3000, rare=150):
    """A few common items, many rare ones, and kits that mix both."""
    rng = Random(seed)
    common = {"bag": 0.9, "milk": 0.45, "bread": 0.3, "eggs": 0.12}
    names = [f"r{rank:03d}" for rank in range(rare)]
    weights = [1 / (rank + 8) for rank in range(rare)]
    kits = [[*rng.sample(names, rng.randint(2, 4)), rng.choice(list(common))] for _ in range(12)]
    baskets = []
    for _ in range(size):
        basket = [item for item, share in common.items() if rng.random() < share]
        basket += rng.choices(names, weights, k=rng.randint(0, 2))
        if rng.random() < 0.1:
            basket += (item for item in rng.choice(kits) if rng.random() < 0.9)
        baskets.append(basket)
    return baskets


def as_repeated_rows(baskets, seed):
    """Boolean columns, each row repeated so that its weight has several binary digits."""
    rng = Random(seed)
    items = sorted({item for basket in baskets for item in basket})
    rows = [{item: item in basket for item in items} for basket in baskets]
    rows = [row for row in rows for _ in range(rng.choice((1, 1, 1, 1, 2, 3, 7)))]
    rng.shuffle(rows)
    return rows


def attributes(seed, size=60, colours=("red", "blue")):
    """Flags and one category. `quiz`, `exam` and `colour` have missing values."""
    rng = Random(seed)

    def or_missing(value):
        return None if rng.random() < 0.15 else value

    def row():
        forum, colour = rng.random() < 0.5, rng.choice(colours)
        quiz = rng.random() < (0.85 if forum else 0.2)
        return {
            "forum": forum,
            "chat": rng.random() < (0.8 if colour == "red" else 0.2),
            "video": rng.random() < (0.1 if quiz else 0.7),
            "quiz": or_missing(quiz),
            "exam": or_missing(quiz and rng.random() < 0.9),
            "colour": or_missing(colour),
        }

    return [row() for _ in range(size)]


def with_substitutes(seed, size=3000):
    """Colas never meet and share crisps; spreads seldom meet; the rest are independent."""
    rng = Random(seed)
    baskets = []
    for _ in range(size):
        basket = [f"i{item:02d}" for item in range(20) if rng.random() < 0.15]
        cola = rng.choices([["cola a"], ["cola b"], []], [15, 12, 73])[0]
        spreads = [["butter"], ["margarine"], ["butter", "margarine"], []]
        basket += cola + rng.choices(spreads, [20, 15, 0.4, 64.6])[0]
        if rng.random() < (0.7 if cola else 0.05):
            basket.append("crisps")
        baskets.append(basket)
    return baskets


def with_many_values(seed):
    """Three independent attributes of 45 values each. A fifth of the cells are blank."""
    rng = Random(seed)
    return [
        {"row_id": key}
        | {name: f"v{rng.randrange(45)}" if rng.random() < 0.8 else None for name in "abc"}
        for key in range(1200)
    ]
