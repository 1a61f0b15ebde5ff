"""Regular grids: the histograms of Scott's notes."""

from functools import lru_cache
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np
from pydantic import PlainValidator, model_validator

from partcons.component import spelled
from partcons.errors import InputError, Unsuitable, suggest
from partcons.parameters import Count, Formula, Number, Quantity
from partcons.partitions.base import Box
from partcons.partitions.lattice import Lattice, Ruler
from partcons.schemes.base import Complexity, Cost, Scheme, Setting
from partcons.sources.base import Tally
from partcons.sources.points import Points

Rule = Literal["aic", "bic", "birge_rozenholc", "cv", "scott", "fd"]
MAX_CELLS = 2**62
_OUT_OF_RANGE = (
    "lies outside the grid's default range [0, 1]. Give `range` (such as [-4, 4], or `data`), "
    "or `width` for cells over all space."
)


def _bins(value: Any) -> Count | Rule | None:
    word = spelled(value, get_args(Rule))
    if word is None or (isinstance(word, str) and word in get_args(Rule)):
        return word  # type: ignore[return-value]
    if isinstance(word, str) and len(word) > 1 and word.replace("_", "").isalpha():
        raise InputError(f"unknown rule '{word}'. {suggest(word, get_args(Rule))}")
    return Count(value)


def _range(value: Any) -> Any:
    if value is None or spelled(value, ["data"]) == "data":
        return value and "data"
    ends = np.array(value, dtype=object)
    if ends.shape[-1:] != (2,) or ends.ndim > 2:
        raise InputError(
            f"expected [low, high], one such pair per axis, or data, not {value!r:.60}."
        )
    pairs = [tuple(Quantity(Formula(end))(1, 1) for end in pair) for pair in ends.reshape(-1, 2)]
    if any(lo >= hi for lo, hi in pairs):
        raise InputError(f"the low end must come first and be smaller, unlike {value!r:.60}.")
    return pairs[0] if ends.ndim == 1 else tuple(pairs)


Span = tuple[Number, Number]
Range = Span | tuple[Span, ...] | Literal["data"] | None


