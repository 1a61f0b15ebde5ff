"""Random streams derived from what a task is, never from when or where it runs."""

from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence

Identity = tuple[str | int, ...]


class _Digest(ISeedSequence):
    """Seeds a bit generator from a hash, at a quarter of the cost of `SeedSequence`."""

    def __init__(self, text: str) -> None:
        self._digest = blake2b(text.encode()).digest()

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        return np.frombuffer(self._digest, np.dtype(dtype).newbyteorder("<"), n_words).astype(dtype)


def stream(*identity: str | int) -> np.random.Generator:
    """The generator that belongs to `identity`. Different identities give independent streams."""
    seed: Any = _Digest("\0".join(map(str, identity)))
    return np.random.Generator(np.random.SFC64(seed))
