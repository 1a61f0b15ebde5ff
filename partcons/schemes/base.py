"""The contract of a partitioning scheme."""

from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np

from partcons.component import Component
from partcons.errors import InputError
from partcons.estimates import Classifier, Density, Estimate
from partcons.formula import array_value, parse
from partcons.parameters import Integer, Quantity
from partcons.partitions.base import Box, Partition
from partcons.sources.base import Source, Tally
from partcons.sources.points import Points

if TYPE_CHECKING:
    from partcons.distributions.base import Distribution


@dataclass(frozen=True)
class Setting:
    """What a scheme is asked to do. `distribution` is None for a user's own data."""

    n: int
    d: int
    n_classes: int  # 0 for density estimation
    distribution: "Distribution | None" = None


@dataclass(frozen=True)
class Complexity:
    """The size of the family of partitions that a scheme chooses from, for conditions (a) and (b).

    Both bounds are formulas in n, d and the scheme's own numeric parameters, up to a constant.
    """

    cells: str  # at least the maximal cell count m(A_n)
    log_growth: str  # at least log Δ*_n(A_n)
    sharp_cells: bool = False  # `cells` is attained, so (a) fails if it is not o(n)
    sharp_growth: bool = False  # likewise for `log_growth` and (b)


@dataclass(frozen=True)
class Cost:
    """A rough forecast of one fit, by which runs are planned."""

    cells: int  # stored
    bytes: float  # working memory beyond the sample and the cells


class Scheme(Component):
    """A rule that turns a sample into a partition. A subclass needs only `partition`."""

    settings: ClassVar[tuple[str, ...]] = ("label", "max_n", "expect")

    outer: Literal["data", "open"] = "data"
    max_n: Integer | None = None
    expect: Literal["converges", "stalls"] | None = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "partition" in vars(cls) and "draws_directly" not in vars(cls):
            # A new rule expects real points, whatever the rule that it replaces could do without.
            cls.draws_directly = Scheme.draws_directly  # type: ignore[method-assign]

    @abstractmethod
    def partition(self, data: Points, rng: np.random.Generator) -> Partition | Tally:
        """The cells for this sample; a `Tally` if their counts are already known."""

    def check(self, setting: Setting) -> None:
        """Raise `Unsuitable` for a task that the scheme cannot do, `InputError` for bad input."""

    def complexity(self, d: int) -> Complexity | None:
        """Bounds that let the general theorems be applied; None if none is known."""
        return None

    def cost(self, setting: Setting) -> Cost:
        """By default, the cells that `complexity` declares, or else a guess."""
        n, d, cells = setting.n, setting.d, setting.n**0.75
        if bounds := self.complexity(d):
            numbers = {k: float(v) for k, v in self.values(n, d).items() if isinstance(v, Real)}
            with suppress(InputError, KeyError):  # the verdicts will say what is wrong with it
                cells = float(
                    array_value(parse(bounds.cells), {**numbers, "n": float(n), "d": float(d)}, ())
                )
        return Cost(cells=int(np.clip(np.nan_to_num(cells), 1, n)), bytes=16.0 * n * (d + 2))

    def draws_directly(self, setting: Setting) -> bool:
        """Whether `partition` needs only what a direct source can give in this setting."""
        return False

    @property
    def follows_data(self) -> bool:
        """False if the cells are laid out without regard to the sample."""
        return True

    def values(self, n: int, d: int) -> dict[str, Any]:
        """The parameters, with every formula evaluated."""
        values = {}
        for key, value in self.parameters.items():
            try:
                values[key] = value(n, d) if isinstance(value, Quantity) else value
            except InputError as error:
                raise error.within(key) from None
        return values

    def fit(self, data: Source, rng: np.random.Generator) -> Estimate:
        """The density or classifier on this scheme's partition of `data`."""
        points: Any = data  # a direct source reaches only the schemes that ask for one
        # A user's rule gets a copy, so that one that changes its input harms nothing.
        guarded = ":" in self.name and isinstance(data, Points)
        cells = self.partition(points.copy() if guarded else points, rng)
        if not isinstance(cells, Partition | Tally):
            raise InputError(f"{self.name}.partition returned {cells!r:.60}, not a Partition.")
        partition, tally = (cells.partition, cells) if isinstance(cells, Tally) else (cells, None)
        if data.n_classes:
            return Classifier(tally or data.tally(partition), data.n)
        if self.outer == "open" or not partition.fills_space:
            return Density(tally or data.tally(partition), data.n, Box.everything(data.d))
        # A cut at the sample's minimum bounds nothing, so the points on it go to the next cell.
        tally = tally or Points(points.box.entered(points.x)).tally(partition)
        return Density(tally, data.n, tally.box or points.box)

    @staticmethod
    def adopt(entry: Any) -> "Scheme | None":
        """The scheme for a scikit-learn estimator."""
        if not hasattr(entry, "get_params"):
            return None
        from partcons.schemes.sklearn import Sklearn

        return Sklearn.of(entry)
