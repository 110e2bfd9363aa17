"""How far two annotations of the same texts agree, with neither taken as right."""

from dataclasses import dataclass

import numpy as np

from deixis.metrics import measures
from deixis.metrics.comparison import UNMATCHED, Comparison
from deixis.metrics.measures import Overlap, Table


@dataclass(frozen=True)
class Agreement:
    """Agreement on mentions, and on the grouping of those that both annotations have.

    Attributes:
        kappa: Cohen's kappa on whether each two shared mentions corefer. None if all such pairs
            have one answer, or there are none.
        alpha: Krippendorff's alpha on the entity of each shared mention, with the MASI distance.
            None if all are in one entity, or there are none.
    """

    shared_mentions: int
    only_in_key: int
    only_in_response: int
    kappa: float | None
    alpha: float | None


def measure_agreement(comparison: Comparison) -> Agreement:
    """Compare the key and the response as equals."""
    key, response = comparison.key, comparison.response
    only_in_response = int((comparison.counterparts(response, key) == UNMATCHED).sum())
    whole, table = comparison.overlap, comparison.overlap.recall
    shared = Overlap(
        whole.units,
        measures.sum_by(table.rows, table.whole, len(whole.key_sizes)),
        whole.key_units,
        measures.sum_by(table.columns, table.whole, len(whole.response_sizes)),
        whole.response_units,
        *(table, table, table),
    )
    count = int(table.whole.sum())
    return Agreement(
        count, len(key) - count, only_in_response, _kappa(shared), _alpha(shared, table)
    )


def _kappa(shared: Overlap) -> float | None:
    both, in_key, _, in_response = measures.coreference_links(shared).sum(axis=0)
    _, not_in_key, _, not_in_response = measures.non_coreference_links(shared).sum(axis=0)
    by_chance = in_key * not_in_response + in_response * not_in_key
    disputed = in_key + in_response - 2 * both
    return float(1 - disputed * (in_key + not_in_key) / by_chance) if by_chance else None


def _alpha(shared: Overlap, table: Table) -> float | None:
    ours, theirs = shared.key_sizes[table.rows], shared.response_sizes[table.columns]
    common, union = table.whole, ours + theirs - table.whole
    nesting = np.select([common == union, common == np.minimum(ours, theirs)], [1, 2 / 3], 1 / 3)
    similarity = common / union * nesting
    labels = 2 * common.sum()
    # Two labels are at distance 1 unless they are the same entity or share a cell of the table.
    alike = (shared.key_sizes**2).sum() + (shared.response_sizes**2).sum()
    by_chance = labels**2 - alike - 2 * (ours * theirs * similarity).sum()
    observed = 2 * (common * (1 - similarity)).sum()
    return float(1 - (labels - 1) * observed / by_chance) if by_chance else None
