"""The sieve of polynomial signs (Scott, Theorem 3 and Exercises 1 and 2)."""

import math

import numpy as np

from partcons.arrays import Floats, Ints
from partcons.errors import InputError, Unsuitable
from partcons.estimates import Classifier
from partcons.parameters import Count, Quantity
from partcons.partitions.base import Partition
from partcons.partitions.boxes import Intervals, midpoints
from partcons.partitions.signs import Monomials, Signs
from partcons.schemes.base import Complexity, Cost, Scheme, Setting
from partcons.sieves.line import MAX_STEPS, best_signs, check_steps, spoiled
from partcons.sources.base import Source
from partcons.sources.points import Points

# For d >= 2, where the problem is NP-hard.
MAX_POINTS = 100
MAX_COEFFICIENTS = 500


class Polynomial(Scheme):
    """The sign of a polynomial with the fewest errors; with `tolerance`, a poor one that close."""

    name = "polynomial"

    degree: Count = Count("n^(1/(3*d))")
    tolerance: Quantity | None = None

    def partition(self, data: Points, rng: np.random.Generator) -> Partition:
        return self._rule(data)[0]

    def fit(self, data: Source, rng: np.random.Generator) -> Classifier:
        assert isinstance(data, Points)
        partition, labels = self._rule(data)
        # A sample of one class has no other label to give.
        return Classifier(data.tally(partition), data.n, np.minimum(labels, data.n_classes - 1))

    def _rule(self, data: Points) -> tuple[Partition, Ints]:
        """The cells and the label of each."""
        assert data.y is not None
        degree = self.degree(data.n, data.d)
        tolerance = self.tolerance(data.n, data.d) if self.tolerance else 0.0
        allowance = math.floor(min(tolerance, 1) * data.n * (1 + 1e-15))  # 0.29·100 is 29
        x, place = np.unique(data.x, return_inverse=True, axis=0 if data.d > 1 else None)
        votes = np.bincount(place.ravel(), 2 * data.y - 1).astype(np.int64)
        if data.d > 1:
            return _in_space(x, votes, degree, allowance), np.arange(2)
        signs = best_signs(votes, degree)
        if allowance:
            signs = spoiled(votes, signs, degree, allowance)
        before = np.flatnonzero(np.diff(signs))
        roots = midpoints(x[before], x[before + 1])
        return Intervals(roots), (signs[np.r_[before, -1]] + 1) // 2

    def check(self, setting: Setting) -> None:
        n, d = setting.n, setting.d
        if not 1 <= setting.n_classes <= 2:
            raise Unsuitable("polynomial is a classifier for two classes. Use another scheme.")
        if self.tolerance and self.tolerance(n, d) < 0:
            raise InputError(f"it is negative at n = {n}. Use 0 or more.", ("tolerance",))
        degree = self.degree(n, d)
        if d == 1:
            check_steps(n // 2, degree)  # as many runs as labels that are pure noise have
        elif n > MAX_POINTS:
            raise InputError(
                f"for d >= 2, polynomial finds the fewest errors only up to n = {MAX_POINTS}, "
                f"not {n}. Use fewer points, or set max_n: {MAX_POINTS}."
            )
        elif degree > MAX_COEFFICIENTS or math.comb(degree + d, d) > MAX_COEFFICIENTS:
            raise InputError(
                f"degree {degree} in d = {d} has more than {MAX_COEFFICIENTS} coefficients, which "
                "is the limit. Use a smaller degree.",
                ("degree",),
            )

    def complexity(self, d: int) -> Complexity:
        # The VC dimension V = C(degree + d, d) is of the order of degree^d, and Sauer's lemma
        # bounds the number of labellings by (e·(1 + n/V))^V.
        v = f"(degree + 1)^{d}"
        return Complexity("degree + 1" if d == 1 else "2", f"{v}*(1 + log(1 + n/{v}))")

    def cost(self, setting: Setting) -> Cost:
        if setting.d > 1:
            return Cost(cells=2, bytes=2e8)
        degree = min(self.degree(setting.n, 1), setting.n - 1)
        return Cost(
            degree + 1, bytes=100.0 * setting.n + min(setting.n * degree / 2, MAX_STEPS) / 8
        )


def _in_space(x: Floats, votes: Ints, degree: int, allowance: int) -> Signs:
    from partcons.sieves.space import best_coefficients, shifted

    origin = np.median(x, axis=0)
    # The median distance from the origin, of the points off it: outliers must not set the scale.
    unit = [np.median(away[away > 0]) if away.any() else 1 for away in np.abs(x - origin).T]
    monomials = Monomials(origin, np.array(unit), degree)
    features = monomials(x)
    coefficients = best_coefficients(features, votes)
    if allowance:
        coefficients = shifted(features, votes, coefficients, allowance)
    return Signs(monomials, coefficients)
