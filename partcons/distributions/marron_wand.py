"""The 15 normal mixtures of Marron and Wand (1992), Annals of Statistics 20, 712-736."""

from functools import cached_property
from typing import Annotated

from pydantic import Field

from partcons.distributions.elementary import Normal
from partcons.distributions.mixture import Blend, Mixture
from partcons.parameters import Integer

Table = list[tuple[float, float, float]]  # weight, mean, standard deviation


def _pair(weight: float, mean: float, sd: float) -> Table:
    return [(weight, -mean, sd), (weight, mean, sd)]


DENSITIES: list[tuple[str, Table]] = [
    ("Gaussian", [(1, 0, 1)]),
    ("skewed unimodal", [(1 / 5, 0, 1), (1 / 5, 1 / 2, 2 / 3), (3 / 5, 13 / 12, 5 / 9)]),
    ("strongly skewed", [(1 / 8, 3 * ((2 / 3) ** j - 1), (2 / 3) ** j) for j in range(8)]),
    ("kurtotic unimodal", [(2 / 3, 0, 1), (1 / 3, 0, 1 / 10)]),
    ("outlier", [(1 / 10, 0, 1), (9 / 10, 0, 1 / 10)]),
    ("bimodal", _pair(1 / 2, 1, 2 / 3)),
    ("separated bimodal", _pair(1 / 2, 3 / 2, 1 / 2)),
    ("skewed bimodal", [(3 / 4, 0, 1), (1 / 4, 3 / 2, 1 / 3)]),
    ("trimodal", [*_pair(9 / 20, 6 / 5, 3 / 5), (1 / 10, 0, 1 / 4)]),
    ("claw", [(1 / 2, 0, 1)] + [(1 / 10, j / 2, 1 / 10) for j in range(-2, 3)]),
    ("double claw", _pair(49 / 100, 1, 2 / 3) + [(1 / 350, j / 2, 1 / 100) for j in range(-3, 4)]),
    (
        "asymmetric claw",
        [(1 / 2, 0, 1)] + [(2 ** (1 - j) / 31, j + 1 / 2, 2**-j / 10) for j in range(-2, 3)],
    ),
    (
        "asymmetric double claw",
        _pair(23 / 50, 1, 2 / 3)
        + [(1 / 300, -j / 2, 1 / 100) for j in (3, 2, 1)]
        + [(7 / 300, j / 2, 7 / 100) for j in (1, 2, 3)],
    ),
    (
        "smooth comb",
        [(2 ** (5 - j) / 63, (65 - 96 / 2**j) / 21, 2 ** (5 - j) / 63) for j in range(6)],
    ),
    (
        "discrete comb",
        [(2 / 7, (12 * j - 15) / 7, 2 / 7) for j in range(3)]
        + [(1 / 21, 2 * j / 7, 1 / 21) for j in (8, 9, 10)],
    ),
]


def normal_mixture(table: Table) -> Mixture:
    components = [Normal(loc=mean, scale=sd) for _, mean, sd in table]
    return Mixture(weights=[weight for weight, _, _ in table], components=components)


class MarronWand(Blend):
    """One of the 15 normal mixtures of Marron and Wand."""

    name = "marron_wand"

    number: Annotated[Integer, Field(ge=1, le=len(DENSITIES))]

    @cached_property
    def mixture(self) -> Mixture:
        return normal_mixture(DENSITIES[self.number - 1][1])

    @property
    def title(self) -> str:
        return self.label or f"marron_wand {self.number} ({DENSITIES[self.number - 1][0]})"
