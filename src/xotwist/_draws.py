"""Opens the lazy Dask arrays that 0.1.0 pickled, which name this module's Draw."""

from typing import Any

from .dask import _Draw


class Draw:
    def __new__(cls, dtype: Any, bits: int, fields: dict[str, float]) -> Any:
        if dtype.kind == "c":
            # The square root of a square is exact, so the scale comes back to the last bit.
            return _Draw("complex_gaussian", dtype, bits, {"variance": fields["scale"] ** 2})
        return _Draw("gaussian" if bits == 128 else "uniform", dtype, bits, {})
