"""The usual case of Generator's commonest draws, written out: it is one word and a multiplication.

A call into C would take longer than that. In every other case the word stays in the stream, and C
makes the whole draw.
"""

import sys
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from ..._binding import lib
from .bare_call import external
from .c_functions import emit_call
from .inline_step import WORD

_REAL = ir.DoubleType()
# numba adds no fastmath flags to an operation that has a flag. This one affects only divisions.
_EXACT = ("arcp",)


class Attempt:
    """Each public method emits Generator's draw of that name. It counts if all `conditions` hold.

    `roundings` is the first field of the xt_bare_method, which is 0 until its self-check passes.
    """

    def __init__(self, context: Any, builder: Any, word: Any, roundings: Any) -> None:
        self._context, self._builder, self._word = context, builder, word
        self._roundings = roundings
        self.conditions = [cgutils.is_not_null(builder, roundings)]

    def random(self) -> Any:
        return self._times(self._bits(11, 53), _REAL(2.0**-53))

    def uniform(self, low: Any, high: Any) -> Any:
        width = self._builder.fsub(high, low, flags=_EXACT)
        return self._shifted(low, self._scale(width), self.random())

    def standard_normal(self) -> Any:
        return self._inside("normal", layer=self._bits(0, 9), position=self._bits(9, 52))

    def normal(self, loc: Any, scale: Any) -> Any:
        return self._shifted(loc, self._scale(scale), self.standard_normal())

    def standard_exponential(self) -> Any:
        return self._inside("exponential", layer=self._bits(3, 8), position=self._bits(11, 53))

    def exponential(self, scale: Any) -> Any:
        return self._builder.fmul(self._scale(scale), self.standard_exponential(), flags=_EXACT)

    def _bits(self, lowest: int, count: int) -> Any:
        return self._builder.and_(self._builder.lshr(self._word, WORD(lowest)), WORD(2**count - 1))

    def _times(self, whole: Any, real: Any) -> Any:
        return self._builder.fmul(self._builder.sitofp(whole, _REAL), real, flags=_EXACT)

    def _inside(self, ziggurat: str, layer: Any, position: Any) -> Any:
        """As `inside` in csrc/samplers/numpy/generator/ziggurat.h."""
        builder = self._builder

        def of_layer(table: str, item: Any) -> Any:
            pointer = external(builder.module, f"xt_numba_{ziggurat}_{table}", item.as_pointer())
            pointer.global_constant = True
            return builder.load(builder.gep(builder.load(pointer), [layer]))

        self.conditions.append(builder.icmp_unsigned("<", position, of_layer("edges", WORD)))
        return self._times(position, of_layer("widths", _REAL))

    def _scale(self, scale: Any) -> Any:
        """Require it to be finite and not negative. Its bits tell, whatever fastmath assumes."""
        builder = self._builder
        largest = builder.bitcast(_REAL(sys.float_info.max), WORD)
        self.conditions.append(builder.icmp_unsigned("<=", builder.bitcast(scale, WORD), largest))
        return scale

    def _shifted(self, shift: Any, scale: Any, value: Any) -> Any:
        builder = self._builder
        plain = builder.fadd(builder.fmul(scale, value, flags=_EXACT), shift, flags=_EXACT)
        result = cgutils.alloca_once_value(builder, plain)
        fuses = builder.icmp_unsigned("==", self._roundings, WORD(lib.XT_BARE_ROUNDS_ONCE))
        with cgutils.if_unlikely(builder, fuses):
            fused = emit_call(self._context, builder, "fused", [scale, value, shift])
            fused.attributes.add("readnone")
            builder.store(fused, result)
        return builder.load(result)
