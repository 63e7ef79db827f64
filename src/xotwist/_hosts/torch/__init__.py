"""PyTorch's CPU generator, as a host."""

# Before any module of this package starts, since under install() this import leads back to them.
import torch  # noqa: F401
