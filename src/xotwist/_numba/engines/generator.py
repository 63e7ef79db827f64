"""An engine's `generator()` in compiled code: its type, and its way out to Python and back."""

from typing import Any

from numba.core import cgutils, types
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate, bound_function, infer_getattr
from numba.extending import NativeValue, box, lower_builtin, models, register_model, unbox

from .representation import EngineType, engine_type


class GeneratorType(types.NumPyRandomGeneratorType):
    """It inherits numba's `bit_generator`, `shuffle` and `permutation`."""

    def __init__(self) -> None:
        types.Type.__init__(self, "Generator(Xoshiro256)")


generator_type = GeneratorType()


@register_model(GeneratorType)
class _GeneratorModel(models.StructModel):
    def __init__(self, manager: Any, numba_type: GeneratorType) -> None:
        super().__init__(manager, numba_type, [("bit_generator", engine_type)])


def engine_of(builder: Any, generator: Any) -> Any:
    return builder.extract_value(generator, 0)


@infer_getattr
class _EngineMethods(AttributeTemplate):
    key = EngineType

    @bound_function("xotwist.generator")
    def resolve_generator(self, engine: EngineType, args: Any, kwargs: Any) -> Any:
        return None if args or kwargs else generator_type()


@lower_builtin("xotwist.generator", EngineType)
def _generator(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    generator = cgutils.make_anonymous_struct(builder, arguments)
    return impl_ret_borrowed(context, builder, generator_type, generator)


@box(GeneratorType)
def _box(numba_type: GeneratorType, value: Any, c: Any) -> Any:
    engine = c.box(engine_type, engine_of(c.builder, value))
    generator = cgutils.alloca_once_value(c.builder, engine)
    with c.builder.if_then(cgutils.is_not_null(c.builder, engine)):
        c.builder.store(c.pyapi.call_method(engine, "generator"), generator)
        c.pyapi.decref(engine)
    return c.builder.load(generator)


@unbox(GeneratorType)
def _unbox(numba_type: GeneratorType, generator: Any, c: Any) -> Any:
    builder = c.builder
    result = c.context.make_helper(builder, generator_type)
    failed = cgutils.alloca_once_value(builder, cgutils.true_bit)
    engine = c.pyapi.object_getattr_string(generator, "bit_generator")
    with builder.if_then(cgutils.is_not_null(builder, engine)):
        native = c.unbox(engine_type, engine)
        c.pyapi.decref(engine)
        result.bit_generator = native.value
        builder.store(native.is_error, failed)
    return NativeValue(result._getvalue(), is_error=builder.load(failed))
