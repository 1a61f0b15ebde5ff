"""The linear rule with the fewest errors on given features, by mixed-integer programming.

The usual programme demands a fixed margin, and so can miss the optimum. Here a point on the
boundary counts as right instead, which gives a true lower bound. A linear programme then either
separates the kept points strictly, which attains the bound, or finds some that cannot all be right.
"""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, linprog, milp

from partcons.arrays import Floats, Ints, Mask
from partcons.errors import InputError

MAX_NODES = 200_000  # of branch and bound in all; a time limit would not be reproducible
_ROUND = 500  # what starting the solver again counts as
_MARGIN = 1e-9  # below this, in an orthonormal basis, points are not told apart


def best_coefficients(features: Floats, votes: Ints) -> Floats:
    """The w for which the sign of features·w disagrees with the least total of |votes|.

    The first feature is positive, so it alone gives the constant rules.
    """
    if votes.max() <= 0 or votes.min() >= 0:
        return np.eye(features.shape[1])[0] * (1 if votes.max() > 0 else -1)
    features, votes = features[votes != 0], votes[votes != 0]
    u, singular, vt = np.linalg.svd(features, full_matrices=False)
    rank = np.count_nonzero(singular > 1e-12 * singular[0])
    g = u[:, :rank] * (np.sign(votes) / np.linalg.norm(u[:, :rank], axis=1))[:, None]

    conflicts, nodes = np.empty((0, len(g))), MAX_NODES
    kept = np.ones(len(g), bool)
    while True:
        w, conflict = _separate(g[kept])
        if w is not None:
            coefficients = vt[:rank].T @ (w / singular[:rank])
            if np.all(votes[kept] * (features[kept] @ coefficients) > 0):
                return coefficients
            raise InputError("the degree is too high for double precision here. Use a smaller one.")
        conflicts = np.r_[conflicts, [np.bincount(np.flatnonzero(kept), conflict, len(g))]]
        kept, used = _lower_bound(g, np.abs(votes), conflicts, nodes)
        nodes -= used + _ROUND


def shifted(features: Floats, votes: Ints, coefficients: Floats, allowance: int) -> Floats:
    """The worst rule, within `allowance` more errors, that differs in the first coefficient."""
    values = features @ coefficients
    levels = np.unique(values / features[:, 0])
    beyond = 1 + 2 * np.abs(levels).max()
    shifts = np.r_[0, levels[:-1] / 2 + levels[1:] / 2, -beyond, beyond]
    candidates = coefficients - np.outer(shifts, np.eye(len(coefficients))[0])
    scores = np.array([votes @ (features @ w >= 0) for w in candidates])
    extra = scores[0] - scores
    return candidates[np.where(extra <= allowance, extra, 0).argmax()]


def _separate(g: Floats) -> tuple[Floats | None, Mask]:
    """A w with g·w > 0 and the widest margin; else None, and the few rows that stand in the way."""
    n, v = g.shape
    bounds = [(-1, 1)] * v + [(None, 1)]
    result = linprog(np.r_[np.zeros(v), -1], np.c_[-g, np.ones(n)], np.zeros(n), bounds=bounds)
    w = result.x[:v]
    return (w if np.all(g @ w > _MARGIN) else None), result.ineqlin.marginals < 0


def _lower_bound(g: Floats, costs: Ints, conflicts: Floats, nodes: int) -> tuple[Mask, int]:
    """The rows to keep, at least cost, so that g·w >= 0 for some w on the faces of [-1, 1]^v.

    The variables are w, a 0-1 error for each row, and a 0-1 choice for each face.
    """
    n, v = g.shape
    w, errors, faces = np.split(np.eye(3 * v + n), [v, v + n])
    result = milp(
        costs @ errors,
        integrality=1 - w.sum(axis=0),
        bounds=Bounds(-w.sum(axis=0), 1),
        constraints=[
            LinearConstraint(g @ w + np.abs(g).sum(axis=1, keepdims=True) * errors, lb=0),
            LinearConstraint(np.r_[w, -w] - 2 * faces, lb=-1),
            LinearConstraint(faces.sum(axis=0), 1, 1),
            LinearConstraint(conflicts @ errors, lb=1),
        ],
        options={"node_limit": max(nodes, 0), "mip_rel_gap": 0},
    )
    if not result.success or nodes <= 0:
        raise InputError(
            f"the fewest errors were not proved within {MAX_NODES} steps of branch and bound, "
            "because the labels are too noisy for this degree. Use a smaller degree or n."
        )
    return errors @ result.x < 0.5, result.mip_node_count
