"""The operators that have a kernel of ours, and the calls on which the self-check compares them.

In the examples, t(dtype) is a new tensor, and the first argument is the one that is filled. The
16-bit floats are `half` and `bfloat`, unless the variant leaves those to PyTorch.

No example may start PyTorch's threads, or a child that the program forks later could hang. So each
first example is too short for MKL's threads, and each tensor of chances too short for PyTorch's.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch

_Tensor = torch._C.TensorBase  # whose methods cannot be mocked


class Operator(NamedTuple):
    name: str
    stub: str
    parameters: str  # of its kernel, before the generator, as C++ spells them in a name
    call: Callable[..., Any]  # takes a generator, and the arguments of an example
    variants: int  # see csrc/python/hosts/torch/operators.c
    examples: str


def _calling(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda generator, *args: method(*args, generator=generator)


def _multinomial(generator: torch.Generator, out: torch.Tensor, weights: torch.Tensor) -> Any:
    draw = torch._C._VariableFunctions.multinomial
    return draw(weights, out.size(-1), True, generator=generator, out=out)


_ITERATOR, _TENSOR = "RNS_18TensorIteratorBaseE", "RKNS_10TensorBaseE"

# In the order of xt_torch_stub.
OPERATORS = [
    Operator(
        *("uniform_", "uniform_stub", f"{_ITERATOR}dd", _calling(_Tensor.uniform_), 4),
        "t(float32, 99), -1.3, 4.1; t(bfloat), -1.3, 4.1; t(float64), -1.3, 4.1; t(float32); "
        "t(float32), 1.0, 1.000001; t(float64), 1.0, 1 + 1e-15; t(half), -1e-7, 0.0; "
        "t(half), above(1 + 2**-11), above(1 + 5 * 2**-11); t(float32, transposed=True); "
        "t(any_float, 19), -sweep(1e-9, 1e4), sweep(1e-9, 1e4); t(float32, sweep(1, 10**5))",
    ),
    Operator(
        *("normal_", "normal_stub", f"{_TENSOR}dd", _calling(_Tensor.normal_), 16),
        "t(float32, 99); t(bfloat), 1.3, 3.1; t(float64, 15), -1.3, 3.1; t(float64, 14), 0.1, 0.7; "
        "t(float32, 1); t(half, 15), 1.3, 3.1; t(float32, 4800), 1.3, 3.1; t(float32, 16); "
        "t(float32); t(float64), 1.3, 3.1; t(half), 1.3, 3.1; t(half), 0.0, 1e-5; "
        "t(any_float, sweep(1, 40)), -sweep(1e-9, 1e4), sweep(1e-9, 1e4); "
        "t(float32, sweep(1, 10**5))",
    ),
    Operator(
        *("exponential_", "exponential_stub", f"{_ITERATOR}d", _calling(_Tensor.exponential_), 2),
        "t(float32, 99); t(float64), 3.1; t(bfloat), 3.1; t(half, 30000), 3.1; "
        "t(float32, transposed=True), 0.3; t(any_float, 19), sweep(1e-30, 1e30); "
        "t(float32, sweep(1, 10**5))",
    ),
    Operator(
        *("bernoulli_.float", "bernoulli_scalar_stub", f"{_TENSOR}d"),
        *(_calling(_Tensor.bernoulli_), 1),
        "t(float32, 99), 0.9; t(float64); t(bool), 0.3; t(bfloat16), 1.0; t(int64), 0.0; "
        "t(float16, transposed=True), 0.3; t(any_dtype, 99), 1 / (1 + sweep(1e-9, 1e9)); "
        "t(float32, sweep(1, 10**5))",
    ),
    Operator(
        *("bernoulli_.Tensor", "bernoulli_tensor_stub", f"{_TENSOR}S4_"),
        *(_calling(_Tensor.bernoulli_), 1),
        "t(float32, 999), chances(float32, 999); t(bool, 999), chances(float64, 999); "
        "t(int64, 999), chances(float16, 999); t(bfloat16, 999), chances(bfloat16, 999); "
        "t(any_dtype, n := sweep(1, 10**4)), chances(any_float, n)",
    ),
    Operator(
        *("random_", "random_stub", _ITERATOR, _calling(_Tensor.random_), 1),
        "t(float32, 99); t(float64); t(bfloat16); t(float16); t(bool); t(uint8); t(int8); "
        "t(int16); t(int32); t(int64); t(any_dtype, sweep(1, 10**5))",
    ),
    Operator(
        *("random_.from", "random_from_to_stub", f"{_ITERATOR}{{uint64}}{{int64}}"),
        *(_calling(_Tensor.random_), 1),
        "t(int64, 99), -5, 1000; t(int64), 2**28 - 1; t(int64), 2**28; t(int64), -9, None; "
        "t(int32), 2**28; t(float64), -5, 2**53; t(float32), -5, None; t(bfloat16), -9, 200; "
        "t(float16), 3, 4; t(int8, transposed=True), -128, 128; t(bool), 0, 2; "
        "t(uint16), 3, 60000; t(uint32), 3, 2**32; "
        "t(int64, 19), -sweep(1, 10**18), sweep(1, 10**18); "
        "t(int64, 19), sweep(1, 10**18); t(int64, sweep(1, 10**5)), 3, 1000",
    ),
    Operator(
        *("multinomial", "multinomial_with_replacement_stub", "RNS_6TensorERKS2_{int64}"),
        *(_multinomial, 2),
        "t(int64, 99), chances(float32, 9); t(int64), chances(bfloat, 999); "
        "t(int64), chances(half, 999); t(int64), chances(float64, 99); "
        "t(int64, 9000), chances(float32, 30000); t(int64, 99), chances(float32, 30000); "
        "t(int64, 600).view(3, -1), chances(float32, 30).view(3, -1); "
        "t(int64, sweep(2, 10**4)), chances(any_float, sweep(2, 10**4))",
    ),
]
