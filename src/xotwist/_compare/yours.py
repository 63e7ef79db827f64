"""The user's own calls and generators, from the command line."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import replace

from .generators import INPUTS, MILLION, also_on_all_cores, beside_host
from .measure import NAMES, Contender, Job

GROUP = "yours"
NUMPY = "NumPy PCG64"


def names_in(expression: str) -> set[str]:
    tree = ast.parse(expression, mode="eval")
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def call_job(call: str) -> Job:
    """A call that names `n`, or an input of that length, is timed as a million values."""
    call = call.removeprefix("rng.")
    bulk = any(re.search(r"\bn\b", INPUTS.get(name, name)) for name in names_in(call))
    job = beside_host(GROUP, call, "default_rng", call, MILLION if bulk else 1)
    return also_on_all_cores(job) if bulk else job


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
