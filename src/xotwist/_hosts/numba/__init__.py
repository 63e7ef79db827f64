"""numba, as a host."""

# Before any module of this package starts, since under install() this import leads back to them.
__import__("numba")
