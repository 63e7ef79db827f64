"""What it takes to draw on NumPy's own objects. xotwist.random and install() both build on it."""

# Before any module of this package starts, since under install() this import leads back to them.
import numpy.random  # noqa: F401
