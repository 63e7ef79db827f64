"""The user's own calls and generators, from the command line."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .generators import INPUTS, MILLION, also_on_all_cores, beside_host
from .measure import NAMES, Contender, Job, Runner

GROUP = "yours"
NUMPY = "NumPy PCG64"


def names_in(expression: str) -> set[str]:
    """Return the names that it takes from outside, so not those of a lambda or a comprehension."""
    nodes = list(ast.walk(ast.parse(expression, mode="eval")))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - bound


def call_job(call: str) -> Job:
    """A call that gives n values is timed for each value, and any other as a whole."""
    call = call.removeprefix("rng.")
    if not any(re.search(r"\bn\b", INPUTS.get(name, name)) for name in names_in(call)):
        return beside_host(GROUP, call, "default_rng", call, 1)
    job = also_on_all_cores(beside_host(GROUP, call, "default_rng", call, MILLION))
    return (
        job if _gives_n_values(job) else replace(job, values=1, setup=f"n = {MILLION}\n{job.setup}")
    )


def _gives_n_values(job: Job) -> bool:
    try:
        result = eval(job.ours.statement, Runner(job, job.ours, "").names)
        # None means in place.
        return result is None or job.values in (np.size(result), len(result))
    except Exception:  # It is one number, or time_job will report the failure.
        return False


def with_generators(jobs: list[Job], expressions: list[str]) -> Iterator[Job]:
    """Give each generator the calls of NumPy's default one. Unknown names are modules."""
    for job in jobs:
        statements = [peer.statement for peer in job.peers if peer.label == NUMPY]
        added = [
            Contender(make, make, statement, needs=modules_of(make))
            for statement in statements
            for make in expressions
            if statement.startswith("rng.")
        ]
        yield replace(job, peers=[*job.peers, *added]) if added else job


def modules_of(expression: str) -> tuple[str, ...]:
    return tuple(sorted(names_in(expression) - NAMES.keys() - vars(builtins).keys()))
