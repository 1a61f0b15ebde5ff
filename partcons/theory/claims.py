"""The results of Lugosi and Nobel's paper and of Scott's notes, as the report states them."""

import tomllib
from importlib.resources import files

from partcons.theory.verdict import Claim

_TEXTS = tomllib.loads(files(__package__).joinpath("claims.toml").read_text(encoding="utf-8"))

# In reading order.
CLAIMS: dict[str, Claim] = {
    name: Claim(name, text["title"], text["statement"], tuple(text["given"]), text["when_broken"])
    for name, text in _TEXTS.items()
}
