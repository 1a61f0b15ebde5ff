"""The Bayes risk in the plane, from exact masses of ever smaller boxes."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from partcons.arrays import Approx, Floats, row_argmax, row_max, row_pick, row_sum
from partcons.distributions.base import Distribution

_NEGLIGIBLE = 4e-12  # what a finer labelling of one box could gain
_MAX_BOXES = 1 << 20
_MAX_NODES = 128  # on each axis, besides those at jumps
_CORNERS = np.array(list(product([1e-6, 1 - 1e-6], repeat=2)))
_LEVELS = np.r_[1e-13, 1e-9, 1e-6, 1e-4, 1e-3, 1e-2, np.linspace(0.04, 0.5, 12)]


def nodes_for(law: Distribution, axis: int) -> Floats:
    """Where to cut an axis first: all over each part of a mixture, and wherever one jumps."""
    spread, jumps = [], [-np.inf, np.inf]
    for _, part in law.strata:
        for line in part.marginals[axis].pieces if part.marginals else []:
            spread += [line.ppf(_LEVELS), line.isf(_LEVELS)]
            jumps += [*line.ends, *line.breaks]
        if not part.marginals:
            lo, hi = part.core.lo[axis], part.core.hi[axis]
            spread.append(lo + (hi - lo) * np.linspace(-1, 2, 37))
    x = np.unique(np.concatenate(spread))
    return np.unique(np.r_[x[:: 1 + len(x) // _MAX_NODES], x[-1], jumps])


def planar_bayes_risk(
    masses: Callable[[Floats, Floats], Floats],
    posterior: Callable[[Floats], Floats],
    nodes: Sequence[Floats],
) -> Approx:
    """1 − Σ max_k μ(A, Y = k) over boxes A, each quartered until one label suits all of it.

    A box is in doubt if another class is likelier at a corner, or if the other classes have more
    mass than its corners account for, which betrays a feature inside.
    """
    lo, hi = (
        np.stack(np.meshgrid(*(e[side] for e in nodes)), axis=-1).reshape(-1, 2)
        for side in (slice(-1), slice(1, None))
    )
    correct, error, boxes = 0.0, 1e-12, 0
    while len(lo):
        mass = masses(lo, hi)
        total, best, label = row_sum(mass), row_max(mass), row_argmax(mass)
        live = np.flatnonzero((total - best > _NEGLIGIBLE / 16) & np.isfinite(row_sum(hi - lo)))
        a, b, label = lo[live], hi[live], label[live]
        lead, others = np.zeros((2, len(live)))
        for corner in _CORNERS:
            p = posterior(a + (b - a) * corner)
            chosen = row_pick(p, label)
            lead, others = np.maximum(lead, row_max(p) - chosen), np.maximum(others, 1 - chosen)
        rest = (total - best)[live]
        doubt = np.minimum(
            total[live] * lead / 3 + np.maximum(rest - total[live] * others, 0), rest
        )
        middle, boxes = a + (b - a) / 2, boxes + len(lo)
        halves = (a < middle) & (middle < b)
        split = (doubt > _NEGLIGIBLE) & halves.any(axis=1) & (boxes < _MAX_BOXES)
        correct += best.sum() - best[live[split]].sum()
        error += doubt[~split].sum()
        a, middle, b = a[split], middle[split], b[split]
        lo = np.concatenate([np.where(upper, middle, a) for upper in _CORNERS > 0.5])
        hi = np.concatenate([np.where(upper, b, middle) for upper in _CORNERS > 0.5])
    return Approx(max(1 - float(correct), 0.0), float(error))
