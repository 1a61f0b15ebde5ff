"""Cell counts and growth functions, by enumeration (Lugosi and Nobel, sections 2 and 6)."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, combinations_with_replacement, product
from math import ceil, comb, log
from typing import Any

import numpy as np

import partcons
from experiments.ledger import Ledger, half_decades

SIZES = [2, 3, 4, 6, 8, 11, 16]


def distinct(labellings: Iterable[Any]) -> int:
    """The number of different partitions of the points, whatever the cells are called."""

    def renamed(cells: Any) -> tuple[int, ...]:
        names: dict[int, int] = {}
        return tuple(names.setdefault(cell, len(names)) for cell in cells)

    return len(set(map(renamed, labellings)))


def intervals(x: Any, m: int) -> Iterator[Any]:
    """The cell of each point, for every way of cutting the first axis into m intervals."""
    for cuts in combinations_with_replacement(np.sort(x[:, 0]), m - 1):
        yield np.searchsorted(cuts, x[:, 0])


def half_planes(x: Any) -> Iterator[Any]:
    """Every split by a line. The order of the projections changes only where two of them tie."""
    ties = np.sort([np.arctan2(b[0] - a[0], a[1] - b[1]) % np.pi for a, b in combinations(x, 2)])
    for angle in (ties + np.r_[ties[1:], ties[0] + np.pi]) / 2:
        yield from intervals(x @ [[np.cos(angle)], [np.sin(angle)]], 2)


def blocks(x: Any) -> Iterator[Any]:
    """Every partition of Gessaman's kind with m = 2: each of two slabs has a cut of its own."""
    for slab, left, right in product(intervals(x, 2), x[:, 1], x[:, 1]):
        yield 2 * slab + (x[:, 1] > np.where(slab, right, left))


def _log_growth(family: Any, n: int, rng: np.random.Generator) -> float:
    return log(distinct(family(rng.random((n, 2))))) / n


def _growth_functions(ledger: Ledger) -> None:
    def measure(name: str, family: Any) -> Any:
        value = partial(_log_growth, family)
        return ledger.measure("Points in the plane", name, "log_growth_per_point", SIZES, value)

    for name, family, formula, count in [
        ("3 intervals", partial(intervals, m=3), "C(n − 1, j) summed over j < 3", _three_terms),
        ("a line", half_planes, "Cover's C(n − 1, j) summed over j ≤ d", _three_terms),
    ]:
        series = measure(name, family)
        found = np.exp(series.values[:, 0] * series.n).round()
        met = found.tolist() == [count(n) for n in SIZES]
        fields = {"predicted": count(SIZES[-1]), "measured": found[-1]}
        series.check("ln-growth", met, "The count of partitions", f"exactly {formula}", **fields)

    series = measure("2 × 2 blocks", blocks)
    found = np.exp(series.values[:, 0] * series.n).round()
    bound = [comb(n + 2, n) * comb(n + 4, n) for n in SIZES]
    relation = "within the product of C(n + m^j, n) over j ≤ d"
    fields = {"predicted": bound[-1], "measured": found[-1]}
    series.check("ln-growth", all(found <= bound), "The count of partitions", relation, **fields)

    series = measure("any two cells (control)", lambda x: product((0, 1), repeat=len(x)))
    series.control("ln-growth", "the cells have no shape to limit them", predicted=log(2))


def _three_terms(n: int) -> int:
    return sum(comb(n - 1, j) for j in range(3))


def _cell_counts(ledger: Ledger) -> None:
    sizes, k = half_decades(1e2, 1e5), 25
    for name, d in [("kspacing", 1), ("gessaman", 2)]:

        def cells(n: int, rng: np.random.Generator, name: str = name, d: int = d) -> float:
            return partcons.fit({"name": name, "k": k}, rng.random((n, d))).cells

        series = ledger.measure("Uniform points", f"{name}, k = {k}", "cell_count", sizes, cells)
        bound = [ceil((n / k) ** (1 / d)) ** d for n in sizes]
        found = series.values[:, 0]
        fields = {"predicted": bound[-1], "measured": found[-1]}
        relation = "at most ⌈(n/k)^(1/d)⌉^d"
        series.check("ln-growth", all(found <= bound), "The number of cells", relation, **fields)


def run(ledger: Ledger) -> None:
    _growth_functions(ledger)
    _cell_counts(ledger)
