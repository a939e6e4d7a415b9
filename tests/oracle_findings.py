"""The statistical model of docs/findings.md in NumPy, over a dense basket × item matrix."""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from scipy.stats import poisson

POSITIVE_MARGIN = 1.1
MARGIN = 1.25
FIT_ROUNDS = 5
MAX_UNSIZED_ITEMS = 24
BASKET_SIZE = "basket size"


def adjust_benjamini_hochberg(p_values):
    order = np.argsort(p_values)
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    q_values = np.empty(len(order))
    q_values[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q_values


def compute_poisson_tail(observed, expected, is_positive, positive_margin=MARGIN):
    upper = poisson.sf(observed - 1, expected * positive_margin)
    return np.where(is_positive, upper, poisson.cdf(observed, expected / MARGIN))


def compute_plain_tail(
    observed, expected, x_count, y_count, n, is_positive, margin, nonempty_lift=1
):
    """Tests the cell in which each side is the rarer of itself and its negation."""
    flips_x, flips_y = 2 * x_count > n, 2 * y_count > n

    def get_cell(both):
        both = np.where(flips_x, y_count - both, both)
        return np.where(flips_y, np.where(flips_x, n - x_count, x_count) - both, both)

    is_upper = is_positive ^ flips_x ^ flips_y
    scale = np.where(is_upper | flips_x | flips_y, 1, nonempty_lift)
    cell_mean = np.maximum(get_cell(expected), 0) * scale
    return compute_poisson_tail(get_cell(observed), cell_mean, is_upper, margin)


@dataclass
class Association:
    count: int
    expected: dict  # By control name.
    p_values: dict
    q_value: float

    @property
    def adjusted_expected(self):
        def get_distance(expected):
            return abs(self.count - expected) / (max(self.count, expected) or 1), expected

        return min(self.expected.values(), key=get_distance)


class Model:
    """`controls` maps a name to each basket's level. `customers` has None where unknown."""

    def __init__(self, baskets, min_count, controls=(), customers=None, alpha=0.05):
        names = sorted({item for basket in baskets for item in basket})
        columns = {name: index for index, name in enumerate(names)}
        matrix = np.zeros((len(baskets), len(names)), bool)
        for row, basket in enumerate(baskets):
            matrix[row, [columns[item] for item in basket]] = True
        self.n, self.alpha, self.customers = len(baskets), alpha, customers
        self.sizes = matrix.sum(axis=1)
        self.is_sized = len(names) > MAX_UNSIZED_ITEMS and len(set(self.sizes)) > 1
        self.nonempty_lift = 1
        if not self.is_sized and len(set(self.sizes)) > 1 and self.sizes.all():
            counts = matrix.sum(axis=0)
            expected_pairs = (counts.sum() ** 2 - counts @ counts) / self.n
            self.nonempty_lift = min(self.sizes @ (self.sizes - 1) / expected_pairs, 1)
        self.bands = np.array([(int(k) ** 2 or 1).bit_length() for k in self.sizes]) * self.is_sized
        is_frequent = matrix.sum(axis=0) >= min_count
        self.items = [name for name in names if is_frequent[columns[name]]]
        self.index = {name: index for index, name in enumerate(self.items)}
        self.matrix = matrix[:, is_frequent]
        self.counts = self.matrix.sum(axis=0)
        self.observed = self.matrix.T.astype(float) @ self.matrix
        np.fill_diagonal(self.observed, 0)
        self.baseline = BASKET_SIZE if self.is_sized else None
        levels = {self.baseline: [0] * self.n, **dict(controls)}
        self.strata = {name: self.number_strata(values) for name, values in levels.items()}
        self.expected = {name: self.fit_pairs(strata) for name, strata in self.strata.items()}
        self.positive, self.negative = (self.test_pairs(each) for each in (True, False))

    def number_strata(self, levels):
        numbers = {}
        keys = zip(levels, self.bands, strict=True)
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys])

    def get_weights(self, strata, is_sized):
        if not is_sized:
            return 1 / np.bincount(strata)
        lines = np.bincount(strata, self.sizes)
        return np.bincount(strata, self.sizes * (self.sizes - 1)) / np.maximum(lines, 1) ** 2

    def fit_pairs(self, strata):
        counts = np.array([np.bincount(strata, column) for column in self.matrix.T])
        expected = counts * self.get_weights(strata, self.is_sized) @ counts.T
        np.fill_diagonal(expected, 0)
        factors = np.ones(len(self.items))
        for _ in range(FIT_ROUNDS * self.is_sized):
            totals = factors * (expected @ factors)
            ratios = np.divide(self.observed.sum(1), totals, np.ones_like(totals), where=totals > 0)
            factors *= np.sqrt(ratios)
        return expected * np.outer(factors, factors)

    def test_pairs(self, is_positive):
        """The significant pairs of one direction, as {(a, b): Association}."""
        a, b = np.triu_indices(len(self.items), 1)
        observed, margins = self.observed[a, b], (self.counts[a], self.counts[b], self.n)
        p_values = {
            name: compute_poisson_tail(observed, expected[a, b], is_positive, POSITIVE_MARGIN)
            if self.is_sized
            else compute_plain_tail(
                observed, expected[a, b], *margins, is_positive, POSITIVE_MARGIN, self.nonempty_lift
            )
            for name, expected in self.expected.items()
        }
        q_values = adjust_benjamini_hochberg(np.max(list(p_values.values()), axis=0))
        return {
            (self.items[a[i]], self.items[b[i]]): Association(
                int(observed[i]),
                {name: expected[a[i], b[i]] for name, expected in self.expected.items()},
                {name: each[i] for name, each in p_values.items()},
                q_values[i],
            )
            for i in np.flatnonzero(q_values <= self.alpha)
        }

    def get_similarity(self, pair):
        rows = [self.index[item] for item in pair]
        ratios = (self.observed[rows] + 1) / (self.expected[self.baseline][rows] + 1)
        a, b = np.delete(np.sqrt(self.counts) * np.log(ratios), rows, axis=1)
        norm = np.linalg.norm(a) * np.linalg.norm(b)
        return a @ b / norm if norm else None

    def passes_within_customers(self, pair):
        if self.customers is None:
            return False
        is_known = np.array([customer is not None for customer in self.customers])
        strata = self.number_strata(self.customers)
        a, b = (self.get_cover([item]) & is_known for item in pair)
        expected = np.bincount(strata, a) * np.bincount(strata, b) @ self.get_weights(strata, True)
        p_value = compute_poisson_tail((a & b).sum(), expected, False)
        return p_value * comb(len(self.items), 2) <= self.alpha

    def find_substitutes(self):
        return {
            pair: association
            for pair, association in self.negative.items()
            if association.count * MARGIN < association.adjusted_expected
            and (
                not self.is_sized
                or (self.get_similarity(pair) or 0) > -2 / len(self.items) ** 0.5
                or self.passes_within_customers(pair)
            )
        }

    def get_cover(self, literals):
        """A literal is an item's name, or ("not", name)."""
        cover = np.ones(self.n, bool)
        for literal in literals:
            is_present = isinstance(literal, str)
            cover &= self.matrix[:, self.index[literal if is_present else literal[1]]] == is_present
        return cover

    def test_sides(self, x, y, is_positive=True):
        """Two sides with three or more literals between them."""
        length, sides = len(x) + len(y), []
        for side in (x, y):
            if len(side) == 1 and not isinstance(side[0], str):
                side, is_positive = [side[0][1]], not is_positive
            sides.append(side)
        rarest_counts = [
            min((self.counts[self.index[i]] for i in side if isinstance(i, str)), default=self.n)
            for side in sides
        ]
        is_sized = self.is_sized and 2 * max(rarest_counts) <= self.n
        x, y = map(self.get_cover, sides)
        count = (x & y).sum()
        expected = {
            name: np.bincount(strata, x)
            * np.bincount(strata, y)
            @ self.get_weights(strata, is_sized)
            for name, strata in self.strata.items()
        }
        p_values = {
            name: compute_poisson_tail(count, each, is_positive)
            if is_sized
            else compute_plain_tail(
                count, each, x.sum(), y.sum(), self.n, is_positive, MARGIN, self.nonempty_lift
            )
            for name, each in expected.items()
        }
        test_count = comb(len(self.items), length) * (2 ** (length - 1) - 1)
        return Association(count, expected, p_values, min(max(p_values.values()) * test_count, 1))

    def is_productive(self, literals, is_positive=True):
        """For a rule of three or more literals."""
        part_lengths = (1, 2) if len(literals) in (4, 5) else (1,)
        return all(
            self.test_sides(part, [i for i in literals if i not in part], is_positive).q_value
            <= self.alpha
            for part_length in part_lengths
            for part in combinations(literals, part_length)
        )
