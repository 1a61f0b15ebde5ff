import pytest

from partcons.spec import read_spec

PLAIN = {"distribution": "norm", "scheme": "kspacing", "n": "[100, 1000]"}


@pytest.fixture
def read(tmp_path):
    """Reads a whole file, or the three plain lines with some keys replaced or added."""

    def read(content=None, /, **keys):
        if content is None:
            content = "".join(f"{key}: {value}\n" for key, value in (PLAIN | keys).items())
        path = tmp_path / "study.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_spec(path)

    return read
