"""Our forms of some of numba's functions, in LLVM's language."""

import re
from collections.abc import Iterable
from typing import Any

from llvmlite.binding import parse_assembly

from . import steps
from .code import FILL

LOOK_UPS = ("numba_get_np_random_state", "numba_get_py_random_state")
REFRESH = "numba_rnd_shuffle"
HELPERS = frozenset({*LOOK_UPS, REFRESH, FILL})  # every kernel gets ours

# numba's random(), and its uniform() of two doubles. Those of np.random have longer names.
_UNIFORM_NAME = (
    r"_ZN5numba\w+?\d\d(?:random_impl(?P<np>0)?|(?P<np_scaled>np_)?(?P<scaled>uniform_impl2))"
    r"12_3clocals_3e12_3clambda_3eB\w+E(?(scaled)dd)$"
)

# The types are spelt with stars, which every release of LLVM reads.
_TWISTER = "{ i32, [624 x i32], i32, double, i32 }"
_EXCEPTION = "{ i8*, i32, i8*, i8*, i32 }"

_DECLARATIONS = f"""
declare void @xt_numba_counted_twist({_TWISTER}*, i64*) nounwind willreturn
declare double @xt_numba_uniform_across_blocks({_TWISTER}*, i64*) nounwind willreturn cold
declare i32 @xt_numba_fill(i32, i8*, i8*, i8*, i8*, i64, i64*) nounwind
declare {_TWISTER}* @xt_numba_np_twister() readnone nounwind willreturn
declare {_TWISTER}* @xt_numba_py_twister() readnone nounwind willreturn
"""

# numba does not declare that its look-ups return, and so LLVM leaves them inside many a loop.
_HELPERS = f"""
@TALLY = global i64 0

define {_TWISTER}* @{LOOK_UPS[0]}() alwaysinline {{
  %twister = call {_TWISTER}* @xt_numba_np_twister()
  ret {_TWISTER}* %twister
}}

define {_TWISTER}* @{LOOK_UPS[1]}() alwaysinline {{
  %twister = call {_TWISTER}* @xt_numba_py_twister()
  ret {_TWISTER}* %twister
}}

define void @{REFRESH}({_TWISTER}* %twister) alwaysinline {{
  call void @xt_numba_counted_twist({_TWISTER}* %twister, i64* @TALLY)
  ret void
}}

define i32 @{FILL}(i32 %kind, i8* %state, i8* %next, i8* %given, i8* %out, i64 %count)
    alwaysinline {{
  %done = call i32 @xt_numba_fill(i32 %kind, i8* %state, i8* %next, i8* %given, i8* %out,
                                  i64 %count, i64* @TALLY)
  ret i32 %done
}}
"""

# A uniform's two words are tempered in one register, the first in its low half. Both branches end
# in one store of the count of used words, which lets a loop keep that in a register.
_DRAW = f"""
  %twister = call {_TWISTER}* @LOOK_UP()
  %at_used = getelementptr inbounds {_TWISTER}, {_TWISTER}* %twister, i64 0, i32 0
  %used = load i32, i32* %at_used
  %has_two = icmp ult i32 %used, 623
  br i1 %has_two, label %within, label %across
within:
  %index = zext i32 %used to i64
  %at_word = getelementptr inbounds {_TWISTER}, {_TWISTER}* %twister, i64 0, i32 1, i64 %index
  %at_pair = bitcast i32* %at_word to i64*
  %y0 = load i64, i64* %at_pair, align 4
  %two_more = add nuw i32 %used, 2
  %s1 = lshr i64 %y0, 11
  %m1 = and i64 %s1, u0x001FFFFF001FFFFF
  %y1 = xor i64 %y0, %m1
  %s2 = shl i64 %y1, 7
  %m2 = and i64 %s2, u0x9D2C56809D2C5680
  %y2 = xor i64 %y1, %m2
  %s3 = shl i64 %y2, 15
  %m3 = and i64 %s3, u0xEFC60000EFC60000
  %y3 = xor i64 %y2, %m3
  %s4 = lshr i64 %y3, 18
  %m4 = and i64 %s4, u0x00003FFF00003FFF
  %y4 = xor i64 %y3, %m4
  %first = and i64 %y4, u0xFFFFFFE0
  %high = shl i64 %first, 21
  %low = lshr i64 %y4, 38
  %bits = or i64 %high, %low
  %whole = sitofp i64 %bits to double
  %quick = fmul double %whole, 0x3CA0000000000000 ; 2^-53
  br label %done
across:
  %slow = call double @xt_numba_uniform_across_blocks({_TWISTER}* %twister, i64* @TALLY)
  %in_new_block = load i32, i32* %at_used
  br label %done
done:
  %value = phi double [%quick, %within], [%slow, %across]
  %now_used = phi i32 [%two_more, %within], [%in_new_block, %across]
  store i32 %now_used, i32* %at_used
"""

_RANDOM = f"""
define i32 @NAME(double* %result, {_EXCEPTION}** %exception) alwaysinline {{{_DRAW}
  store double %value, double* %result
  ret i32 0
}}
"""

_SCALED = f"""
define i32 @NAME(double* %result, {_EXCEPTION}** %exception, double %from, double %to)
    alwaysinline {{{_DRAW}
  %width = fsub double %to, %from
  %offset = fmul double %width, %value
  %scaled = fadd double %from, %offset
  store double %scaled, double* %result
  ret i32 0
}}
"""


def for_kernel(module: Any, functions: Iterable[str], tally: str) -> Any:
    """Return a module to link into a kernel that has these functions."""
    uniforms = "".join(map(_uniform, functions))
    return _parsed(module, (_HELPERS + uniforms).replace("TALLY", tally))


def for_random(module: Any, name: str) -> Any:
    """Return a module with our form of this function if it is random(), and otherwise None.

    No step of random() rounds, so it is the same with fastmath as without.
    """
    has_arguments = not name.endswith("E")  # their types follow the E of a mangled name
    if has_arguments or not (text := _uniform(name)):
        return None
    return _parsed(module, f"@TALLY = internal global i64 0\n{text}")


def _uniform(name: str) -> str:
    if not (match := re.match(_UNIFORM_NAME, name)) or not steps.UNIFORM.is_usable():
        return ""
    look_up = "xt_numba_np_twister" if match["np"] or match["np_scaled"] else "xt_numba_py_twister"
    text = _SCALED if match["scaled"] else _RANDOM
    return text.replace("NAME", name).replace("LOOK_UP", look_up)


def _parsed(model: Any, text: str) -> Any:
    module = parse_assembly(_DECLARATIONS + text)
    module.triple, module.data_layout = model.triple, model.data_layout
    return module
