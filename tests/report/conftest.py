import numpy as np
import pytest

import partcons

SIZES = (100, 1000, 10_000, 100_000, 1_000_000)
NASTY = ("<b>50% & $k_n$", "=1+1", "_a|b", "[é] ő α ≤ 中 \\ -- ~^#{")


@pytest.fixture
def nasty():
    return NASTY


@pytest.fixture
def record(tmp_path):
    """Stores the curves {scheme: function of n}, with replications at 0.9 and 1.1 times each."""

    def store(curves, name="study", distributions=("law",), metric="l1", sizes=SIZES, **options):
        factors = options.pop("factors", (0.9, 1.1))
        rows = [
            (distribution, scheme, n, replication, curve(n) * factor)
            for distribution in distributions
            for scheme, curve in curves.items()
            for n in sizes
            for replication, factor in enumerate(factors)
        ]
        keys = ("distribution", "scheme", "n", "replication", metric)
        columns = dict(zip(keys, map(np.array, zip(*rows, strict=True)), strict=True))
        verdicts = options.pop("verdicts", [])
        options.setdefault("title", name)
        return partcons.record(name, verdicts, columns, out=tmp_path, **options)

    return store


@pytest.fixture
def verdict():
    def make(scheme, **fields):
        usual = {"distribution": "law", "claim": "ln-theorem-4", "conditions": "hold"}
        usual |= {"observed": "converges", "verdict": "supported", "reason": "Why.", "metric": "l1"}
        return partcons.Verdict(scheme=scheme, **usual | fields)

    return make


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """A real run on points, with a sweep, a baseline and both parts of the error."""
    spec = {
        "name": "study",
        "distribution": "norm",
        "scheme": [{"name": "kspacing", "k": [4, "sqrt(n)", "n/4"]}],
        "baseline": "kspacing, k = 4",
        "metrics": ["l1_estimation", "l1_approximation"],
        "n": [64, 256, 1024],
        "replications": 5,
    }
    return partcons.run(spec, out=tmp_path_factory.mktemp("results"), jobs=1)
