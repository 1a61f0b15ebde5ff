"""Nothing overwrites or deletes a file that partcons did not write."""

import pytest

import partcons
from partcons.runner.files import remove_owned, write_owned


def test_our_own_file_is_replaced_and_removed(tmp_path):
    write_owned(tmp_path, "figures/a.png", b"one")
    path = write_owned(tmp_path, "figures/a.png", b"two")
    assert path.read_bytes() == b"two"
    assert list(path.parent.iterdir()) == [path]
    remove_owned(tmp_path, "figures/a.png")
    assert not path.exists()


def test_another_file_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(partcons.InputError, match="did not write"):
        write_owned(tmp_path, "index.html", b"page")
    remove_owned(tmp_path, "index.html")
    assert (tmp_path / "index.html").read_text() == "mine"


def test_changes_to_our_file_are_kept(tmp_path):
    path = write_owned(tmp_path, "spec.yaml", b"ours")
    path.write_text("edited")
    remove_owned(tmp_path, "spec.yaml")
    write_owned(tmp_path, "spec.yaml", b"ours again")
    assert sorted(p.read_text() for p in tmp_path.glob("spec.*")) == ["edited", "ours again"]


@pytest.mark.parametrize("name", ["../escape", "a/../../escape", "", "{root}/escape"])
def test_a_name_cannot_leave_its_folder(tmp_path, name):
    name = name.format(root=tmp_path)
    with pytest.raises(partcons.InputError):
        write_owned(tmp_path / "out", name, b"data")
    with pytest.raises(partcons.InputError):
        partcons.record(name, [], {}, title="", out=tmp_path / "out")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("taken", ["out/study/summary.parquet", "out/study", "out"])
def test_a_run_into_a_taken_name_is_refused_before_any_work(spec, tmp_path, simulated, taken):
    (tmp_path / taken).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / taken).write_text("mine")
    with pytest.raises(partcons.InputError, match=taken):
        partcons.run(spec, tmp_path / "out")
    assert not simulated
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]
