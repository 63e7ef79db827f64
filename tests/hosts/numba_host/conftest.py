import pytest

from xotwist._accelerate.observers import kernels


@pytest.fixture(autouse=True)
def forget_kernels():
    """Or the profiles of later tests would list them."""
    yield
    kernels.known.clear()
    kernels.may_lack_some = False
