"""The count of threads follows threadpoolctl, quotas and OpenMP's pinning, and ignores mocks."""

import ctypes.util
import importlib.util
import os
import subprocess
import sys
import textwrap

import pytest
from helpers import START_METHODS
from test_pool import PRELUDE, PROCESSORS, environment, on_linux, run

from xotwist._binding import ffi, lib

several_processors = pytest.mark.skipif(PROCESSORS < 2, reason="needs two processors")
USUAL = min(8, PROCESSORS)


def needs(name):
    return pytest.mark.skipif(not importlib.util.find_spec(name), reason=f"needs {name}")


def run_python_with(options, code, **variables):
    command = [sys.executable, *options, "-c", code]
    return subprocess.check_output(command, text=True, env=environment(**variables))


@pytest.mark.parametrize("count", [257, 2**46, 2**62, 2**63 - 1, 2**100])
def test_any_count_is_clamped(count):
    run(f"""
        trials = lambda: xt.streams(1, "a", 0, range(20_000))
        expected = trials().uniform(12, workers=1)
        assert np.array_equal(trials().uniform(12, workers={count}), expected)
        with xt.install(workers={count}):
            assert np.array_equal(trials().uniform(12), expected)
            assert workers.describe().startswith("256, ")
    """)


MOCKS = """
import builtins, contextlib, multiprocessing
from unittest.mock import MagicMock, patch
def threads_amid_mocks():
    engine, out, mock = xt.Xoshiro256(1), np.empty(10**6), MagicMock(return_value=None)
    engine.uniform(5)
    names = ["os", "multiprocessing", "multiprocessing.process", "threadpoolctl"]
    targets = ["os.environ.get", "os.getenv", "os.getpid", "os.cpu_count", "builtins.open"]
    targets += ["multiprocessing.process.parent_process", "builtins.print", "sys.stderr"]
    with contextlib.ExitStack() as stack:
        for target in [*targets, "os.environ"]:
            stack.enter_context(patch(target, mock))
        stack.enter_context(patch.dict(sys.modules, dict.fromkeys(names, mock)))
        count = threads_in(lambda: engine.uniform(out=out))
    assert not mock.mock_calls
    return count
"""


@pytest.mark.parametrize(("text", "count"), [("", USUAL), ("3", 3), ("two", 1)])
def test_a_first_large_draw_amid_mocks(text, count):
    result = run(MOCKS + "print(threads_amid_mocks())", XOTWIST_WORKERS=text)
    assert result.stdout == f"{count}\n"
    assert ("XOTWIST_WORKERS is 'two'" in result.stderr) == (text == "two")


@pytest.mark.parametrize("method", START_METHODS)
def test_mocks_do_not_hide_that_a_process_is_a_child(method, tmp_path):
    script = tmp_path / "program.py"
    main = f"print(multiprocessing.get_context({method!r}).Pool(1).apply(threads_amid_mocks))"
    script.write_text(f'{PRELUDE}{MOCKS}if __name__ == "__main__":\n    {main}')
    assert subprocess.check_output([sys.executable, script], env=environment()).split() == [b"1"]


@pytest.mark.parametrize(
    "imports", ["", pytest.param("import threadpoolctl", marks=needs("threadpoolctl"))]
)
def test_a_first_large_draw_at_the_recursion_limit(imports):
    run(
        f"""
        draw, out = xt.Xoshiro256(1).uniform, np.empty(10**6)
        draw(5)
        {imports}
        def draw_at_the_limit():
            try:
                draw_at_the_limit()
            except RecursionError:
                draw(out=out)
        assert threads_in(draw_at_the_limit) == 3
        """,
        XOTWIST_WORKERS="3",
    )


def test_a_first_large_draw_at_exit():
    result = run(
        """
        class Last:
            def __del__(self, draw=xt.Xoshiro256(1).uniform, out=np.empty(10**6), write=os.write,
                        totals=lib.xt_threads_so_far):
                draw(out=out)
                write(1, b"%d" % totals().started)
        xt.Xoshiro256(1).uniform(5)
        sys.last = Last()
        """,
        XOTWIST_WORKERS="3",
    )
    assert (result.stdout, result.stderr) == ("2", "")


