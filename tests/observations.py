"""What tools can see of a function."""

import copy
import dataclasses
import functools
import inspect
import pickle
import pydoc
import re
import traceback
import types
import weakref
from unittest import mock

import cloudpickle
import dill
import joblib
from helpers import outcome


@dataclasses.dataclass
class Holder:
    function: object


def attributes(function):
    names = "name qualname doc defaults kwdefaults annotations closure dict text_signature"
    return [getattr(function, f"__{name}__", "none") for name in names.split()]


def kinds(function):
    tests = [name for name in dir(inspect) if name.startswith("is") and name != "isabstract"]
    return [getattr(inspect, name)(function) for name in tests], isinstance(
        function, types.MethodType
    )


def shares_generator(function, twin):
    return twin is function, getattr(twin, "__self__", 1) is getattr(function, "__self__", 2)


def mock_calls(function):
    double = mock.create_autospec(function)
    return type(double).__name__, [outcome(lambda n=n: bool(double(*[1] * n))) for n in range(5)]


def code_shown(function):
    code = function.__code__
    return code.co_name, code.co_filename, code.co_firstlineno, code.co_varnames, code.co_flags


def round_trip(pickler, function):
    twin = pickler.loads(pickler.dumps(function))
    return twin.__name__, twin.__class__, twin is function


# These hold for a method of ours and for the host's alike.
SHARED = {
    "class": lambda f: f.__class__,
    "attributes": lambda f: attributes(f)[:2] + attributes(f)[3:],
    "kinds": kinds,
    "code": code_shown,
    "source": inspect.getsource,
    "repr": lambda f: re.sub("0x[0-9a-fA-F]+|[\\w.]*Random object", "", repr(f)),
    "weak reference": lambda f: weakref.ref(f)() is f,
    "weak method": lambda f: weakref.WeakMethod(f)() == f,
    "copy": lambda f: shares_generator(f, copy.copy(f)),
    "deep copy": lambda f: shares_generator(f, copy.deepcopy(f)),
    "asdict": lambda f: shares_generator(f, dataclasses.asdict(Holder(f))["function"]),
    "autospec": mock_calls,
    "wraps": lambda f: attributes(functools.wraps(f)(lambda: 0))[:2],
    "binding": lambda f: type(f.__get__(f.__self__ if hasattr(f, "__self__") else Holder(1))),
    **{each.__name__: functools.partial(round_trip, each) for each in (pickle, cloudpickle, dill)},
}
# And these too, for one object with and without install().
EXACT = SHARED | {
    "identity": lambda f: (id(getattr(f, "__func__", f)), id(getattr(f, "__self__", None))),
    "type": type,
    "hash": hash,
    "dir": dir,
    "module": lambda f: f.__module__,
    "all attributes": attributes,
    "signature": inspect.signature,
    "argspec": inspect.getfullargspec,
    "closure": inspect.getclosurevars,
    "help": lambda f: pydoc.render_doc(f, renderer=pydoc.plaintext),
    "joblib": joblib.hash,
    "no arguments": lambda f: error_of(f, unknown=1),
    **{f"{each.__name__}'s bytes": each.dumps for each in (pickle, cloudpickle, dill)},
}


def error_of(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except Exception as error:
        places = [frame[:3] for frame in traceback.extract_tb(error.__traceback__)]
        return type(error), str(error), places


def observe(functions, observations):
    found = {}
    for title, function in functions.items():
        for name, observation in observations.items():
            try:
                found[title, name] = observation(function)
            except NameError:  # a slip of the test's, which both sides would share
                raise
            except Exception as error:
                found[title, name] = type(error)
    return found


def differences(first, second):
    return {key: (value, second[key]) for key, value in first.items() if value != second[key]}
