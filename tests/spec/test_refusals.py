import re

import pytest

from partcons.errors import InputError
from partcons.spec import limits, read_spec

TEN = list(range(1, 11))
LAUGHS = "[&a0 [1], " + ", ".join(f"&a{i + 1} [{f'*a{i}, ' * 9}]" for i in range(9)) + "]"


# The file is `distribution`, `scheme` and `n` on lines 1 to 3, then any other key.
@pytest.mark.parametrize(
    ("key", "value", "line", "cause"),
    [
        ("replication", "5", 4, "Did you mean 'replications'"),
        ("scheme", "kspasing", 2, "Did you mean 'kspacing'"),
        ("scheme", "\n  - name: kspacing\n    Lable: x", 4, "Did you mean 'label'"),
        ("scheme", "{nmae: kspacing}", 2, "Did you mean 'name'"),
        ("scheme", "{kspacing: {k: 3}}", 2, "{name: kspacing, …}"),
        ("scheme", "{name: kspacing, k: 1, k: 2}", 2, "duplicate key 'k'"),
        ("N", "5", 4, "given twice"),
        ("scheme", "\n\t- kspacing", 3, "tab"),
        ("scheme", "{name:kspacing}", 2, "space after the colon"),
        ("scheme", "{name: kspacing", 2, "Close every"),
        ("scheme", "{name: kspacing, k: max(2, sqrt(n))}", 2, "comma splits 'max(2, sqrt(n))'"),
        ("scheme", "{name: kspacing, k: [3, max(2,5)]}", 2, "in quotes"),
        ("scheme", "{name: kspacing, label: a, b}", 2, "holds a comma in quotes"),
        ("scheme", "{name: kspacing, k: 1,000}", 2, "'1,000'"),
        ("n", "[1,000, 10,000]", 3, "'1,000'"),
        ("n", "[2,500, 7,500]", 3, "'2,500'"),
        ("n", "[2,500]", 3, "'2,500'"),
        ("n", "1,000", 3, "comma"),
        ("scheme", "\n\xa0\xa0name: kspacing", 3, "non-breaking space"),
        ("scheme", "\n  name:\xa0kspacing\n  k: 5", 3, "non-breaking space"),
        ("distribution", "Gaussian", 1, "Did you mean 'norm'"),
        ("metrics", "5", 4, "expected a metric"),
        ("n", "[1.000, 10.000]", 3, "'1.000' is ambiguous"),
        ("n", "\n  - 100\n  - 100.5", 5, "whole number"),
        ("n", "[0]", 3, "from 1 to 1e14"),
        ("n", "1e15", 3, "from 1 to 1e14"),
        ("n", "[]", 3, "0 sizes"),
        ("n", "{from: 1, to: 10, points: 1}", 3, "2 or more"),
        ("n", "{from: 1, to: 10, points: 1e9}", 3, "from 1 to 1,000"),
        ("replications", "0", 4, "out of range"),
        ("replications", "1e12", 4, "out of range"),
        ("seed", "-1", 4, "out of range"),
        ("precision", "5", 4, "Write 1% or 0.01"),
        ("sampling", "direct", 4, "'auto' or 'points'"),
        ("scheme", "", 2, "Give a scheme"),
        ("scheme", "{name: kspacing, k: 9^9^9^9}", 2, "too large"),
        ("scheme", "\n  name: kspacing\n  k:\n  - 2\n  - 2n", 6, "'2n'"),
        ("scheme", "\n  name: kspacing\n  k: 1/(n - 1000)", 4, "undefined at n = 1000"),
        ("scheme", "{name: kspacing, k: []}", 2, "sweep is empty"),
        ("scheme", "{name: kspacing, max_n: 10}", 2, "below the smallest n"),
        ("scheme", "{name: kspacing, label: ''}", 2, "empty"),
        ("scheme", '{name: kspacing, label: "$\\alpha$"}', 2, "control character"),
        ("scheme", "\n  - kspacing\n  - K_Spacing", 4, "duplicate label 'kspacing'"),
        ("scheme", "{name: kspacing, k: [2, 2.0]}", 2, "duplicate label"),
        ("scheme", "grid", 2, "`width`"),
        ("distribution", "\n  name: beta\n  a: -1\n  b: 1", 3, "not valid for beta"),
        ("distribution", "{name: posterior, d: 1, eta: 2*x1}", 1, "eta"),
        ("distribution", "\n  name: mixture\n  components:\n  - norm\n  - nrom", 5, "'norm'"),
        ("distribution", "{name: product, component: norm, d: 2}", 2, "needs d = 1"),
        ("distribution", "\n- norm\n- {name: product, component: norm, d: 2}", 3, "none of the"),
        ("metrics", "[risk]", 4, "classifiers only"),
        ("metrics", "[{name: hellinger, label: cells}]", 4, "column 'cells'"),
        ("metrics", "[{name: hellinger, label: l1}]", 4, "column 'l1'"),
        ("metrics", "[{name: hellinger, label: k}]", 4, "column 'k'"),
        ("baseline", "kspacin", 4, "Did you mean 'kspacing'"),
        ("title", "!!python/name:os.getcwd ''", 4, "no tags"),
        ("title", "a\n---\nn: 5", 5, "one spec in a file"),
        ("title", "&a [*a]", 4, "holds itself"),
        ("title", "[" * 40 + "]" * 40, 4, f"{limits.MAX_NESTING} levels"),
        ("title", "[" * 5000, 4, f"{limits.MAX_NESTING} levels"),
        ("title", LAUGHS, 4, f"{limits.MAX_VALUES:,} values"),
        ("title", "x" * limits.MAX_BYTES, 1, f"{limits.MAX_BYTES:,} bytes"),
        (
            "distribution",
            f"{{name: beta, a: {TEN}, b: {TEN}, loc: {TEN}, scale: {TEN}}}",
            1,
            "sweep",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_errors_name_the_file_the_line_and_the_cause(read, key, value, line, cause):
    with pytest.raises(InputError, match=rf"study\.yaml:{line}: .*{re.escape(cause)}"):
        read(**{key: value})


@pytest.mark.parametrize(
    "name",
    ["../up", "/tmp/x", "a\\b", "C:x", "..", ".hidden", "''", "NUL", "index.html", "x" * 300],
    ids=lambda name: name[:12],
)
def test_a_name_is_one_visible_folder(read, name):
    with pytest.raises(InputError, match=r"yaml:4: name: .* cannot name the results folder"):
        read(name=name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# nothing\n", ":1: the spec is empty"),
        ("- norm\n", ":1: this is not a mapping"),
        ("scheme: kspacing\nn: 5\n", ":1: distribution: this key is required"),
        ("n: 5\ntitle: é\n".encode("cp1252"), ":2: .* Save the file as UTF-8"),
        ("n: 5\nseed:1\nscheme: grid\n", ":2: .* space after the colon"),
    ],
)
def test_files_that_are_no_spec(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.yaml: No such file"):
        read_spec(tmp_path / "absent.yaml")


def test_too_many_cases(read):
    with pytest.raises(InputError, match=f"limit is {limits.MAX_CASES:,}"):
        read(scheme=f"{{name: kspacing, k: {list(range(1, 100))}}}", n=list(range(2, 1000)))


def test_errors_in_a_mapping_name_the_entry():
    schemes = ["kspacing", {"name": "gessaman", "k": [2, "?"]}]
    with pytest.raises(InputError, match=r"^scheme\[1\]\.k\[1\]: cannot read"):
        read_spec({"distribution": "norm", "scheme": schemes, "n": 10})


def test_a_mapping_has_the_same_limits():
    with pytest.raises(InputError, match=f"{limits.MAX_VALUES:,} values"):
        read_spec({"distribution": "norm", "scheme": "kspacing", "n": range(10**14)})
