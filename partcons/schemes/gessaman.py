"""Gessaman's statistically equivalent blocks (Lugosi and Nobel, section 6.3)."""

import numpy as np

from partcons.parameters import Count
from partcons.schemes.base import Complexity, Cost, Scheme, Setting
from partcons.sources.base import Source, Tally


class Gessaman(Scheme):
    """Boxes of about k points: m slabs on the first axis, each cut in m on the next, and so on."""

    name = "gessaman"

    k: Count = Count("sqrt(n)")

    def slabs(self, n: int, d: int) -> int:
        """The least integer m with m^d·k ≥ n."""
        k = self.k(n, d)
        m = max(1, int((n / k) ** (1 / d)) - 1)
        while m**d * k < n:
            m += 1
        return m

    def partition(self, data: Source, rng: np.random.Generator) -> Tally:
        m = self.slabs(data.n, data.d)
        clip = not data.n_classes and self.outer == "data"
        return data.slicer().slice(lambda sizes: -(-sizes // m), clip)

    def complexity(self, d: int) -> Complexity:
        # Each slab has its own cuts, so Δ* is at most the product of C(n + m^j, n) over j ≤ d.
        return Complexity("n/k", "n/k*log(1 + k)", sharp_cells=True, sharp_growth=True)

    def cost(self, setting: Setting) -> Cost:
        cells = min(self.slabs(setting.n, setting.d) ** setting.d, setting.n)
        return Cost(cells, bytes=24.0 * setting.n)

    def draws_directly(self, setting: Setting) -> bool:
        return setting.distribution is not None and setting.distribution.marginals is not None
