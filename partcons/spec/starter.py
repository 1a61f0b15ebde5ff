"""The spec that `partcons new` writes."""

from importlib.resources import files


def starter() -> str:
    """A commented spec that runs in a few seconds."""
    return files("partcons.spec").joinpath("starter.yaml").read_text(encoding="utf-8")
