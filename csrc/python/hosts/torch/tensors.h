/* Reads a tensor through its Python methods, since we are not built against PyTorch. */
#ifndef XT_TORCH_TENSORS_H
#define XT_TORCH_TENSORS_H
#include "python/call/native.h"

#include "python/call/method.h"
#include "samplers/torch/dtypes.h"

typedef struct {
    char *data;
    size_t count;
    xt_dtype dtype;
    bool is_contiguous;
} Tensor;

/* It takes a plain tensor or parameter whose elements fill a stretch of memory, in any order of the
 * axes. For anything else it returns false, and the call is passed on. */
bool read_tensor(Call *call, int place, Tensor *tensor);

bool has_one_axis(PyObject *tensor);
bool have_same_shape(PyObject *first, PyObject *second);

extern PyMethodDef torch_tensor_functions[];

#endif
