"""How often `score` finds an item hidden from a held-out basket, beside three other models.

python -m benchmarks.hit_rate FILE...
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import sparse

import sqlmine
from sqlmine.engines.executor import Executor
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.transactions.raw_lines import build_basket_items

TOP = 5
SEEDS = range(1, 6)
# Each peer is given its best setting on the test baskets, which favours it.
EASE_PENALTIES = (10, 25, 50, 200, 800)
NEIGHBOUR_COUNTS = (2, 5, 10, 20, 50)


class Split(NamedTuple):
    training: list[list[str]]
    # Test baskets, each without its item in `hidden`.
    visible: list[list[str]]
    hidden: list[str]


def read_baskets(path):
    with Executor() as executor:
        rows = executor.fetch_rows(build_basket_items(open_source(executor, path, SourceOptions())))
    baskets = defaultdict(list)
    for basket, item, _ in sorted(rows):
        baskets[basket].append(item)
    return list(baskets.values())


def split_baskets(baskets, seed):
    """Four fifths are for training. Each other basket of two items or more hides one."""
    rng, baskets = Random(seed), [list(basket) for basket in baskets]
    rng.shuffle(baskets)
    fifth = len(baskets) // 5
    visible = [basket for basket in baskets[:fifth] if len(basket) > 1]
    hidden = [basket.pop(rng.randrange(len(basket))) for basket in visible]
    return Split(baskets[fifth:], visible, hidden)


def measure_score(split):
    """The hit rate of `score`, after a run with no options."""
    scored = sqlmine.mine(split.training).score(split.visible, top=TOP, note=lambda _: None)
    hits = sum(row["item"] == split.hidden[int(row["basket"]) - 1] for row in scored.to_pylist())
    return hits / len(split.hidden)


class LinearPeers:
    """Models that score a basket by its row times an item × item matrix."""

    def __init__(self, split):
        counts = Counter(item for basket in split.training for item in basket)
        # Ties go to the more popular item, which has the lower index.
        ranked = sorted(counts, key=lambda item: (-counts[item], item))
        self.indices = {item: index for index, item in enumerate(ranked)}
        training = self.build_matrix(split.training)
        self.gram = (training.T @ training).toarray()
        self.visible = self.build_matrix(split.visible)
        self.hidden = np.array([self.indices.get(item, -1) for item in split.hidden])

    def build_matrix(self, baskets):
        cells = [
            (row, self.indices[item])
            for row, basket in enumerate(baskets)
            for item in basket
            if item in self.indices
        ]
        shape = (len(baskets), len(self.indices))
        return sparse.csr_array((np.ones(len(cells), "float32"), np.transpose(cells)), shape)

    def measure_weights(self, weights):
        scores = self.visible @ weights
        scores[self.visible.nonzero()] = -np.inf
        own_score = scores[np.arange(len(scores)), self.hidden, None]
        is_earlier = np.arange(len(self.indices)) < self.hidden[:, None]
        rank = ((scores > own_score) | (scores == own_score) & is_earlier).sum(axis=1)
        return np.mean((rank < TOP) & (self.hidden >= 0))

    def measure_popular(self):
        return self.measure_weights(np.zeros_like(self.gram))

    def measure_cosine(self, neighbour_count):
        """An item's score is the sum of its cosines with those of its neighbours in the basket."""
        norms = np.sqrt(self.gram.diagonal())
        cosines = self.gram / norms / norms[:, None]
        np.fill_diagonal(cosines, 0)
        min_cosine = np.partition(cosines, -neighbour_count, axis=0)[-neighbour_count]
        return self.measure_weights(cosines * (cosines >= min_cosine))

    def measure_ease(self, penalty):
        """Ridge regression of each item on all others, in closed form."""
        inverse = np.linalg.inv(self.gram + penalty * np.eye(len(self.gram), dtype="float32"))
        weights = -inverse / inverse.diagonal()
        np.fill_diagonal(weights, 0)
        return self.measure_weights(weights)


if __name__ == "__main__":
    print("| data | seed | baskets | score | EASE | cosine neighbours | most popular |")
    print("|---" * 7 + "|")
    for file in map(Path, sys.argv[1:]):
        baskets = read_baskets(file)
        for seed in SEEDS:
            split = split_baskets(baskets, seed)
            peers = LinearPeers(split)
            rates = (
                measure_score(split),
                max(map(peers.measure_ease, EASE_PENALTIES)),
                max(map(peers.measure_cosine, NEIGHBOUR_COUNTS)),
                peers.measure_popular(),
            )
            figures = " | ".join(f"{rate:.1%}" for rate in rates)
            print(f"| {file.name} | {seed} | {len(split.hidden):,} | {figures} |", flush=True)
