import json

import numpy as np
import pytest
from scipy import stats

from partcons.errors import InputError
from partcons.schemes.gessaman import Gessaman
from partcons.schemes.kspacing import KSpacing
from partcons.spec import read_spec

CLEAN = """\
distribution: {name: marron_wand, number: 10}
scheme:
  - {name: kspacing, k: n^(2/3), label: é}
n: [10000, 1000000]
replications: 200
"""


def labels(spec, kind):
    return list(dict.fromkeys(getattr(pair, kind).title for pair in spec.pairs))


def test_defaults(read):
    spec = read()
    assert (spec.name, spec.title, spec.seed, spec.replications) == ("study", "study", 0, 100)
    assert (spec.sampling, spec.precision, spec.baseline, spec.notices) == ("auto", None, None, ())
    assert [metric.column for metric in spec.pairs[0].metrics] == ["l1"]


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("[10000, 1000000]", "[10^6, 10_000, 1e6, '1e4']"),
        CLEAN.replace("[10000, 1000000]", "{from: 1.0E+6, to: 10**4, points: 2}"),
        CLEAN.replace("kspacing", "K-Spacing").replace("marron_wand", "Marron–Wand"),
        CLEAN.replace("name", "Name").replace("replications: 200", "REPLICATIONS: 2e2"),
        CLEAN.replace("{name: kspacing,", "{<<: {name: kspacing, k: 3},"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"%YAML 1.1\n---\n{CLEAN}...\n",
    ],
    ids=range(8),
)
def test_specs_as_people_type_them(read, typed):
    assert read(typed).resolved() == read(CLEAN).resolved()


@pytest.mark.parametrize(
    ("typed", "sizes"),
    [
        ("1e14", [10**14]),
        ("[99999999999999]", [10**14 - 1]),
        ("[100,200,500]", [100, 200, 500]),
        ("{from: 1e2, to: 1e14, points: 13}", [10**i for i in range(2, 15)]),
        ("{from: 2, to: 2^40, points: 40}", [2**i for i in range(1, 41)]),
        ("{from: 10, to: 1000}", [10, 32, 100, 316, 1000]),
        ("{from: 2, to: 5, points: 50}", [2, 3, 4, 5]),
    ],
)
def test_sizes_are_exact_sorted_and_distinct(read, typed, sizes):
    assert list(read(n=typed).pairs[0].sizes) == sizes


@pytest.mark.parametrize("typed", ["1%", "1 %", "0.01", "1/100"])
def test_precision(read, typed):
    assert read(precision=typed).precision == 0.01


def test_names_and_labels_stay_as_typed(read):
    spec = read(name="007", title="2024-13-45", scheme="{name: kspacing, label: 1e3}")
    assert (spec.name, spec.title, labels(spec, "scheme")) == ("007", "2024-13-45", ["1e3"])


def test_sweeps_multiply(read):
    spec = read(scheme="{name: kspacing, k: [2, sqrt(n)], outer: [data, Open], label: mine}")
    assert labels(spec, "scheme") == [
        f"mine, k = {k}, outer = {outer}" for k in (2, "sqrt(n)") for outer in ("data", "open")
    ]
    assert [(p.scheme.k(100, 1), p.scheme.outer) for p in spec.pairs][1:3] == [
        (2, "open"),
        (10, "data"),
    ]
    assert spec.sweeps["mine, k = 2, outer = open"] == {
        "group": "mine",
        "parameters": ["k", "outer"],
    }


def test_a_list_parameter_is_swept_by_a_list_of_lists(read):
    entry = "{{name: mixture, label: m, weights: {}, components: [norm, uniform]}}"
    assert labels(read(distribution=entry.format("[0.5, 0.5]")), "distribution") == ["m"]
    swept = read(distribution=entry.format("[[0.5, 0.5], [1/4, 3/4]]"))
    assert [pair.distribution.weights for pair in swept.pairs] == [(0.5, 0.5), (0.25, 0.75)]


