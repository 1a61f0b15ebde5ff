"""The worked example of a plug-in."""

from pathlib import Path

import partcons
from partcons.spec import read_spec
from partcons.testing import check_scheme

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "experiments" / "mondrian.py"


def test_it_keeps_the_contract_and_its_declared_bound():
    check_scheme(f"{SOURCE}:Mondrian")
    x, y = partcons.sample("ripley", 2000)
    estimate = partcons.fit({"name": f"{SOURCE}:Mondrian", "min_leaf": 20}, x, y)
    sizes = estimate.counts.sum(axis=1)
    assert 20 <= sizes.min() <= sizes.max() < 40


def test_its_study_pairs_every_scheme_with_every_dimension():
    spec = read_spec(ROOT / "configs" / "mondrian.yaml")
    assert {pair.distribution.dim for pair in spec.pairs} == {1, 2, 5}
    assert not spec.notices


def test_the_manual_shows_the_file_as_it_is():
    code = SOURCE.read_text("utf-8").split("\n\n", 1)[1]
    assert code in (ROOT / "docs" / "extending.md").read_text("utf-8")
