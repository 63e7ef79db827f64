/* Finds the state inside a Generator or a RandomState, ours or NumPy's own.
 *
 * Their layouts are private. _hosts/numpy/layouts.py proves each and then gives it to this file.
 * Without its proof, a class or a bit generator is not recognised, and its calls go to NumPy. */
#ifndef XT_NUMPY_LAYOUT_H
#define XT_NUMPY_LAYOUT_H
#include "python/call/numpy_api.h"
#include "python/engines/state.h"

/* Offsets into the object, or all 0. Only RandomState has a spare, and may have a cache. */
typedef struct {
    Py_ssize_t bit_generator, callbacks, lock, spare, binomial_cache;
} ClassLayout;

extern ClassLayout generator_layout, random_state_layout;

/* A bit generator is known by its next_uint64. The offsets are from the `state` of its bitgen_t. */
typedef struct {
    void *next_uint64;
    xt_engine_kind kind;
    bool points_to_words; /* rather than starts with them */
    size_t cursor_offset;
} BitGeneratorLayout;

extern BitGeneratorLayout bit_generator_layouts[]; /* the last is empty */

/* CPython's lock, as NumPy uses it. */
extern PyTypeObject *numpy_lock_type;
extern LockKind numpy_lock_kind;

/* Returns the kind of self's lock, or NULL if that or the bit generator is unknown. */
XT_INLINE const LockKind *view_state(const ClassLayout *layout, PyObject *self, xt_engine *engine) {
    if (!layout->callbacks)
        return NULL;
    const bitgen_t *bitgen = (bitgen_t *)field_at(self, layout->callbacks);
    const BitGeneratorLayout *known = bit_generator_layouts;
    while (known->next_uint64 && known->next_uint64 != (void *)bitgen->next_uint64)
        known++;
    if (!known->next_uint64)
        return NULL;
    char *state = bitgen->state;
    *engine = (xt_engine){known->kind, known->points_to_words ? *(void **)state : state,
                          state + known->cursor_offset};
    PyObject *lock = *field_at(self, layout->lock);
    return Py_IS_TYPE(lock, numpy_lock_type) ? &numpy_lock_kind
           : Py_IS_TYPE(lock, &lock_type)    ? &our_lock_kind
                                             : NULL;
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
