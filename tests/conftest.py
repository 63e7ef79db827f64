import os

import pytest
from hypothesis import HealthCheck, settings

import xotwist as xt
from xotwist._accelerate.self_check import withdrawals
from xotwist._binding import lib, native
from xotwist._engines import unusual_calls

# The hosts are our references, here and in the processes that tests start.
os.environ.pop("XOTWIST", None)
xt.uninstall()

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=2000
)
settings.load_profile("quick")


@pytest.fixture(params=xt.backends())
def backend(request):
    chosen = xt.backend()
    assert lib.xt_use_backend(request.param.encode())
    yield request.param
    lib.xt_use_backend(chosen.encode())


@pytest.fixture(params=[xt.Xoshiro256, xt.MT19937], ids=lambda cls: cls.__name__)
def cls(request):
    return request.param


@pytest.fixture
def one_thread(monkeypatch):
    """A worker of pytest-xdist has a second thread, with which Python makes no pieces of a draw."""
    monkeypatch.setattr(native, "has_other_threads", lambda: False)


@pytest.fixture
def small_pieces(monkeypatch, one_thread):
    """Brings the boundaries of threads and pieces down to sizes that a test can afford."""
    monkeypatch.setattr(unusual_calls, "SCRATCH", 50)
    settings = {"least_nanoseconds": 1e-3, "longest_stretch": 2048, "longest_lead_in": 512}
    for name, value in settings.items():
        before = getattr(lib.xt_threading, name)
        setattr(lib.xt_threading, name, value)
        settings[name] = before
    lib.xt_empty_pool()
    yield lib.xt_threading
    for name, value in settings.items():
        setattr(lib.xt_threading, name, value)


@pytest.fixture(autouse=True)
def nothing_is_withdrawn():
    """A withdrawn method is the host's own, and would pass any comparison with it.

    The tests that arrange a withdrawal run in a process of their own.
    """
    yield
    assert not withdrawals


@pytest.fixture(scope="session")
def cluster():
    """A client of two Dask worker processes on loopback."""
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client
