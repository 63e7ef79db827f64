/* Reads a tensor through functions that PyTorch exports, since we are not built against it. Each
 * `handle` is the address of an at::Tensor. */
#ifndef XT_TORCH_TENSORS_H
#define XT_TORCH_TENSORS_H
#include "call.h"

/* It takes a CPU tensor whose elements fill a stretch of memory, in any order of the axes. */
Refusal read_tensor(void *handle, bool is_written, xt_tensor *tensor);

bool have_same_shape(void *first, void *second);
bool are_apart(const xt_tensor *first, const xt_tensor *second);

XT_INLINE size_t bytes_of(const xt_tensor *tensor) {
    return tensor->count * xt_size_of(tensor->dtype);
}

#endif
