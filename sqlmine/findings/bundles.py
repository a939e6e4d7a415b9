"""Proposes sets of items that sell together, where no stored rule has the whole set."""

from sqlmine.engines.sql import build_select
from sqlmine.engines.table import Relation
from sqlmine.rules.context import MiningContext
from sqlmine.statistics.model import NullModel

MAX_BUNDLE_LENGTH = 12
PROPOSALS_PER_FINDING = 3
_SETS = "SELECT unnest([literals, literals[2:]]) AS literals FROM $proposals"


def propose_bundles(
    context: MiningContext, model: NullModel, mined: Relation, finding_count: int
) -> list[Relation]:
    """Rules of kind `bundle`, in the columns of `mined`. They are tested but never stored.

    Boost can drop a bundle's rule for one with a common item added, which is not productive.
    """
    executor, settings = context.executor, context.settings
    if context.targets or not settings.uses_confidence:
        return []
    proposals = executor.materialize(
        context.load_query(
            "findings/bundle_proposals",
            pair_counts=model.pair_counts,
            frequent_items=model.frequent_items,
            mined=mined,
            max_length=min(settings.max_length or MAX_BUNDLE_LENGTH, MAX_BUNDLE_LENGTH),
            max_count=PROPOSALS_PER_FINDING * finding_count,
        )
    )
    if not executor.count_rows(proposals):
        return []
    counted = context.counter.ensure_counted(build_select(_SETS, proposals=proposals))
    return [context.load_query("findings/bundle_rules", proposals=proposals, counted=counted)]
