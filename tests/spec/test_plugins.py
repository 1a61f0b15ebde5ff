import subprocess
import sys
from functools import cached_property

import cloudpickle
import numpy as np
import pytest

from partcons import Count, InputError, Intervals, Scheme
from partcons.plugins import source_digest
from partcons.registry import build
from partcons.spec import read_spec

RULE = """\
from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

import numpy as np
import partcons
from pydantic import Field


class Side(Enum):
    LEFT = "left"
    RIGHT = "right"


@dataclass
class Cut:
    at: float = 0.25


class Rule(partcons.Scheme):
    name = "kspacing"

    k: partcons.Count = "sqrt(n)"
    depth: int = Field(2, gt=0)
    shifts: list[float] = [0.0]
    side: Side = Side.LEFT

    def partition(self, data, rng):
        return partcons.Intervals(np.array([Cut().at]))
"""


@pytest.fixture
def load(tmp_path):
    def load(text=RULE, folder="", name="Rule", kind="scheme"):
        path = tmp_path / folder / "rule.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return build(kind, f"{path}:{name}")

    return load


def test_a_plugin_beside_the_spec_is_validated_and_swept(read, load):
    load()
    spec = read(scheme="{name: rule.py:Rule, depth: [1, 2], shifts: [1, 2], side: right}")
    assert [(pair.scheme.depth, pair.scheme.shifts) for pair in spec.pairs] == [
        (1, [1, 2]),
        (2, [1, 2]),
    ]
    assert spec.pairs[0].scheme.title == "Rule, shifts = [1, 2], side = right, depth = 1"
    assert read_spec(spec.resolved()).pairs == spec.pairs
    with pytest.raises(InputError, match=r"yaml:2: scheme.depth: .*greater than 0"):
        read(scheme="{name: rule.py:Rule, depth: 0}")


def test_extra_keys_are_swept_and_count_towards_identity(read, load):
    load(RULE + "    model_config = {'extra': 'allow'}\n")
    first, second = (pair.scheme for pair in read(scheme="{name: rule.py:Rule, a: [1, 2]}").pairs)
    assert (first.title, second.a) == ("Rule, a = 1", 2)
    assert first.identity != second.identity


def test_a_plugin_cannot_pass_for_a_built_in(load):
    heir = "from partcons.schemes.kspacing import KSpacing\nclass Rule(KSpacing): pass"
    assert load().name == load(heir).name == "rule.py:Rule"
    assert source_digest(build("scheme", "kspacing")) == ""


def test_identity_and_digest_ignore_the_folder(load):
    here, there = load(), load(folder="elsewhere")
    assert (here.identity, source_digest(here)) == (there.identity, source_digest(there))


def test_a_file_runs_once_until_it_is_edited(load, capsys):
    noisy = RULE + "print('ran')\n"
    first, again, edited = load(noisy), load(noisy), load(noisy.replace("0.25", "0.75"))
    assert capsys.readouterr().out == "ran\nran\n"
    assert source_digest(first) == source_digest(again) != source_digest(edited)
    assert first.identity == edited.identity
    assert first != edited


def test_files_beside_a_plugin_are_imported_and_digested(load, tmp_path):
    digests = set()
    for value in (3, 4):
        (tmp_path / "constants.py").write_text(f"DEPTH = {value}")
        rule = load(
            RULE.replace("Field(2", "Field(DEPTH").replace(
                "import partcons", "import partcons\nfrom constants import DEPTH"
            )
        )
        assert rule.depth == value
        digests.add(source_digest(rule))
    assert len(digests) == 2


def test_the_digest_covers_nested_parts(load):
    heir = "from partcons.distributions.elementary import Normal\nclass Law(Normal): pass\n"
    laws = [load(heir + end, name="Law", kind="distribution") for end in ("", "X = 1")]
    mixtures = [build("distribution", {"name": "mixture", "components": [law]}) for law in laws]
    assert source_digest(mixtures[0]) != source_digest(mixtures[1])


def script_rule(cut, table):
    def place():
        return cut + table[0]

    class Rule(Scheme):
        k: Count = "2"

        @cached_property
        def cuts(self):
            return np.array([place()])

        def partition(self, data, rng):
            return Intervals(self.cuts)

    return Rule()