@several_processors
@pytest.mark.parametrize(
    ("options", "variables", "count", "source"),
    [
        ([], {"PYTHON_CPU_COUNT": "1"}, 1, "PYTHON_CPU_COUNT"),
        ([], {"PYTHON_CPU_COUNT": "1", "XOTWIST_WORKERS": "-1"}, 1, "PYTHON_CPU_COUNT"),
        ([], {"PYTHON_CPU_COUNT": "1", "XOTWIST_WORKERS": "3"}, 3, "XOTWIST_WORKERS"),
        ([], {"PYTHON_CPU_COUNT": "999"}, USUAL, ""),
        ([], {"PYTHON_CPU_COUNT": "default"}, USUAL, ""),
        (["-E"], {"PYTHON_CPU_COUNT": "1"}, USUAL, ""),
        (["-X", "cpu_count=1"], {"PYTHON_CPU_COUNT": "2"}, 1, "-X cpu_count"),
        (["-X", "cpu_count=default"], {"PYTHON_CPU_COUNT": "1"}, USUAL, ""),
    ],
)
def test_pythons_own_count_of_processors(options, variables, count, source):
    code = PRELUDE + "print(threads_in(), workers.describe())"
    assert run_python_with(options, code, **variables).startswith(f"{count} {count}, from {source}")


V2 = "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
V1 = (
    "39 38 0:34 {0} /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
    "40 38 0:35 {0} /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
)


def v1_files(group, quota, controller="cpu,cpuacct"):
    return {
        f"{controller}{group}/cpu.cfs_quota_us": f"{quota}\n",
        f"{controller}{group}/cpu.cfs_period_us": "100000\n",
    }


