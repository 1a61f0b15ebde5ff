"""Real runs: a broken estimator is caught, and a sound one that looks bad is not blamed."""

from dataclasses import replace

import numpy as np
import pytest

import partcons
from partcons import registry
from partcons.evaluation import default_metrics
from partcons.schemes.grid import Grid
from partcons.schemes.kspacing import KSpacing
from partcons.simulation import Case, simulate
from partcons.theory.judge import judge

P = {"name": "posterior", "d": 1, "eta": "x1"}


class ForgetsOneOverN(KSpacing):
    def fit(self, data, rng):
        estimate = super().fit(data, rng)
        estimate.weights = estimate.weights * data.n
        return estimate


class HalvesTheCounts(KSpacing):
    def partition(self, data, rng):
        tally = super().partition(data, rng)
        return replace(tally, counts=tally.counts // 2)


class MinorityVote(KSpacing):
    def fit(self, data, rng):
        estimate = super().fit(data, rng)
        estimate.labels = estimate.counts.argmin(axis=-1)
        return estimate


def outcomes(tmp_path, distribution, scheme):
    spec = {"name": "trial", "distribution": distribution, "scheme": scheme, "replications": 5}
    spec["n"] = {"from": 1e2, "to": 1e5, "points": 7}
    verdicts = partcons.run(spec, out=tmp_path, jobs=1).verdicts
    return dict(zip(verdicts.claim, verdicts.verdict, strict=True))


@pytest.mark.parametrize(
    ("distribution", "scheme"),
    [("norm", ForgetsOneOverN()), ("norm", HalvesTheCounts()), (P, MinorityVote())],
)
def test_a_sabotaged_plug_in_is_contradicted(tmp_path, distribution, scheme):
    assert set(outcomes(tmp_path, distribution, scheme).values()) == {"contradicted"}


def test_a_sabotaged_built_in_breaks_the_bound_too(monkeypatch):
    build = partcons.Classifier.__init__

    def minority(self, tally, n):
        build(self, tally, n, tally.counts.argmin(axis=-1))

    monkeypatch.setattr(partcons.Classifier, "__init__", minority)
    # Simulated here, since a worker process would not see the patch.
    law, sizes = registry.build("distribution", P), [10**j for j in range(2, 7)]
    parts = [
        simulate(Case(law, Grid(), n, "direct", default_metrics(2), 0), range(5)) for n in sizes
    ]
    rows = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    found = {v.claim: v.verdict for v in judge(law, Grid(), rows | {"n": np.repeat(sizes, 5)})}
    assert found.pop("scott-theorem-1") != "contradicted"  # the cells are not at fault
    assert set(found.values()) == {"contradicted"}
    assert "scott-bound-1" in found


def test_the_sound_estimator_is_supported(tmp_path):
    assert set(outcomes(tmp_path, "norm", KSpacing()).values()) == {"supported"}


COMB = {
    "name": "mixture",
    "weights": [0.01] * 100,
    "components": [{"name": "uniform", "loc": i / 100, "scale": 0.002} for i in range(100)],
}


@pytest.mark.parametrize("distribution", [COMB, P | {"eta": "1/2 + sin(1000*x1)/2"}])
def test_structure_finer_than_the_cells_is_no_contradiction(tmp_path, distribution):
    found = outcomes(tmp_path, distribution, Grid())
    assert "contradicted" not in found.values()
    assert found.get("ln-theorem-1", found.get("ln-theorem-2")) == "unclear"
