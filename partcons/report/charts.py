"""What a figure shows, as plain data. Equal charts give equal pictures."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from partcons.arrays import Floats

Stroke = Literal["mean", "dot", "link", "fit", "reference", "path", "worst", "interval", "spread"]


@dataclass(frozen=True)
class Curve:
    """Points to draw. An `interval` or a `spread` has two rows in `y`: its lower and upper ends."""

    stroke: Stroke
    x: Floats
    y: Floats
    style: int | None = None  # the scheme's colour and marker; None for grey


class Key(NamedTuple):
    """A line of a legend: text, after a sample of a stroke if it has one."""

    text: str
    stroke: Stroke | None = None
    style: int | None = None


@dataclass(frozen=True)
class Plot:
    """Curves against one vertical scale. `height` is relative to a full plot."""

    label: str
    curves: list[Curve]
    height: float = 1.0


@dataclass(frozen=True)
class Panel:
    """Plots stacked over one horizontal scale, with notes beneath."""

    title: str
    plots: list[Plot]
    notes: list[Key] = field(default_factory=list)


@dataclass(frozen=True)
class Sketch:
    """An estimate as shapes: (points, 2) arrays in which a row of NaN ends each piece."""

    # The columns of each array, which is stored flat.
    ARRAYS: ClassVar[dict[str, tuple[int, ...]]] = {
        "window": (2,),
        "polygons": (2,),
        "values": (),
        "walls": (2,),
        "truth": (2,),
        "dots": (3,),
    }

    n: int
    d: int
    cells: float
    classes: int  # 0 for a density
    window: Floats  # the lower left and upper right corners of the picture
    polygons: Floats
    values: Floats  # for each polygon, its class, or its height as a share of the darkest shade
    walls: Floats
    truth: Floats
    dots: Floats  # (x1, x2, class) for each point of a small sample

    def row(self) -> dict[str, Any]:
        """The fields as they are stored."""
        return vars(self) | {name: getattr(self, name).ravel() for name in self.ARRAYS}

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Sketch":
        arrays = {key: np.reshape(row[key], (-1, *shape)) for key, shape in cls.ARRAYS.items()}
        return cls(row["n"], row["d"], row["cells"], row["classes"], **arrays)


class Strip(NamedTuple):
    """The estimates of one distribution and scheme at growing n."""

    title: str
    sketches: list[Sketch]


@dataclass(frozen=True)
class Chart:
    """One figure, of panels or of strips. `name` is the stem of its files."""

    name: str
    caption: str
    x_label: str = "sample size n"  # empty if the positions only tell the schemes apart
    panels: list[Panel] = field(default_factory=list)
    legend: list[list[Key]] = field(default_factory=list)  # the schemes, and then the strokes
    strips: list[Strip] = field(default_factory=list)
