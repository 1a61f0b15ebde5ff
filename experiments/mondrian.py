"""A Mondrian-style random tree: the worked example of a plug-in scheme."""

import numpy as np

from partcons import BoxTree, Complexity, Count, Scheme


class Mondrian(Scheme):
    """Cuts at random, on an axis drawn in proportion to the room that it has for a cut."""

    min_leaf: Count = Count("sqrt(n)")

    def partition(self, data, rng):
        k = self.min_leaf(data.n, data.d)

        def cut(node):
            # Any cut between the k-th least and greatest values leaves k points on each side.
            lo, hi = np.sort(node.x, axis=0)[[k - 1, -k]]
            if not (room := hi - lo).any():
                return None
            axis = rng.choice(data.d, p=room / room.sum())
            return axis, rng.uniform(lo[axis], hi[axis])

        return BoxTree.grow(data, cut, min_leaf=k)

    def complexity(self, d):
        return Complexity(cells="n/min_leaf", log_growth="n/min_leaf*log(n*d)")
