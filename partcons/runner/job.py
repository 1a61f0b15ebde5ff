"""The unit by which a run is planned and stored."""

from dataclasses import dataclass

from partcons.simulation import Case


@dataclass(frozen=True, eq=False)
class Job:
    """A case, with what planning knows about it."""

    case: Case
    key: str  # equal for two cases exactly when their rows are
    shown: tuple[str, ...]  # the metrics that the spec asks for
    foreign: bool  # whether it runs a user's code
    batch: int  # replications computed at once
    cells: int
    memory: float  # bytes
    effort: float  # a guess at the seconds that a replication takes

    @property
    def columns(self) -> list[str]:
        """The numbers of a row, in the order in which they are stored."""
        return ["cells", *(metric.column for metric in self.case.metrics), "eval_error"]

    def __str__(self) -> str:
        return f"{self.case.scheme.title} on {self.case.distribution.title} at n = {self.case.n:g}"
