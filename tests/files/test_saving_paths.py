"""A save never destroys a file that its path does not plainly name."""

import io
import os
import subprocess
import sys

import pytest
from helpers import needs_fork, run_python

import xotwist as xt

pytestmark = needs_fork


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    return tmp_path / "log"


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1"])
@pytest.mark.parametrize("mode", ["a", "r+"])
def test_standard_output_is_appended_to_in_order(path, mode, log, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    code = f"import xotwist; print('a'); xotwist.Xoshiro256(1).save({path!r}); print('z')"
    with open(log, mode) as file:
        file.seek(0, os.SEEK_END)
        subprocess.run([sys.executable, "-c", code], stdout=file, check=True)
    text = log.read_text()
    assert text.startswith("earlier\na\n{") and text.endswith("}\nz\n")
    assert xt.load(io.StringIO(text[10:-2])) == xt.Xoshiro256(1)


def test_two_runs_that_print_a_state_under_a_shells_append(tmp_path):
    code = "import sys, xotwist; xotwist.MT19937(3).save(sys.stdout, 'libstdc++')"
    for _ in range(2):
        appending = os.open(tmp_path / "log", os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        subprocess.run([sys.executable, "-c", code], stdout=appending, check=True)
        os.close(appending)
    with open(tmp_path / "log") as file:
        assert [xt.load(file, "libstdc++") for _ in range(2)] == [xt.MT19937(3)] * 2


@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"])
@pytest.mark.parametrize("through_link", [False, True])
def test_a_descriptor_is_appended_to_and_stays_open(folder, through_link, log, tmp_path):
    if not os.path.isdir(folder):
        pytest.skip(f"no {folder}")
    with open(log, "r+") as file:
        path = f"{folder}/{file.fileno()}"
        if through_link:
            os.symlink(path, path := tmp_path / "link")
        for seed in (1, 2):
            xt.MT19937(seed).save(path, "libstdc++")
        file.seek(0)
        assert file.readline() == "earlier\n"
        assert [xt.load(file, "libstdc++") for _ in range(2)] == [xt.MT19937(1), xt.MT19937(2)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_descriptor_of_the_parent_is_appended_to(log):
    with open(log, "a") as file:
        path = f"/proc/{os.getpid()}/fd/{file.fileno()}"
        run_python(f"import xotwist; xotwist.Xoshiro256(1).save({path!r})")
    assert log.read_text().startswith("earlier\n{")


def test_a_descriptor_that_is_open_for_reading_is_refused(log):
    with open(log) as file, pytest.raises(OSError, match="/dev/fd"):
        xt.Xoshiro256(1).save(f"/dev/fd/{file.fileno()}")
    assert log.read_text() == "earlier\n"


@pytest.mark.parametrize(
    "name", ["log/", "log/.", "log/../log", "absent/", "absent/../log", "slashed", "loop", ".", ""]
)
def test_a_path_that_open_refuses_is_refused(name, log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.symlink("log/", "slashed")
    os.symlink("loop", "loop")
    with pytest.raises(OSError) as caught:
        xt.Xoshiro256(1).save(name)
    assert caught.value.filename == name
    assert log.read_text() == "earlier\n" and os.path.islink("loop")
    assert sorted(os.listdir()) == ["log", "loop", "slashed"]


def test_relative_links_lead_to_a_new_file(tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs" / "latest").symlink_to("../second")
    (tmp_path / "second").symlink_to("runs/new.json")
    xt.Xoshiro256(1).save(tmp_path / "runs" / "latest")
    assert xt.load(tmp_path / "runs" / "new.json") == xt.Xoshiro256(1)


@pytest.mark.parametrize(
    ("folder_mode", "file_mode", "names_folder"), [(0o555, 0o666, True), (0o777, 0o444, False)]
)
def test_a_refusal_names_what_is_read_only(folder_mode, file_mode, names_folder, log, tmp_path):
    log.chmod(file_mode)
    tmp_path.chmod(folder_mode)
    code = """
        import io, os, xotwist
        engine = xotwist.Xoshiro256(1)
        engine.save(io.StringIO())  # imports what it needs while it still may
        if os.getuid() == 0:  # permissions do not bind root
            os.setuid(65534)
        try:
            engine.save("log")
        except PermissionError as error:
            print(error)
    """
    message = run_python(code, cwd=tmp_path).stdout
    tmp_path.chmod(0o700)
    assert "'log'" in message and (f"folder '{tmp_path}'" in message) == names_folder
    assert log.read_text() == "earlier\n" and os.listdir(tmp_path) == ["log"]