def test_a_class_in_a_script_is_known_by_what_its_code_reaches():
    digest = source_digest(script_rule(0.5, np.zeros(5000)))
    assert digest == source_digest(script_rule(0.5, np.zeros(5000)))
    assert digest != source_digest(script_rule(0.6, np.zeros(5000)))
    assert digest != source_digest(script_rule(0.5, np.eye(1, 5000, 2500)[0]))


def test_only_the_notebook_variables_that_a_class_reads_count():
    def digest(**variables):
        notebook = {"__name__": "__main__", "Scheme": Scheme, **variables}
        exec(
            "class Rule(Scheme):\n def partition(self, data, rng): return data.x + shift", notebook
        )
        return source_digest(notebook["Rule"]())

    assert digest(shift=1, x=1) == digest(shift=1, x=2) != digest(shift=2, x=1)


def test_a_class_in_a_module(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    digests = set()
    for text in (RULE, RULE + "# a comment", RULE.replace("0.25", "0.125")):
        (tmp_path / "my_rules.py").write_text(text)
        rule = build("scheme", "my_rules:Rule")
        assert rule.name == "my_rules:Rule"
        digests.add(source_digest(rule))
        del sys.modules["my_rules"]
    assert len(digests) == 2


def test_plugins_reach_a_worker_that_has_no_copy(load, tmp_path):
    rules = [load(RULE + "print('ran')\n"), script_rule(0.5, [0])]
    digests = [source_digest(rule) for rule in rules]
    (tmp_path / "rule.py").unlink()
    worker = (
        "import pickle, sys; from partcons.plugins import source_digest\n"
        "data = sys.stdin.buffer.read()\n"
        "for rule in pickle.loads(data) and pickle.loads(data):\n"
        "    print(rule.identity, rule.partition(None, None).hi[0, 0])\n"
        "print(source_digest(pickle.loads(data)[0]))"
    )
    done = subprocess.run(
        [sys.executable, "-c", worker], input=cloudpickle.dumps(rules), capture_output=True
    )
    assert done.stdout.decode().splitlines() == [
        "ran",
        f"{rules[0].identity} 0.25",
        f"{rules[1].identity} 0.5",
        digests[0],
    ], done.stderr.decode()


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (RULE, "absent.py:Rule", "cannot read the plug-in .*absent.py: No such file"),
        (RULE, "rule:Rule", "cannot import 'rule'.* rule.py:"),
        (RULE, "rule.py", r"rule.py:\w+"),
        (RULE, "rule.py:rule", "Did you mean 'Rule'"),
        (RULE, "rule.py:Cut", "not a Scheme"),
        ("x = 1\ndef f(:\n", "rule.py:Rule", "rule.py:2 has a syntax error"),
        ("\nimport absent\n", "rule.py:Rule", "rule.py:2 raised ModuleNotFoundError"),
        ("raise SystemExit", "rule.py:Rule", "rule.py:1 raised SystemExit"),
        (RULE.replace("def partition", "def cells"), "rule.py:Rule", "Define `partition`"),
        (RULE.replace("depth: int", "depth: Int"), "rule.py:Rule", "'Int' is not defined"),
        (RULE + "    def check(self, s): 1/0\n", "rule.py:Rule", "rule.py:31 raised ZeroDivision"),
    ],
    ids=range(11),
)
def test_faults_in_a_plugin_are_explained(read, tmp_path, text, name, cause):
    (tmp_path / "rule.py").write_text(text)
    with pytest.raises(InputError, match=f"yaml:2: scheme.*{cause}"):
        read(scheme=name)


def test_a_package_beside_a_plugin_is_imported_and_counts_as_its_source(
    load, tmp_path, monkeypatch
):
    monkeypatch.setattr(sys, "path", sys.path[:])
    (package := tmp_path / "own_helpers").mkdir()
    (package / "__init__.py").touch()
    (package / "sizes.py").write_text("K = 5")
    scheme = load(RULE + "from own_helpers.sizes import K\n")
    before = source_digest(scheme)
    assert source_digest(scheme) == before
    (package / "sizes.py").write_text("K = 20")
    assert source_digest(scheme) != before


def test_a_resolved_spec_names_plugins_from_its_own_folder(read, load, tmp_path):
    load()
    resolved = read(scheme="rule.py:Rule").resolved(tmp_path / "results" / "study")
    assert resolved["scheme"][0]["name"] == "../../rule.py:Rule"
