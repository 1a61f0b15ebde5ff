"""Matching distributions with schemes, sizes and metrics."""

from collections.abc import Sequence

from partcons.errors import InputError, Location, Unsuitable, inside
from partcons.evaluation import default_metrics
from partcons.plugins import blame_plugins
from partcons.registry import BUILT_IN
from partcons.simulation import check_setting, law_at, setting_for
from partcons.spec.limits import MAX_CASES
from partcons.spec.study import Pair
from partcons.spec.sweeps import Entry

FIXED_COLUMNS = (
    *("distribution", "scheme", "n", "replication", "d", "cells"),
    *("sampling", "eval_error", "error"),
)


class Pairing:
    """The `pairs` that can run, and `notices` of those that cannot."""

    def __init__(
        self,
        distributions: Sequence[Entry],
        schemes: Sequence[Entry],
        metrics: Sequence[Entry],
        sizes: Sequence[int],
    ) -> None:
        cases = len(distributions) * len(schemes) * len(sizes)
        if cases > MAX_CASES:
            raise InputError(
                f"distributions × schemes × sizes make {cases:,} cases, and the limit is "
                f"{MAX_CASES:,}. Use fewer, or split the spec.",
                ("n",),
            )
        _check_columns(metrics, schemes)
        self.pairs: list[Pair] = []
        self.notices: list[str] = []
        self._used: set[Location] = set()
        self._obstacles: dict[Location, str] = {}
        for distribution in distributions:
            for scheme in schemes:
                if usable := self._sizes(distribution, scheme, sizes):
                    self._add(distribution, scheme, usable, metrics)
        for entries, cause in [
            (schemes, "this scheme can run on none of the distributions"),
            (distributions, "none of the schemes can run on this distribution"),
            (metrics, "this metric applies to nothing in the spec"),
        ]:
            for entry in entries:
                if entry.location not in self._used:
                    raise InputError(f"{cause}: {self._obstacles[entry.location]}", entry.location)

    def _sizes(self, distribution: Entry, scheme: Entry, sizes: Sequence[int]) -> tuple[int, ...]:
        """The sizes at which the pair can run."""
        max_n = scheme.component.max_n
        if max_n is not None and max_n < sizes[0]:
            message = f"this is below the smallest n, {sizes[0]}. Raise it, or remove the scheme."
            raise InputError(message, (*scheme.location, "max_n"))
        usable, obstacles = [], {}
        for n in (n for n in sizes if max_n is None or n <= max_n):
            with inside(*distribution.location), blame_plugins():
                setting = setting_for(distribution.component, n)
                law_at(distribution.component, n).check()
            try:
                with inside(*scheme.location), blame_plugins():
                    check_setting(scheme.component, setting)
                usable.append(n)
            except Unsuitable as error:
                obstacles[n] = error.message
        if obstacles:
            cause = obstacles[min(obstacles)]
            self._obstacles |= {distribution.location: cause, scheme.location: cause}
            where = f" at n = {', '.join(map(str, obstacles))}" if usable else ""
            pair = f"'{scheme.component.title}' on '{distribution.component.title}'"
            self.notices.append(f"Skipped {pair}{where}: {cause}")
        return tuple(usable)

    def _add(
        self, distribution: Entry, scheme: Entry, sizes: tuple[int, ...], metrics: Sequence[Entry]
    ) -> None:
        setting = setting_for(distribution.component, sizes[0])
        columns = {metric.column: metric for metric in default_metrics(setting.n_classes)}
        for metric in metrics:
            try:
                with inside(*metric.location), blame_plugins():
                    metric.component.check(setting, scheme.component)
            except Unsuitable as error:
                self._obstacles[metric.location] = f"{error.message} Remove it."
            else:
                columns.setdefault(metric.component.column, metric.component)
                self._used.add(metric.location)
        self._used |= {distribution.location, scheme.location}
        self.pairs.append(
            Pair(distribution.component, scheme.component, sizes, tuple(columns.values()))
        )


def _check_columns(metrics: Sequence[Entry], schemes: Sequence[Entry]) -> None:
    """Refuse a metric whose column would stand for something else in the results."""
    taken = {*FIXED_COLUMNS, *BUILT_IN["metric"]}
    taken.update(key for scheme in schemes for key in scheme.component.parameters)
    for metric, location, *_ in metrics:
        if metric.column in taken and metric.column != metric.name:
            message = (
                f"the results have a column '{metric.column}'. Give the metric another `label`."
            )
            raise InputError(message, location)
        taken.add(metric.column)
