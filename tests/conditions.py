"""What programs and their tests do to Python, as code that calls `use()` and `show()`."""

import platform
import sys

# This follows a program that defines `calls` and `WAY`.
USE_AND_SHOW = """
results = []
def use():
    for function, arguments in calls:
        try:
            results.append(function(*arguments))
        except Exception as error:
            results.append(type(error))
def dumps(value):  # pickle would import, which fails at exit
    if type(value) is tuple:
        return b"".join(map(dumps, value))
    content = value.tobytes() if hasattr(value, "tobytes") else repr(value).encode()
    return type(value).__name__.encode() + content
def show(write=os.write, dumps=dumps, results=results, digest=__import__("zlib").crc32):
    write(1, b" ".join([b"%x" % digest(dumps(each)) for each in results]))
"""


def under(*contexts):
    return f"with {', '.join(contexts)}:\n    use()\nshow()"


def mocking(*targets, **options):
    return under(*(f"mock.patch({target!r}, **{options})" for target in targets))


def modules_as(value, names):
    return under(f"mock.patch.dict(sys.modules, dict.fromkeys({names.split()}, {value}))")


OTHERS = "torch torch._dynamo ctypes re threading struct math zlib multiprocessing.process signal"
TRACER = """
def trace(frame, event, argument):
    if ("_accelerate" if WAY == "swapped" else "xotwist") in frame.f_globals.get("__name__", ""):
        raise TimeoutError
sys.set{kind}(trace), use(), sys.set{kind}(None), show()
"""
LIMIT = """
import inspect
sys.setrecursionlimit(len(inspect.stack()) + {room}), use(), sys.setrecursionlimit(1000), show()
"""
AUDIT = """
def refuse(event, arguments):
    if event in ("exec", "compile", "open", "ctypes.dlopen") and is_strict:
        raise PermissionError(event)
is_strict = True
sys.addaudithook(refuse), use()
is_strict = False
show()
"""
UPWARD = {"x86_64": 0x800, "aarch64": 0x400000, "arm64": 0x400000}.get(platform.machine())

CONDITIONS = {
    "mocked modules": modules_as("mock.MagicMock()", OTHERS),
    "missing modules": modules_as("None", OTHERS),
    "no imports": under("mock.patch('sys.meta_path', [])", "mock.patch('sys.path', [])"),
    "no environment": mocking("os.environ.get", "os.getenv", return_value=None),
    "a mocked system": mocking("os.environ", "os.getpid", "os.cpu_count", "sys.stderr"),
    "mocked files": mocking("builtins.open", "builtins.print", "os.path.exists", "ctypes.CDLL"),
    "mocked evaluation": mocking("builtins.eval", "builtins.exec", "builtins.compile"),
    "mocked arithmetic": mocking("math.log", "math.exp", "math.sqrt", "struct.pack"),
    "mocked threads": mocking("threading.main_thread", "threading.Lock", "threading.get_ident"),
    "mocked classes": mocking("random.Random", "numpy.random.PCG64", "numpy.random.SeedSequence"),
    "another platform": mocking("sys.platform", "os.name", "numpy.__version__", new="nt"),
    "strict warnings": under("warnings.catch_warnings(action='error')", "np.errstate(all='raise')"),
    "short numbers": "sys.set_int_max_str_digits(640), np.set_printoptions(1), use(), show()",
    "a tracer": TRACER.replace("{kind}", "trace"),
    "a profiler": TRACER.replace("{kind}", "profile"),
    "an audit hook": AUDIT,
    **{f"room for {room} frames": LIMIT.format(room=room) for room in (14, 18, 24)},
    "a small stack": "import threading; threading.stack_size(2**18)\n"
    "(thread := threading.Thread(target=use)).start(), thread.join(), show()",
    "atexit": "import atexit; atexit.register(show), atexit.register(use)",
    "a destructor at exit": "class Last:\n    def __del__(self): use(), show()\nlast = Last()",
}
if UPWARD and sys.platform != "win32":
    CONDITIONS["rounding up"] = f"assert not ctypes.CDLL(None).fesetround({UPWARD}); use(), show()"
