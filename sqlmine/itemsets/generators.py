"""The level-wise search for minimal generators, and for their extensions by one literal.

A set that is not a minimal generator is never extended: its count follows from a smaller set's.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import comb

from sqlglot import exp

from sqlmine.counting.counter import SupportCounter
from sqlmine.engines.sql import build_expression, build_select, load_query, union_all
from sqlmine.engines.table import Relation, Table
from sqlmine.itemsets.budget import Budget
from sqlmine.itemsets.frequent import select_frequent

# A level above 1/PROBE_DIVISOR of --max-candidates is probed with that share of its candidates.
PROBE_DIVISOR = 8
_TERMS_UP_TO = "sum(CASE WHEN position <= $last THEN term ELSE 0 END)"


@dataclass(frozen=True)
class Generators:
    # The literals that are frequent at the final support.
    literals: Table
    generators: Table
    # See queries/itemsets/first_extensions.sql.
    extensions: Table
    # The literals that a consequent may hold.
    targets: Table
    # Literals that are in exactly the same baskets, if there are any.
    equivalent_items: Table | None

    def add_equivalent_items(self, sets: exp.Query) -> exp.Query:
        """`sets`, with the equivalents of each representative in its `literals` column."""
        if not self.equivalent_items:
            return sets
        return load_query(
            "itemsets/with_equivalents", sets=sets, equivalent_items=self.equivalent_items
        )


@dataclass(frozen=True)
class _Level:
    """The minimal generators of one size, and the extensions of those one literal smaller."""

    size: int
    generators: Table
    extensions: Table
    # Whether some set so far is no minimal generator. Until then, no extension can be inferred.
    has_redundancy: bool


@dataclass(frozen=True)
class _Successors:
    """The sets one literal longer than a level."""

    # The counted candidates, or None if there is no candidate.
    counted: Table | None
    # The extensions whose counts follow from earlier levels.
    inferred: list[Relation]


class GeneratorSearch:
    def __init__(
        self,
        counter: SupportCounter,
        literals: Table,
        budget: Budget,
        progress: Callable[[str], None],
        *,
        max_length: int | None = None,
        is_target: exp.Expr | None = None,
        max_cached_length: int = 0,
    ) -> None:
        self.counter = counter
        self.executor = counter.executor
        self.statistics = counter.statistics
        self.literals = literals
        self.budget = budget
        self.progress = progress
        self.max_length = max_length
        self.is_target = is_target
        self.max_cached_length = max_cached_length
        self._last_id = self.statistics.stride
        self._first_terms = self.executor.materialize(
            load_query(
                "itemsets/first_inclusion_exclusion_terms", literals=literals, n=self.statistics.n
            )
        )

    def find_generators(self) -> Generators:
        executor, level = self.executor, self._build_first_level()
        with executor.keep_join_order():
            successors = self._find_successors(level)
            equivalent_items = self._find_equivalent_items(level, successors)
            targets = self._find_targets(equivalent_items)
            if has_equivalents := executor.count_rows(equivalent_items) > 0:
                level, successors = self._merge_equivalents(equivalent_items, level, successors)
            generators, extensions = self._search_levels(level, successors, targets)

        def keep_frequent(sets: Relation) -> Table:
            return executor.materialize(select_frequent(sets, self.budget.min_count))

        return Generators(
            keep_frequent(self.literals) if self.budget.is_adaptive else self.literals,
            keep_frequent(generators),
            keep_frequent(extensions),
            targets,
            equivalent_items if has_equivalents else None,
        )

    def _search_levels(
        self, level: _Level, successors: _Successors, targets: Table
    ) -> tuple[exp.Query, exp.Query]:
        """The generators and the extensions of all levels, from the first."""
        generators = [load_query("itemsets/empty_generator", n=self.statistics.n)]
        extensions: list[Relation] = [level.extensions]
        columns = "SELECT id, count, min_subset_count, literals FROM $level"
        while True:
            generators.append(build_select(columns, level=level.generators))
            if not successors.counted or not self.executor.count_rows(successors.counted):
                extensions += successors.inferred
                break
            level = self._build_next_level(level, successors.counted, successors.inferred, targets)
            extensions.append(level.extensions)
            if not self.executor.count_rows(level.generators) or level.size == self.max_length:
                break
            successors = self._find_successors(level)
        return union_all(generators), union_all(extensions)

    def _build_first_level(self) -> _Level:
        executor = self.executor
        bind = partial(load_query, literals=self.literals, n=self.statistics.n)
        generators = executor.materialize(bind("itemsets/first_level", terms=self._first_terms))
        extensions = executor.materialize(bind("itemsets/first_extensions"))
        has_redundancy = executor.count_rows(generators) < executor.count_rows(extensions)
        return _Level(1, generators, extensions, has_redundancy)

    def _find_equivalent_items(self, level: _Level, pairs: _Successors) -> Table:
        equivalents = load_query(
            "itemsets/equivalent_items",
            counted_candidates=pairs.counted,
            level=level.generators,
            min_count=self.budget.min_count,
        )
        return self.executor.materialize(equivalents)

    def _find_targets(self, equivalent_items: Table) -> Table:
        targets = load_query(
            "itemsets/targets",
            literals=self.literals,
            equivalent_items=equivalent_items,
            is_target=self.is_target or True,
        )
        return self.executor.materialize(targets)

    def _find_successors(self, level: _Level) -> _Successors:
        self._admit_level(level)
        inferred: list[Relation] = []
        if level.has_redundancy:
            extensions = load_query(
                "itemsets/inferred_extensions",
                level=level.generators,
                generator_extensions=level.extensions,
                size=level.size,
            )
            inferred.append(self.executor.materialize(extensions))
        return _Successors(self._count_candidates(level), inferred)

    def _select_subsets(self, level: _Level, sets: Relation) -> exp.Query:
        return load_query(
            "itemsets/subsets",
            sets=sets,
            level=level.generators,
            generator_extensions=level.extensions,
            size=level.size,
        )

    def _build_next_level(
        self, level: _Level, counted: Table, inferred: list[Relation], targets: Table
    ) -> _Level:
        executor, frequent = self.executor, select_frequent(counted, self.budget.min_count)
        subsets = self._select_subsets(level, frequent)
        found = load_query("itemsets/counted_extensions", subsets=subsets, size=level.size)
        extensions = executor.materialize(union_all([found, *inferred]))
        generators = executor.materialize(
            build_select("FROM $sets WHERE count < min_subset_count", sets=frequent)
        )
        is_reduced = executor.count_rows(generators) < executor.count_rows(counted)
        if self.is_target:
            generators = executor.materialize(
                load_query(
                    "itemsets/generators_for_targets",
                    level=generators,
                    generator_extensions=extensions,
                    targets=targets,
                )
            )
        return _Level(level.size + 1, generators, extensions, level.has_redundancy or is_reduced)

    def _admit_level(self, level: _Level) -> None:
        """Raises an automatic support, or refuses, before any work on the next level."""
        generator_count, length = self.executor.count_rows(level.generators), level.size + 1
        self.progress(f"Level {length}: extending {generator_count:,} sets")
        if self.budget.has_room(comb(generator_count, 2), length):
            return
        forecast = partial(load_query, "itemsets/forecast")
        if level.size == 1:
            last_item = self.statistics.last_common_item
            forecast = partial(load_query, "itemsets/pair_forecast", last_common_item=last_item)
        self.budget.admit_level(
            lambda min_counts: forecast(level=level.generators, min_counts=min_counts), length
        )

    def _generate_candidates(self, level: _Level) -> Table:
        executor, statistics = self.executor, self.statistics
        bind = partial(load_query, level=level.generators, min_count=self.budget.min_count)
        if level.size == 1:
            candidates = bind(
                "itemsets/pair_candidates",
                literals=self.literals,
                rare_pairs=self.counter.rare_pairs.counts,
                last_common_item=statistics.last_common_item,
            )
        else:
            candidates = bind(
                "itemsets/candidates", generator_extensions=level.extensions, size=level.size
            )
        numbered = load_query(
            "itemsets/numbered_candidates",
            candidates=candidates,
            literals=self.literals,
            first_id=self._last_id,
            stride=statistics.stride,
        )
        return executor.materialize(numbered)

    def _count_candidates(self, level: _Level) -> Table | None:
        """The candidates one literal longer than `level`, with their counts; None with none."""
        candidates = self._generate_candidates(level)
        candidate_count = self.executor.count_rows(candidates)
        if level.size > 1 and not candidate_count:
            return None
        self.budget.charge_candidates(candidate_count)
        is_extended_in_full = (
            level.size > 1 and level.size + 1 != self.max_length and not self.is_target
        )
        is_expensive = candidate_count * PROBE_DIVISOR > self.budget.limit
        if is_extended_in_full and is_expensive and not self.budget.is_adaptive:
            self._probe_next_level(level, candidates, candidate_count // PROBE_DIVISOR)
        is_cached = level.size < self.max_cached_length
        counted = self._count_support(level, candidates, 0 if is_cached else self.budget.min_count)
        self._last_id += candidate_count
        if is_cached:
            self.counter.cache_counts(counted)
        return counted

    def _probe_next_level(self, level: _Level, candidates: Table, max_rows: int) -> None:
        """Refuses the search before `candidates` are counted, if some of them show that it must.

        The next level's forecast is a sum over parents, so a few parents give a lower bound.
        """
        budget = self.budget
        probe = self.executor.materialize(
            load_query(
                "itemsets/probe_candidates",
                candidates=candidates,
                max_rows=max_rows,
                max_next_candidates=budget.limit - budget.spent,
            )
        )
        if self.executor.count_rows(probe):
            counted = self._count_support(level, probe, budget.min_count)
            generators = build_select(
                "FROM $counted WHERE count < min_subset_count", counted=counted
            )
            forecast = partial(load_query, "itemsets/forecast", level=generators)
            budget.admit_level(lambda min_counts: forecast(min_counts=min_counts), level.size + 2)

    def _count_support(self, level: _Level, candidates: Table, min_count: int) -> Table:
        executor, statistics, size = self.executor, self.statistics, level.size
        candidate_count = executor.count_rows(candidates)
        terms = self._first_terms
        if executor.count_rows(terms):
            terms = executor.materialize(
                load_query(
                    "itemsets/inclusion_exclusion_terms",
                    subsets=self._select_subsets(level, candidates),
                    literals=self.literals,
                    running_sums=[
                        build_expression(_TERMS_UP_TO, last=i) for i in range(1, size + 2)
                    ],
                )
            )
        is_small = candidate_count * statistics.word_count < executor.planner.max_unchained_words
        root_length = size if size > 2 and is_small else 1
        plan = load_query(
            "itemsets/plan",
            candidates=candidates,
            level=level.generators,
            literals=self.literals,
            size=size,
            root_length=root_length,
            stride=statistics.stride,
            last_common_item=statistics.last_common_item,
        )
        leaves = load_query(
            "itemsets/leaves", candidates=candidates, level=level.generators, literals=self.literals
        )
        leaf_counts = self.counter.count_plan(plan, size + 1, root_length, leaves, min_count)
        return executor.materialize(
            load_query(
                "itemsets/counted_candidates",
                candidates=candidates,
                leaf_counts=leaf_counts,
                terms=terms,
                level=level.generators,
                min_count=min_count,
                first_id=self._last_id,
            )
        )

    def _merge_equivalents(
        self, equivalent_items: Table, level: _Level, pairs: _Successors
    ) -> tuple[_Level, _Successors]:
        """Keeps only one representative of each class of equivalent literals."""

        def keep_representatives(rows: Relation, other_column: str) -> exp.Query:
            return load_query(
                "itemsets/without_equivalents",
                rows=rows,
                equivalent_items=equivalent_items,
                other_literal=exp.column(other_column),
            )

        materialize = self.executor.materialize
        generators = materialize(keep_representatives(level.generators, "literal"))
        extensions = materialize(keep_representatives(level.extensions, "source"))
        loops = load_query(
            "itemsets/equivalence_extensions", level=generators, equivalent_items=equivalent_items
        )
        assert pairs.counted
        counted = materialize(keep_representatives(pairs.counted, "parent"))
        inferred = [keep_representatives(each, "source") for each in pairs.inferred]
        return _Level(1, generators, extensions, True), _Successors(counted, [*inferred, loops])
