#include "tensors.h"

static xt_dtype dtype_of(void *handle) {
    int32_t code;
    const bool is_listed = !xt_torch.call.get_dtype(handle, &code) &&
                           (uint32_t)code < XT_COUNT(xt_torch.dtype_by_code);
    return is_listed ? xt_torch.dtype_by_code[code] : XT_T_DTYPES;
}

/* Returns the number of axes, or -1. */
static int64_t read_shape(void *handle, int64_t **lengths) {
    int64_t axes;
    const bool fails =
        xt_torch.call.get_dim(handle, &axes) || xt_torch.call.get_sizes(handle, lengths);
    return fails ? -1 : axes;
}

/* Whether each stride is the product of the lengths of the axes that have smaller ones. */
static bool is_dense(void *handle, int64_t count) {
    int64_t *lengths, *strides, covered = 1;
    const int64_t axes = read_shape(handle, &lengths);
    if (xt_torch.call.get_strides(handle, &strides))
        return false;
    for (int64_t axis = 0; axis < axes; axis++)
        if (lengths[axis] > 1 && strides[axis] == covered) {
            covered *= lengths[axis];
            axis = -1; /* the next stride may be that of any axis, so start again */
        }
    return covered == count;
}

Refusal read_tensor(void *handle, bool is_written, xt_tensor *tensor) {
    const xt_torch_functions *call = &xt_torch.call;
    int64_t count, storage_bytes;
    int32_t device = xt_torch.cpu_code; /* a written tensor is on the CPU, or no CPU kernel ran */
    void *data;
    tensor->identity = *(void **)handle;
    tensor->is_contiguous = true;
    if ((tensor->dtype = dtype_of(handle)) == XT_T_DTYPES)
        return OTHER_DTYPE;
    if ((!is_written && call->get_device_type(handle, &device)) || device != xt_torch.cpu_code ||
        call->get_numel(handle, &count) || count == 0 ||
        (count > 1 && call->is_contiguous(handle, &tensor->is_contiguous)))
        return NO_ELEMENTS;
    if (!tensor->is_contiguous && !is_dense(handle, count))
        return HAS_GAPS;
    tensor->count = (size_t)count;
    /* A program can free the storage of a tensor that it keeps. */
    if (call->get_storage_size(handle, &storage_bytes) ||
        (size_t)storage_bytes < bytes_of(tensor) ||
        (is_written ? call->get_data_ptr : call->get_const_data_ptr)(handle, &data) || !data ||
        (uintptr_t)data & (xt_size_of(tensor->dtype) - 1))
        return NO_ELEMENTS;
    tensor->data = data;
    return NOT_REFUSED;
}

bool have_same_shape(void *first, void *second) {
    int64_t *one, *other;
    const int64_t axes = read_shape(first, &one);
    return axes >= 0 && read_shape(second, &other) == axes &&
           memcmp(one, other, (size_t)axes * sizeof *one) == 0;
}

bool are_apart(const xt_tensor *first, const xt_tensor *second) {
    return first->data + bytes_of(first) <= second->data ||
           second->data + bytes_of(second) <= first->data;
}
