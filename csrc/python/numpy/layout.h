/* Finds the state inside a Generator or a RandomState, ours or NumPy's own.
 *
 * Their layouts are private. _numpy/layouts.py proves each and then gives it to this file. Without
 * its proof, a class or a bit generator is not recognised, and its calls go to NumPy. */
#ifndef XT_NUMPY_LAYOUT_H
#define XT_NUMPY_LAYOUT_H
#include "python/arrays/numpy_api.h"
#include "python/engines/state.h"

/* Offsets into the object, or all 0. Only RandomState has a spare. */
typedef struct {
    Py_ssize_t bit_generator, callbacks, lock, spare;
} ClassLayout;

extern ClassLayout generator_layout, random_state_layout;

/* A bit generator is known by its next_uint64. */
extern void *numpy_callbacks[XT_PCG64DXSM + 1];

typedef struct {
    uint64_t *words;
    xt_half half;
} numpy_pcg;

XT_INLINE bool view_of(const bitgen_t *bitgen, xt_engine *engine) {
    void *callback = (void *)bitgen->next_uint64;
    numpy_pcg *pcg = bitgen->state;
    if (!callback)
        return false;
    if (callback == numpy_callbacks[XT_PCG64])
        *engine = (xt_engine){XT_PCG64, pcg->words, &pcg->half};
    else if (callback == numpy_callbacks[XT_MT19937] || callback == (void *)mt_u64)
        *engine = xt_mt_view(bitgen->state);
    else if (callback == (void *)xoshiro_u64)
        *engine = xt_xoshiro_view(bitgen->state);
    else if (callback == numpy_callbacks[XT_PCG64DXSM])
        *engine = (xt_engine){XT_PCG64DXSM, pcg->words, &pcg->half};
    else
        return false;
    return true;
}

/* Returns the lock, or NULL if the bit generator or its lock is of another kind. */
XT_INLINE PyObject *view_by(const ClassLayout *layout, PyObject *self, xt_engine *engine) {
    if (!layout->callbacks || !view_of((bitgen_t *)field_at(self, layout->callbacks), engine))
        return NULL;
    PyObject *lock = *field_at(self, layout->lock);
    return Py_IS_TYPE(lock, host_locks.type) || Py_IS_TYPE(lock, &lock_type) ? lock : NULL;
}

XT_INLINE bool locate_by(const ClassLayout *layout, PyObject *self, Access *access) {
    xt_engine engine;
    PyObject *lock = view_by(layout, self, &engine);
    if (!lock)
        return false;
    open_access(access, engine, lock, *field_at(self, layout->bit_generator));
    if (layout->spare)
        access->source.spare = (xt_spare *)field_at(self, layout->spare);
    return true;
}

XT_INLINE bool in_generator(PyObject *self, const Binding *binding, Access *access) {
    return locate_by(&generator_layout, self, access);
}

XT_INLINE bool in_random_state(PyObject *self, const Binding *binding, Access *access) {
    return locate_by(&random_state_layout, self, access);
}

XT_INLINE bool is_legacy(const Call *call) { return call->access.source.spare; }

/* RandomState counts in C's long. Where that is 32 bits, as on Windows, NumPy keeps those calls. */
XT_INLINE bool counts_in_int64(const Call *call) { return sizeof(long) == 8 || !is_legacy(call); }

#endif
