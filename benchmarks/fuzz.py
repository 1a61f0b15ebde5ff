"""Feed damaged specs and random formulas to the readers: only clean results or clean errors.

    python benchmarks/fuzz.py [SECONDS] [SEED]

Exits 1 after printing each input that crashed, got no file and line, or took over five seconds.
"""

import json
import math
import random
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

import numpy as np

from partcons.errors import InputError
from partcons.parameters import Count, Function, Quantity
from partcons.spec import read_spec
from partcons.spec.starter import starter

ATOMS = ["n", "d", "x1", "pi", "0", "1", "2", "9", "0.5", "1e300", "1e-300", "1e14"]
FUNCTIONS = "sqrt log log2 exp sin cos abs sign floor ceil".split()  # noqa: SIM905
SYMBOLS = [
    *"[]{}(),:-#&*!|>'\"%?\t\n\r\0\\^=.é",
    "<<: ",
    "&a ",
    "*a",
    "!!int ",
    "---\n",
    "  ",
    "000",
]
VALUES = [
    *("", "null", "true", "[]", "{}", "[[]]", "[1, 2]", "[[1, 2], [3]]", "{a: 1}", "[null]", "''"),
    *("-1", "0", "0.5", "1e-300", "1e18", "1e400", ".nan", "0x_", "9^9^9^9", "2024-13-45", "data"),
    *("norm", "[norm, uniform]", "{name: norm}", "ripley", "slow_rate", "x9", "1/n", "a.py:B", ":"),
]
EXAMPLES = [
    starter(),
    "distribution: {name: mixture, weights: [0.5, 0.5], components: [norm, {name: t, df: 3}]}\n"
    "scheme: [{name: grid, bins: 5, range: [-1, 1]}, {name: kmeans, k: 3, restarts: 2}]\n"
    "n: [10, 100]\nmetrics: [hellinger]\nbaseline: grid\nprecision: 1%\nname: a\n",
    "distribution:\n- {name: boundary, d: 2, curve: x1/2, noise: 0.1}\n"
    "- {name: posterior, d: 1, eta: x1, marginal: uniform}\n"
    "scheme:\n- name: tree\n  split: gini\n  min_leaf: 5\n- {name: dyadic_tree, damping: 1}\n"
    "- {name: polynomial, degree: 1, tolerance: 0.1}\nn: {from: 10, to: 20, points: 2}\n",
    "distribution:\n- {name: multivariate_normal, mean: [0, 0], cov: [[1, 0], [0, 1]]}\n"
    "- {name: classes, priors: [0.5, 0.5], components: [norm, uniform]}\n"
    "- {name: product, component: norm, d: 2}\n- {name: slow_rate, rate: 1/n, up_to: 100}\n"
    "scheme: {name: gessaman, k: 5, outer: open}\nn: 100\n",
]


def formula(rng: random.Random, depth: int = 4) -> str:
    """Random arithmetic, now and then with a stray symbol."""
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(ATOMS if rng.random() < 0.97 else SYMBOLS)
    a, b = formula(rng, depth - 1), formula(rng, depth - 1)
    forms = [f"({a}{rng.choice('+-*/^')}{b})", f"{rng.choice(FUNCTIONS)}({a})", f"max({a}, -{b})"]
    return rng.choices(forms, [4, 2, 1])[0]


def damaged(rng: random.Random) -> str:
    """An example with a few values replaced, symbols inserted or stretches deleted."""
    text = re.sub(r" *#.*", "", rng.choice(EXAMPLES))
    for _ in range(rng.choice([1, 1, 2, 3])):
        start = rng.randrange(len(text))
        words = list(re.finditer(r"(?<=: )(\[[^][]*\]|[\w./^()]+)|(?<=[\[ ])[\d.]+", text))
        start, end, new = rng.choices(
            [
                (*rng.choice(words).span(), rng.choice(VALUES)),
                (*rng.choice(words).span(), f"'{formula(rng, 2)}'"),
                (start, start, rng.choice(SYMBOLS)),
                (start, start + rng.randrange(1, 12), ""),
            ],
            [4, 1, 2, 1],
        )[0]
        text = text[:start] + new + text[end:]
    return text


def check_formula(text: str) -> str:
    """Whether the text was read or refused. Anything else raises."""
    try:
        assert Function(text).given("n", 7)(np.eye(2, 10_000), 1).shape == (2,)
        for n in (1, 1000, 10**14):
            assert math.isfinite(Quantity(text)(n, 2))
            assert Count(text)(n, 2) >= 1
    except InputError:
        return "refused"
    return "read"


def check_spec(text: str, path: Path) -> str:
    """Whether the text was read or refused. Anything else raises."""
    path.write_bytes(text.encode())
    try:
        spec = read_spec(path)
    except InputError as error:
        message = str(error)
    else:
        assert read_spec(json.loads(json.dumps(spec.resolved()))).pairs == spec.pairs
        return "read"
    assert re.match(rf"{re.escape(str(path))}:\d+: \S", message), message
    return "refused"


def main(seconds: float = 120, seed: float = 0) -> int:
    rng, outcomes, seen = random.Random(seed), Counter[str](), set()
    with tempfile.TemporaryDirectory() as folder:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            kind = rng.choice(["formula", "spec"])
            text, start = formula(rng) if kind == "formula" else damaged(rng), time.process_time()
            try:
                path = Path(folder, "fuzz.yaml")
                outcome = check_formula(text) if kind == "formula" else check_spec(text, path)
                assert time.process_time() - start < 5, "too slow"
            except Exception as error:
                outcome = "FAILED"
                if (place := str(traceback.extract_tb(error.__traceback__)[-1])) not in seen:
                    seen.add(place)
                    print(text, traceback.format_exc(limit=-3), sep="\n")
            outcomes[f"{kind} {outcome}"] += 1
    print(*(f"{count:8} {outcome}" for outcome, count in sorted(outcomes.items())), sep="\n")
    return int(bool(seen))


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
