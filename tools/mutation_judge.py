"""The pytest plugin of check_mutations.py. It ends the run at the first test that fails."""

import os

import pytest
from check_mutations import NOTICED
from hypothesis import Phase, settings


def pytest_sessionstart() -> None:
    settings.register_profile("mutant", settings(), phases=[Phase.explicit, Phase.generate])
    settings.load_profile("mutant")


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Start with the tests that are named after the broken file."""
    words = os.environ["MUTANT_FILE"].split("_")
    items.sort(key=lambda item: not any(word in item.name for word in words))


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    # A test whose setup failed has judged nothing. The teardown looks for withdrawals.
    if report.failed and report.when != "setup":
        os._exit(NOTICED)