def test_a_list_that_holds_a_word_is_a_sweep(read):
    spec = read(scheme="{name: grid, bins: 4, range: [data, [-4, 4]]}")
    assert [pair.scheme.range for pair in spec.pairs] == ["data", (-4, 4)]


def test_sweeps_inside_nested_components(read):
    parts = "[norm, {name: norm, loc: [1, 2]}]"
    spec = read(distribution=f"{{name: mixture, components: {parts}}}")
    assert labels(spec, "distribution") == [f"mixture, components[1].loc = {i}" for i in (1, 2)]
    assert [pair.distribution.components[1].loc(1, 1) for pair in spec.pairs] == [1, 2]


def test_an_estimator_and_its_own_keys_are_swept(read):
    trees = ["DecisionTreeClassifier", "ExtraTreeClassifier"]
    scheme = f"{{name: sklearn, estimator: {trees}, max_depth: [2, null]}}"
    spec = read(distribution="ripley", scheme=scheme)
    models = [pair.scheme.model(100, 2) for pair in spec.pairs]
    assert [(type(model).__name__, model.max_depth) for model in models] == [
        (tree, depth) for tree in trees for depth in (2, None)
    ]


def test_pairs_that_cannot_work_are_skipped(read):
    spec = read(
        distribution="{name: product, component: norm, d: [1, 2]}",
        scheme="[kspacing, {name: gessaman, max_n: 500}]",
    )
    assert [(p.distribution.dim, p.scheme.name, p.sizes) for p in spec.pairs] == [
        (1, "kspacing", (100, 1000)),
        (1, "gessaman", (100,)),
        (2, "gessaman", (100,)),
    ]
    (notice,) = spec.notices
    assert "kspacing needs d = 1" in notice


def test_metrics_go_to_the_pairs_that_they_suit(read):
    spec = read(
        distribution="[norm, {name: posterior, d: 1, eta: x1}]",
        metrics="[Hellinger, l1, deviation]",
    )
    density, classifier = ([metric.column for metric in pair.metrics] for pair in spec.pairs)
    assert density == ["l1", "hellinger", "deviation"]
    assert classifier[0] == "risk"
    assert classifier[4:] == ["deviation"]


@pytest.mark.parametrize("typed", ["gessaman, k = 5", "Gessaman,k=5", "gessaman"])
def test_a_baseline_implies_points(read, typed):
    spec = read(scheme="[kspacing, {name: gessaman, k: 5}]", baseline=typed)
    assert (spec.baseline, spec.sampling) == ("gessaman, k = 5", "points")


def test_the_resolved_spec_is_the_same_study(read):
    spec = read(
        distribution="[{name: mixture, components: [{name: t, df: [2, 3]}, norm]}]",
        scheme="[{name: grid, width: [1, 1/n], expect: stalls, max_n: 100}, kspacing]",
        metrics="hellinger",
        baseline="kspacing",
        precision="2%",
    )
    again = read(json.dumps(spec.resolved()))
    assert len(spec.pairs) == 6
    assert again.pairs == spec.pairs
    assert again.resolved() == spec.resolved()


def test_python_objects_stand_for_their_yaml(read):
    spec = read_spec(
        {
            "distribution": (stats.t(3), {"name": "norm", "loc": np.array([0.5, 1])}),
            "scheme": [KSpacing(k=np.int32(7)), {"name": Gessaman, "k": range(2, 4)}],
            "n": np.logspace(2, 3, 2),
            "seed": np.uint8(3),
        },
        replications=5,
    )
    typed = read(
        distribution="[{name: t, df: 3}, {name: norm, loc: [0.5, 1]}]",
        scheme="[{name: kspacing, k: 7}, {name: gessaman, k: [2, 3]}]",
        seed=3,
        replications=5,
    )
    assert spec.resolved() == typed.resolved()


def test_later_errors_can_be_given_the_line_of_a_scheme(read):
    spec = read(scheme="\n  - kspacing\n  - gessaman")
    assert str(spec.locate(InputError("too big."), spec.pairs[1])).endswith(
        "study.yaml:4: scheme: too big."
    )
