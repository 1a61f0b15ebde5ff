from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from partcons.catalogue import catalogue
from partcons.registry import BUILT_IN
from partcons.spec.schema import json_schema
from partcons.spec.starter import starter

ROOT = Path(__file__).parents[2]
PLAIN = {"distribution": "norm", "scheme": "kspacing", "n": 100}


@pytest.fixture(scope="module")
def validator():
    return Draft202012Validator(json_schema())


def test_the_shipped_specs_fit_the_schema(validator):
    texts = [path.read_text(encoding="utf-8") for path in (ROOT / "configs").glob("*.yaml")]
    assert texts
    for text in [starter(), *texts]:
        validator.validate(YAML(typ="safe").load(text))


@pytest.mark.parametrize(
    ("keys", "valid"),
    [
        ({"scheme": {"name": "grid", "bins": [4, "sqrt(n)", "aic"], "range": [0, 1]}}, True),
        ({"scheme": {"name": "rule.py:Rule", "anything": 1}}, True),
        ({"distribution": {"name": "mixture", "components": [{"name": "t", "df": [1, 2]}]}}, True),
        ({"n": {"from": 1e2, "to": "10^6", "points": 5}, "precision": "1%"}, True),
        ({"replication": 5}, False),
        ({"scheme": "kspasing"}, False),
        ({"scheme": {"name": "kspacing", "kk": 2}}, False),
        ({"scheme": {"name": "tree", "split": ["median", "gin"]}}, False),
        ({"scheme": {"name": "kspacing", "expect": ["stalls"]}}, False),
        ({"distribution": {"name": "mixture", "components": [{"name": "t", "dof": 1}]}}, False),
        ({"distribution": {"name": "marron_wand"}}, False),
        ({"n": {"from": 1, "upto": 5}}, False),
    ],
)
def test_the_schema_takes_sweeps_and_refuses_typos(validator, keys, valid):
    assert validator.is_valid(PLAIN | keys) == valid


def test_the_starter_is_a_spec_with_its_options_switched_on_too(read):
    assert len(read(starter()).pairs) == 8
    head, mark, options = starter().partition("# metrics")
    spec = read(head + f"\n{mark}{options}".replace("\n# ", "\n"))
    assert (spec.baseline, spec.precision) == ("histogram", 0.01)


def test_the_catalogue_and_the_reference_cover_every_built_in():
    text, page = catalogue(), (ROOT / "docs/spec.md").read_text(encoding="utf-8")
    rows = {line.split()[0]: line.split()[1:] for line in text.splitlines() if line[2:3].strip()}
    for name in (name for names in BUILT_IN.values() for name in names):
        assert rows[name], f"{name} has no docstring"
        assert f"`{name}`" in page
    assert "k=sqrt(n)" in text
    assert "gennorm" in text
