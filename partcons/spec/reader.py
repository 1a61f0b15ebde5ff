"""From a file or a mapping to a `Spec`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from partcons.component import simplified
from partcons.errors import InputError, inside, suggest
from partcons.plugins import relative_to
from partcons.spec.document import Origin, from_python
from partcons.spec.fields import REPLICATIONS, Fields
from partcons.spec.pairing import Pairing
from partcons.spec.study import Spec
from partcons.spec.sweeps import Entry, entries
from partcons.spec.yaml_file import read_yaml


def read_spec(
    source: str | os.PathLike[str] | Mapping[str, Any], replications: int | None = None
) -> Spec:
    """Read and check a spec. `replications` overrides its own.

    Bad input raises an `InputError` that names the file, the line, the cause and the fix.
    """
    if replications is not None:
        with inside("replications"):
            replications = REPLICATIONS.func(replications)
    if isinstance(source, Mapping):
        data, origin = from_python(source), Origin()
    elif isinstance(source, str | os.PathLike):
        data, origin = read_yaml(Path(source))
    else:
        raise InputError(f"a spec is the path of a YAML file or a dict, not {source!r:.60}.")
    try:
        with relative_to(origin.path.parent if origin.path else Path()):
            return _checked(data, origin, replications)
    except InputError as error:
        raise origin.locate(error) from error.__cause__


def _checked(data: Any, origin: Origin, replications: int | None) -> Spec:
    if not isinstance(data, dict):
        cause = "the spec is empty" if data is None else "this is not a mapping of keys to values"
        raise InputError(f"{cause}. Give distribution:, scheme: and n:, as `partcons new` does.")
    if "name" not in map(simplified, data):
        data = {**data, "name": origin.path.stem if origin.path else "study"}
    fields = Fields(**data)
    for key in ("distribution", "scheme"):
        if getattr(fields, key) is None or getattr(fields, key) == []:
            raise InputError(f"there is none. Give a {key}; `partcons list` shows them.", (key,))
    distributions = entries("distribution", "distribution", fields.distribution)
    schemes = entries("scheme", "scheme", fields.scheme)
    metrics = [] if fields.metrics is None else entries("metric", "metrics", fields.metrics)
    pairing = Pairing(distributions, schemes, metrics, fields.n)
    running = {pair.scheme.title for pair in pairing.pairs}
    schemes = [scheme for scheme in schemes if scheme.component.title in running]
    measured = {metric.column for pair in pairing.pairs for metric in pair.metrics}
    return Spec(
        name=fields.name,
        title=fields.title or fields.name,
        seed=fields.seed,
        replications=replications or fields.replications,
        precision=fields.precision,
        sampling="points" if fields.baseline else fields.sampling,
        baseline=fields.baseline and _baseline(fields.baseline, schemes),
        sizes=fields.n,
        metrics=tuple(m.component for m in metrics if m.component.column in measured),
        pairs=tuple(pairing.pairs),
        notices=tuple(pairing.notices),
        sweeps={
            scheme.component.title: {"group": scheme.group, "parameters": list(scheme.swept)}
            for scheme in schemes
            if scheme.swept
        },
        origin=origin,
        locations={scheme.component.title: scheme.location for scheme in schemes},
    )


def _baseline(typed: str, schemes: Sequence[Entry]) -> str:
    """The label of the one scheme that `typed` gives by its label, or else by its name."""
    labels = [scheme.component.title for scheme in schemes]
    if typed in labels:
        return typed
    matches = [label for label in labels if _loose(label) == _loose(typed)] or [
        scheme.component.title
        for scheme in schemes
        if _loose(typed) in (_loose(scheme.group), _loose(scheme.component.short_name))
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        message = f"'{typed}' fits {len(matches)} schemes. Give one label, such as '{matches[0]}'."
    else:
        message = f"no scheme that runs has the label '{typed}'. {suggest(typed, labels)}"
    raise InputError(message, ("baseline",))


def _loose(label: str) -> str:
    # After an equals sign, a hyphen is a minus.
    name, equals, values = label.partition("=")
    return simplified(name) + equals + values.replace(" ", "")