def write_system(root, groups, mounts, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": groups, "proc/self/mountinfo": mounts, **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@on_linux
@pytest.mark.parametrize(
    ("groups", "mounts", "files", "quota"),
    [
        ("0::/\n", V2, {"cpu.max": "100000 100000\n"}, 1),
        ("0::/\n", V2, {"cpu.max": "150000 100000\n"}, 2),
        ("0::/\n", V2, {"cpu.max": "1000 100000\n"}, 1),
        ("0::/\n", V2, {"cpu.max": "max 100000\n"}, None),
        ("0::/\n", V2, {"cpu.max": "5 0\n"}, None),
        ("0::/\n", V2, {}, None),
        (
            "0::/a/b/c\n",
            V2,
            {"a/cpu.max": "3 1", "a/b/cpu.max": "max 1", "a/b/c/cpu.max": "5 1"},
            3,
        ),
        ("0::/a/b:c\n", V2, {"a/cpu.max": "3 1", "a/b:c/cpu.max": "2 1", "d/cpu.max": "1 1"}, 2),
        ("0::/../other\n", V2, {"cpu.max": "1 1"}, None),
        ("2:cpu,cpuacct:/a/b\n0::/\n", V1.format("/") + V2, v1_files("/a", 400_000), 4),
        ("2:cpu,cpuacct:/\n", V1.format("/"), v1_files("", -1), None),
        ("2:cpu,cpuacct:/\n3:cpuset:/\n", V1.format("/"), v1_files("", 1, "cpuset"), None),
        ("2:cpu,cpuacct:/docker/f0\n", V1.format("/docker/f0"), v1_files("", 200_000), 2),
        ("2:cpu,cpuacct:/docker/f00\n", V1.format("/docker/f0"), v1_files("", 200_000), None),
        ("2:cpu,cpuacct:/a\\x2d b/c\n", V1.format(r"/a\134x2d\040b"), v1_files("/c", 300_000), 3),
        ("nonsense\n\n0::/\n", "nonsense\n\n - cgroup2 \n" + V2, {"cpu.max": "2 1"}, 2),
    ],
)
def test_a_quota_is_read(groups, mounts, files, quota, tmp_path):
    write_system(tmp_path, groups, mounts, files)
    usual, root = lib.xt_threading.system_root, ffi.new("char[]", bytes(tmp_path))
    lib.xt_threading.system_root = root
    try:
        assert lib.xt_cpu_quota() == (quota or 2**64 - 1)
    finally:
        lib.xt_threading.system_root = usual


@on_linux
@several_processors
def test_a_quota_limits_the_count(tmp_path):
    write_system(tmp_path, "0::/\n", V2, {"cpu.max": "100000 100000\n"})
    run(f"""
        from xotwist._binding import ffi
        lib.xt_threading.system_root = root = ffi.new("char[]", {bytes(tmp_path)!r})
        draw = xr.default_rng(1).random
        assert threads_in() == threads_in(lambda: draw(10**6, workers=-1)) == 1
        assert threads_in(lambda: draw(10**6, workers=2)) == 2
        assert workers.describe().startswith("1, from the CPU quota")
    """)


LIMITS = """
import json, pickle
from threadpoolctl import threadpool_info, threadpool_limits
def listed():
    (ours,) = (row for row in threadpool_info() if row["user_api"] == "xotwist")
    assert pickle.loads(pickle.dumps(ours)) == json.loads(json.dumps(ours))
    assert ours["version"] == xt.__version__
    return ours["num_threads"]
"""


@needs("threadpoolctl")
@pytest.mark.parametrize(
    "start",
    [
        "import threadpoolctl\n" + PRELUDE,
        PRELUDE + "import threadpoolctl; xt.Xoshiro256",
        PRELUDE + "import threadpoolctl; threads_in()",
        "import threadpoolctl, importlib" + PRELUDE + "importlib.reload(threadpoolctl); xt.stream",
        PRELUDE + "xt.install(); import threadpoolctl",
    ],
    ids=["first", "before a name", "before a draw", "reloaded", "under install()"],
)
def test_threadpoolctl_lists_and_limits_us(start):
    checks = """
        with threadpool_limits(1):
            assert listed() == threads_in() == 1
            assert workers.describe() == "1, from threadpoolctl"
        assert listed() == threads_in() == 3
    """
    run_python_with([], start + LIMITS + textwrap.dedent(checks), XOTWIST_WORKERS="3")


@needs("threadpoolctl")
def test_a_limit_caps_every_setting_but_the_calls_own():
    checks = """
        for api in ("blas", "openmp"):
            with threadpool_limits(1, user_api=api):
                os.environ["XOTWIST_WORKERS"] = "3"  # listing us did not fix the variables
                assert threads_in() == 3
        with threadpool_limits(99):
            assert threads_in() == 3
        with threadpool_limits(2, user_api="xotwist"):
            with threadpool_limits(1):
                assert threads_in(lambda: xr.default_rng(1).random(10**6, workers=4)) == 4
            xt.install(workers=5)
            assert threads_in() == 2
        assert listed() == threads_in() == 5
        assert workers.describe() == "5, from install() or --workers"
    """
    run_python_with([], "import threadpoolctl\n" + PRELUDE + LIMITS + textwrap.dedent(checks))


def test_threadpoolctl_is_not_imported_and_a_stranger_is_left_alone():
    run("""
        import abc, types
        xt.install(), threads_in()
        assert "threadpoolctl" not in sys.modules
        class LibController(abc.ABC):
            @abc.abstractmethod
            def something_new(self): ...
        module = sys.modules["threadpoolctl"] = types.ModuleType("threadpoolctl")
        registered = []
        vars(module).update(
            LibController=LibController, ThreadpoolController=object, register=registered.append
        )
        threads_in()
        assert not registered
    """)


BEFORE_PINNING = """
import os
every, not_ours = os.sched_getaffinity(0), set(os.listdir("/proc/self/task"))
def helpers_processors():
    ours = set(os.listdir("/proc/self/task")) - not_ours
    return {frozenset(os.sched_getaffinity(int(thread))) for thread in ours}
"""
LOAD_OPENMP = "import ctypes; ctypes.CDLL('libgomp.so.1')\n"
needs_libgomp = pytest.mark.skipif(not ctypes.util.find_library("gomp"), reason="needs libgomp")


@on_linux
@several_processors
@pytest.mark.parametrize(
    "imports",
    [
        pytest.param(PRELUDE + "import torch\n", marks=needs("torch"), id="before torch"),
        pytest.param("import torch" + PRELUDE, marks=needs("torch"), id="after torch"),
        pytest.param(PRELUDE + "threads_in()\n" + LOAD_OPENMP, marks=needs_libgomp, id="drawn"),
    ],
)
def test_openmps_pinning_is_no_limit(imports):
    checks = f"""
        pinned = os.sched_getaffinity(0)
        assert pinned < every
        lib.xt_empty_pool()
        time.sleep(0.05)  # an ended thread stays in /proc for a moment
        not_ours = set(os.listdir("/proc/self/task"))
        assert threads_in() == {USUAL}
        assert helpers_processors() == {{frozenset(every)}}
        assert os.sched_getaffinity(0) == pinned
        os.sched_setaffinity(0, {{max(every)}})
        assert threads_in() == 1
    """
    run_python_with([], BEFORE_PINNING + imports + textwrap.dedent(checks), OMP_PROC_BIND="true")


@on_linux
@several_processors
@needs_libgomp
@pytest.mark.parametrize(
    ("steps", "variables"),
    [
        ("os.sched_setaffinity(0, {min(every)})\n", {"OMP_PROC_BIND": "true"}),
        ("os.sched_setaffinity(0, {min(every)})\n" + LOAD_OPENMP, {"OMP_PROC_BIND": "true"}),
        (LOAD_OPENMP + "os.sched_setaffinity(0, {min(every)})\n", {"OMP_PROC_BIND": "false"}),
    ],
)
def test_a_programs_own_narrowing_is_a_limit(steps, variables):
    code = BEFORE_PINNING + PRELUDE + steps + "print(threads_in())"
    assert run_python_with([], code, **variables) == "1\n"


@on_linux
@several_processors
@needs_libgomp
def test_places_that_leave_processors_out():
    code = PRELUDE + LOAD_OPENMP + "print(threads_in())"
    place = f"{{{max(os.sched_getaffinity(0))}}}"
    assert run_python_with([], code, OMP_PLACES=place) == f"{USUAL}\n"
