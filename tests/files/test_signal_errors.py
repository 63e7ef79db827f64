"""Whatever a signal handler raises during a save or a load reaches the program as itself."""

import contextlib
import errno
import gc
import inspect
import io
import itertools
import json
import os
import signal
import sys

import pytest
from helpers import run_python

import xotwist as xt
from xotwist import random as xr

ERRORS = [
    lambda: TimeoutError("too slow"),
    lambda: FileNotFoundError(errno.ENOENT, "the handler's own file"),
    lambda: io.UnsupportedOperation("both an OSError and a ValueError"),
    lambda: UnicodeDecodeError("utf-8", b"", 0, 1, "the handler's own text"),
    lambda: json.JSONDecodeError("the handler's own JSON", "", 0),
]


def interrupted(call, error, moment):
    """Return what `call` raises when a handler runs at this moment, or False if it ends before.

    A profiler stands in for the handler, since both run on entering a function and after a call.
    """
    moments = itertools.count()

    def handler(frame, event, argument):
        # This may be the closing of a dropped generator, where Python drops any error.
        may_be_closing = event == "call" and frame.f_code.co_flags & inspect.CO_GENERATOR
        is_ours = frame.f_code is not interrupted.__code__ and not may_be_closing
        if is_ours and event in ("call", "c_return") and next(moments) == moment:
            raise error

    earlier = sys.getprofile()
    gc.disable()  # Python drops an error that is raised in a finalizer
    sys.setprofile(handler)
    try:
        call()
    except Exception as caught:
        return caught
    finally:
        sys.setprofile(earlier)
        gc.enable()
    return next(moments) > moment


def save_through_a_link(folder):
    xt.save(os.path.join(folder, "link"), xr.default_rng(1))


def save_in_vain(folder):
    try:
        xt.Xoshiro256(1).save(os.path.join(folder, "absent", "1"))
    except FileNotFoundError as error:
        if "folder" not in str(error):
            raise


def save_to_an_open_file(folder):
    xt.MT19937(1).save(io.StringIO(), "libstdc++")


def load(folder):
    xt.load(os.path.join(folder, "1"))


# A profiler, unlike a signal, can stop a `with` between opening a file and taking charge of it.
@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
@pytest.mark.parametrize("make_error", ERRORS, ids=lambda make: type(make()).__name__)
@pytest.mark.parametrize("action", [save_through_a_link, save_in_vain, save_to_an_open_file, load])
def test_an_error_at_any_moment(action, make_error, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", abs)  # for speed
    xt.save(tmp_path / "1", xt.streams(1, "ber", 3, range(2)))
    with contextlib.suppress(OSError):  # Windows may not allow it
        (tmp_path / "link").symlink_to("1")
    folder = str(tmp_path)
    action(folder)  # so that nothing is left to import
    for moment in itertools.count():
        error = make_error()
        outcome = interrupted(lambda: action(folder), error, moment)
        if outcome is False:
            break
        assert outcome is error, moment
    gc.collect()
    assert moment > 20 and xt.load(tmp_path / "1") is not None


class Interrupting(io.BytesIO):
    """Sends a signal at one of its reads or writes."""

    def __init__(self, data, moment):
        super().__init__(data)
        self.left = moment

    def count_down(self, result):
        self.left -= 1
        if self.left == -1:
            signal.raise_signal(signal.SIGINT)
        return result

    def read(self, size=-1):
        return self.count_down(super().read(size))

    def write(self, data):
        return self.count_down(super().write(data))


@pytest.mark.parametrize("make_error", ERRORS, ids=lambda make: type(make()).__name__)
@pytest.mark.parametrize("saves", [True, False])
def test_a_signal_at_any_read_or_write_of_an_npz_file(saves, make_error):
    def handler(number, frame):
        raise error

    xt.save(whole := io.BytesIO(), study := [xt.streams(1, "", 0, [1])], "npz")
    earlier = signal.signal(signal.SIGINT, handler)
    try:
        for moment in itertools.count():
            error, file = make_error(), Interrupting(b"" if saves else whole.getvalue(), moment)
            try:
                xt.save(file, study, "npz") if saves else xt.load(file, "npz")
            except Exception as caught:
                assert caught is error, moment
            else:
                break
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert moment > 5 and file.left >= 0


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("xt.save(pipe, xt.MT19937(1))", "TimeoutError"),
        ("xt.load(open(os.pipe()[0]))", "ValueError"),
    ],
)
def test_a_real_signal_during_a_wait_on_a_pipe(call, error, tmp_path):
    code = f"""
        import os, signal, sys, xotwist as xt
        xt.save, xt.load
        os.mkfifo(pipe := sys.argv[1])
        error = {error}("mine")
        def handler(number, frame):
            del number, frame
            raise error
        signal.signal(signal.SIGALRM, handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            {call}
        except Exception as caught:
            print(caught is error)
    """
    assert run_python(code, tmp_path / "pipe").stdout == "True\n"
