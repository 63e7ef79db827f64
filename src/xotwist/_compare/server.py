"""A script that times calls for served.py. It imports xotwist only if it is asked to.

Each request is a line of JSON, and so is each answer.
"""

import gc
import itertools
import json
import pickle
import signal
import sys
import time
import zlib
from typing import Any

LOOP = "def timed_loop(turns):\n for _ in turns: result = {call}\n return result"


def answer(names: dict[str, Any], setup: str, call: str, calls: int, outcome: str) -> object:
    exec(setup, names)
    exec(LOOP.format(call=call), names)
    start = time.perf_counter()
    result = names["timed_loop"](itertools.repeat(None, calls))
    seconds = (time.perf_counter() - start) / calls
    values = zlib.crc32(pickle.dumps(eval(outcome, names, {"result": result})))
    return {"values": values, "seconds": seconds}


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C is for the parent to report
    answers, sys.stdout = sys.stdout, sys.stderr
    gc.disable()  # as timeit does; one full collection of PyTorch's objects takes 45 ms
    for line in sys.stdin:
        try:
            found = answer(globals(), *json.loads(line))
        except Exception as error:
            found = {"error": f"{type(error).__name__}: {error}"}
        gc.collect(0)
        print(json.dumps(found), file=answers, flush=True)


if __name__ == "__main__":
    serve()
