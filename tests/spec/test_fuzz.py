import random
from collections import Counter

from benchmarks.fuzz import check_formula, check_spec, damaged, formula


def test_random_formulas_give_clean_results_or_clean_errors():
    rng = random.Random(0)
    outcomes = Counter(check_formula(formula(rng)) for _ in range(1000))
    assert set(outcomes) == {"read", "refused"}


def test_damaged_specs_give_clean_results_or_clean_errors(tmp_path):
    rng = random.Random(0)
    outcomes = Counter(check_spec(damaged(rng), tmp_path / "fuzz.yaml") for _ in range(150))
    assert set(outcomes) == {"read", "refused"}
