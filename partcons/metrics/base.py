"""The contract of a metric."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from partcons.component import Component
from partcons.errors import Unsuitable

if TYPE_CHECKING:
    from partcons.evaluation import Evaluation
    from partcons.schemes.base import Scheme, Setting


class Metric(Component):
    """A number for one fitted estimate. A subclass needs only `measure`."""

    task: ClassVar[Literal["density", "classification", "both"]] = "both"
    needs_sample: ClassVar[bool] = False  # True forces point sampling
    batched: ClassVar[bool] = False  # True if `measure` can serve many replications at once

    @abstractmethod
    def measure(self, evaluation: "Evaluation") -> Any:
        """The value of the metric; NaN where it is undefined."""

    @property
    def column(self) -> str:
        """The name of its column in the results."""
        return self.title

    def check(self, setting: "Setting", scheme: "Scheme | None") -> None:
        """Raise `Unsuitable` if the metric means nothing here."""
        task = "classification" if setting.n_classes else "density"
        if self.task not in (task, "both"):
            subject = "densities" if self.task == "density" else "classifiers"
            raise Unsuitable(f"{self.column} applies to {subject} only.")