class Grid(Scheme):
    """Cubes: `bins` to an axis over `range`, or of side `width` from 0 over all space."""

    name = "grid"

    bins: Annotated[
        Count | Rule | None, PlainValidator(_bins, json_schema_input_type=Count | Rule | None)
    ] = None
    range: Annotated[Range, PlainValidator(_range, json_schema_input_type=Range)] = None
    width: Quantity | None = None

    @model_validator(mode="before")
    @classmethod
    def _default_bins(cls, values: Any) -> Any:
        if isinstance(values, dict) and not {"bins", "width"} & {str(k).lower() for k in values}:
            return {**values, "bins": "n^(1/(d+2))"}
        return values

    @model_validator(mode="after")
    def _check_choice(self) -> Self:
        if (self.width is None) == (self.bins is None) or (self.width and self.range):
            raise InputError("give either `bins` (with `range`) or `width`.", ("width",))
        if isinstance(self.bins, str) and self.range not in (None, "data"):
            raise InputError(f"{self.bins} works on the data's range. Remove `range`.", ("range",))
        return self

    @property
    def follows_data(self) -> bool:
        return isinstance(self.bins, str) or self.range == "data"

    def check(self, setting: Setting) -> None:
        n, d, law = setting.n, setting.d, setting.distribution
        if isinstance(self.bins, str) and d > 1:
            raise Unsuitable(f"bins: {self.bins} needs d = 1, not d = {d}. Give a formula.")
        if np.ndim(self.range) == 2 and len(self.range or ()) != d:  # type: ignore[arg-type]
            raise Unsuitable(f"`range` does not have one pair for each of the {d} axes.")
        if self.width is not None and not self.width(n, d) > 1e-300:
            raise InputError(
                f"'{self.width}' must be above 1e-300, and is not at n = {n}.", ("width",)
            )
        if isinstance(self.bins, Count):
            _check_cells(self.bins(n, d), d)
            if self.range is None and law is not None and law.mass_outside(Box.unit(d)) > 1e-14:
                raise InputError(f"part of {law.title} {_OUT_OF_RANGE}")

    def partition(self, data: Points, rng: np.random.Generator) -> Lattice | Tally:
        n, d, reach = data.n, data.d, bool(data.n_classes)
        if self.width is not None:
            ruler = Ruler.spanning(Box(np.zeros(d), np.full(d, self.width(n, d))), 1)
            return _occupied(ruler, Box.everything(d), None, reach, data)
        box = self._box(data)
        if isinstance(self.bins, Count):
            bins = self.bins(n, d)
        else:
            from partcons.schemes.bin_rules import choose_bins

            bins = choose_bins(str(self.bins), data.x[:, 0])
            _check_cells(bins, d)
        if not _dense(bins, n, d):
            return _occupied(Ruler.spanning(box, bins), box, bins, reach, data)
        make = _lattice.__wrapped__ if self.follows_data else _lattice
        return make(tuple(box.lo), tuple(box.hi), bins, reach)

    def _box(self, data: Points) -> Box:
        if self.follows_data:
            box = data.box
            if not data.n_classes:
                return box.with_volume(data.n)
            return Box(box.lo, np.where(box.hi > box.lo, box.hi, box.lo + 1 + np.abs(box.lo)))
        if self.range is not None:
            return Box(*np.broadcast_to(np.array(self.range, dtype=float), (data.d, 2)).T)
        if isinstance(data, Points) and (data.x.min() < 0 or data.x.max() > 1):
            raise InputError(f"part of the data {_OUT_OF_RANGE}")
        return Box.unit(data.d)

    def complexity(self, d: int) -> Complexity | None:
        if not isinstance(self.bins, Count):
            return None
        # A data-driven range leaves at most n·bins positions for each of two ends on an axis.
        growth = "d*log(n*bins)" if self.follows_data else "1"
        return Complexity("bins^d", growth, sharp_cells=True)

    def cost(self, setting: Setting) -> Cost:
        n, d = setting.n, setting.d
        if self.width is not None:
            law = setting.distribution
            side = np.max(law.core.hi - law.core.lo) if law else 1.0
            cubes = (2 * float(side) / self.width(n, d) + 2) ** min(d, 1 + 50 / np.log(n + 1))
            return Cost(int(min(cubes, n)), bytes=24.0 * n * (d + 1))
        if isinstance(self.bins, Count):
            bins = self.bins(n, d)
            return Cost(bins**d if _dense(bins, n, d) else n, bytes=32.0 * n)
        return Cost(min(n, int(10 * n ** (1 / 3))), bytes=48.0 * n)

    def draws_directly(self, setting: Setting) -> bool:
        if not isinstance(self.bins, Count) or self.follows_data:
            return False
        return _dense(self.bins(setting.n, setting.d), setting.n, setting.d)


def _check_cells(bins: int, d: int) -> None:
    if bins**d > MAX_CELLS:
        raise InputError(
            f"{bins:.6g} bins on each of {d} axes make more than 4e18 cells, too many to number. "
            "Use fewer bins, or `width`.",
            ("bins",),
        )


def _dense(bins: int, n: int, d: int) -> bool:
    """Whether to store every cube. Beyond this, nearly all of them are empty."""
    return bins**d <= max(2**20 // d, 4 * n)


@lru_cache(maxsize=2)
def _lattice(lo: tuple[float, ...], hi: tuple[float, ...], bins: int, reach: bool) -> Lattice:
    """Kept from one replication to the next, and the true masses of its cells with it."""
    box = Box(np.array(lo), np.array(hi))
    return Lattice(Ruler.spanning(box, bins), box, bins, reach)


def _occupied(ruler: Ruler, box: Box, bins: int | None, reach: bool, data: Points) -> Tally:
    lattice, cell = Lattice.occupied(ruler, box, bins, reach, data.x)
    return Tally(lattice, data.counts(cell, len(lattice)))
