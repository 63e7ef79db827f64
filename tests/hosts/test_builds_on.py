"""The methods that each method names as those whose samplers it uses."""

from graphlib import TopologicalSorter

import pytest

from xotwist._binding.methods import family

# From the functions that NumPy's distributions.c and legacy-distributions.c call.
MADE_FROM_NORMALS = """beta chisquare dirichlet f gamma lognormal multivariate_normal
    negative_binomial noncentral_chisquare noncentral_f normal standard_cauchy standard_gamma
    standard_t wald"""


def in_order_of_building(name: str) -> dict[str, set[str]]:
    """Return all that each method builds on. A cycle or an unknown name raises."""
    direct = {method.name: method.builds_on for method in family(name)}
    found: dict[str, set[str]] = {}
    for method in TopologicalSorter(direct).static_order():
        found[method] = set(direct[method]).union(*(found[base] for base in direct[method]))
    return found


@pytest.mark.parametrize(
    ("name", "base", "expected"),
    [
        ("generator", "standard_normal", f"{MADE_FROM_NORMALS} vonmises"),
        ("random_state", "standard_normal", f"{MADE_FROM_NORMALS} randn"),
        ("generator", "poisson", "negative_binomial noncentral_chisquare noncentral_f"),
        ("random_state", "shuffle", "choice permutation"),
        ("stdlib", "randrange", "choice randint sample shuffle"),
    ],
)
def test_the_users_of_a_sampler_name_it(name: str, base: str, expected: str) -> None:
    users = {method for method, bases in in_order_of_building(name).items() if base in bases}
    assert users == set(expected.split())
