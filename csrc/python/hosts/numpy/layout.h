/* Finds the state inside a Generator or a RandomState, ours or NumPy's own. */
#ifndef XT_NUMPY_LAYOUT_H
#define XT_NUMPY_LAYOUT_H
#include "python/call/numpy_api.h"
#include "python/engines/state.h"
#include "python/hosts/numpy/api.h"
#include "samplers/numpy/host.h"

/* False if the class or the bit generator is unknown. */
XT_INLINE bool view_state(const xt_class_layout *layout, PyObject *self, xt_engine *engine) {
    if (!layout->callbacks)
        return false;
    const bitgen_t *bitgen = (bitgen_t *)field_at(self, layout->callbacks);
    return xt_view_bit_generator((void *)bitgen->next_uint64, bitgen->state, engine);
}

XT_INLINE Py_ssize_t busy_offset_of(PyObject *lock) {
    if (Py_IS_TYPE(lock, xt_numpy_layouts.lock.cls))
        return xt_numpy_layouts.lock.busy;
    return Py_IS_TYPE(lock, &lock_type) ? BUSY_IN_OUR_LOCK : ALWAYS_BUSY;
}

XT_INLINE bool is_legacy(const Call *call) { return call->access.source.spare; }

XT_INLINE bool counts_in_int32(const Call *call) { return sizeof(long) == 4 && is_legacy(call); }

/* RandomState's counts are of C's long, which has 32 bits on Windows. The samplers make int64. */
XT_INLINE PyObject *as_counts(const Call *call, PyObject *result) {
    if (counts_in_int32(call) && result && result != PASS && PyArray_Check(result))
        Py_SETREF(result, PyArray_Cast((PyArrayObject *)result, NPY_LONG));
    return result;
}

#endif
