"""Specs: from a YAML file or a mapping to a checked list of what to simulate."""

from partcons.spec.reader import read_spec
from partcons.spec.study import Pair, Spec

__all__ = ["Pair", "Spec", "read_spec"]
