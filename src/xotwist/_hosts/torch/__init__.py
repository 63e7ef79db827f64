"""PyTorch's CPU generator, as a host."""

# The host comes first. Under install() its import loads our modules, so none may be half loaded.
import torch  # noqa: F401
