"""The k-spacing partition of the line (Lugosi and Nobel, section 6.2)."""

import numpy as np

from partcons.errors import Unsuitable
from partcons.parameters import Count
from partcons.schemes.base import Complexity, Cost, Scheme, Setting
from partcons.sources.base import Source, Tally


class KSpacing(Scheme):
    """Intervals cut at the order statistics X(k), X(2k), … below X(n)."""

    name = "kspacing"

    k: Count = Count("sqrt(n)")

    def partition(self, data: Source, rng: np.random.Generator) -> Tally:
        k = self.k(data.n, data.d)
        clip = not data.n_classes and self.outer == "data"
        return data.slicer().slice(lambda sizes: np.full_like(sizes, k), clip)

    def check(self, setting: Setting) -> None:
        if setting.d != 1:
            raise Unsuitable(f"kspacing needs d = 1, not d = {setting.d}. Use gessaman.")

    def complexity(self, d: int) -> Complexity:
        # log C(n + m, m) with m = n/k is of the order of m·log(1 + k).
        return Complexity("n/k", "n/k*log(1 + k)", sharp_cells=True, sharp_growth=True)

    def cost(self, setting: Setting) -> Cost:
        return Cost(cells=-(-setting.n // self.k(setting.n, 1)), bytes=24.0 * setting.n)

    def draws_directly(self, setting: Setting) -> bool:
        return setting.distribution is not None and setting.distribution.marginals is not None
