"""One case of a study, and the numbers that its replications give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from partcons.distributions.base import Distribution
from partcons.errors import InputError
from partcons.estimates import Estimate
from partcons.evaluation import Evaluation, evaluates_in_batches
from partcons.metrics.base import Metric
from partcons.schemes.base import Scheme, Setting
from partcons.seeds import stream
from partcons.sources.base import Source
from partcons.sources.direct import Direct
from partcons.sources.paths import draw_points, realise

# Raised whenever a change alters any simulated number, so that stored rows are not reused.
NUMERICS_VERSION = 2

MAX_N = 10**14  # NumPy's binomial generator is biased beyond this
_BATCH_CELLS = 1 << 15  # cells evaluated at once: enough to hide Python, few enough for the cache
_KEPT_LAWS = 128

Sampling = Literal["direct", "points"]


@dataclass(frozen=True)
class Case:
    """Everything that determines a row of results, except the number of the replication."""

    distribution: Distribution
    scheme: Scheme
    n: int
    sampling: Sampling
    metrics: tuple[Metric, ...]
    seed: int

    @property
    def setting(self) -> Setting:
        return setting_for(self.distribution, self.n)


# One object for equal laws, so that a worker builds their tables once.
_laws: dict[tuple[tuple[type, ...], str, int], Distribution] = {}


def law_at(distribution: Distribution, n: int) -> Distribution:
    """The law that `distribution` has at sample size n."""
    key = distribution.kinds, distribution.identity, n if distribution.uses_n else 0
    if (law := _laws.get(key)) is None:
        for old in list(_laws)[:-_KEPT_LAWS]:
            _laws.pop(old, None)
        law = _laws[key] = distribution.at(n)
    return law


def setting_for(distribution: Distribution, n: int) -> Setting:
    """The task that `distribution` poses at sample size n."""
    law = law_at(distribution, n)
    return Setting(n, law.dim, law.n_classes, law)


def check_setting(scheme: Scheme, setting: Setting) -> None:
    """Raise `Unsuitable` or `InputError` if the scheme cannot do this task."""
    scheme.values(setting.n, setting.d)
    scheme.check(setting)
    if setting.n < 2 and not setting.n_classes and scheme.outer == "data" and scheme.follows_data:
        raise InputError("one point spans no volume, so it gives no density. Use n >= 2.")


def best_sampling(
    distribution: Distribution, scheme: Scheme, n: int, metrics: Sequence[Metric]
) -> Sampling:
    """What `sampling: auto` chooses."""
    setting, exact = setting_for(distribution, n), law_at(distribution, n).has_exact_masses
    needs_sample = any(metric.needs_sample for metric in metrics)
    return "direct" if exact and not needs_sample and scheme.draws_directly(setting) else "points"


def fit_case(case: Case, replications: Sequence[int]) -> tuple[Estimate, Distribution]:
    """The estimate of one replication (or a direct batch of them), and the law it came from."""
    first = replications[0]
    law = realise(law_at(case.distribution, case.n), case.seed, first)
    task = (case.seed, case.distribution.identity, case.scheme.identity, case.n)
    source: Source
    if case.sampling == "direct":
        prefix = "\0".join(map(str, ("direct", *task)))
        source = Direct(law, case.n, [stream(prefix, r) for r in replications])
    else:
        source = draw_points(law, case.n, case.seed, first, afresh=case.distribution.uses_n)
    estimate = case.scheme.fit(source, stream("scheme", *task, first))
    estimate.sample = source if case.sampling == "points" else None
    return estimate, law


def batch_size(case: Case) -> int:
    """How many replications `simulate` works on at once. It has no effect on the numbers."""
    together = case.sampling == "direct" and all(metric.batched for metric in case.metrics)
    if not together or not evaluates_in_batches(law_at(case.distribution, case.n)):
        return 1
    return max(1, _BATCH_CELLS // case.scheme.cost(case.setting).cells)


def simulate(case: Case, replications: Sequence[int]) -> dict[str, Any]:
    """The columns `cells`, one for each metric, and `eval_error`, with an entry per replication.

    A replication's numbers do not depend on which others are computed with it.
    """
    size = batch_size(case)
    task = (case.seed, case.distribution.identity, case.scheme.identity, case.n)
    batches = []
    for start in range(0, len(replications), size):
        batch = replications[start : start + size]
        estimate, law = fit_case(case, batch)
        evaluation = Evaluation(estimate, law, (*task, batch[0]))
        # Counts drawn directly in fixed cells never pass through floating-point coordinates.
        rounded = case.sampling == "points" or case.scheme.follows_data
        columns = evaluation.columns(case.metrics, rounded)
        batches.append({key: np.broadcast_to(value, len(batch)) for key, value in columns.items()})
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}
