/* Finds the state of a random.Random, and makes numbers from it as CPython does. */
#ifndef XT_RANDOM_OBJECT_H
#define XT_RANDOM_OBJECT_H
#include "python/engines/state.h"

/* A _random.Random. The layout is private, so stdlib/_self_check.py proves it before any use. */
typedef struct {
    PyObject ob_base;
    uint32_t pos, block[XT_MT_WORDS];
} RandomObject;

extern PyTypeObject *cpython_random_class;
extern PyObject *math_module;
extern Py_ssize_t gauss_next_offset; /* of that slot in our Random */

/* Our Random has a slot that may name an engine's State, or a random.Random to draw from. */
XT_INLINE PyObject *holder_of_state(PyObject *self, const Binding *binding) {
    PyObject *other = binding->offset ? *field_at(self, binding->offset) : NULL;
    return other ? other : self;
}

XT_INLINE bool is_random_object(PyObject *holder, PyObject *self) {
    return holder == self || Py_IS_TYPE(holder, cpython_random_class);
}

XT_INLINE xt_engine view_inside(PyObject *object) {
    RandomObject *random = (RandomObject *)object;
    return (xt_engine){XT_MT19937, random->block, &random->pos};
}

XT_INLINE bool locate(PyObject *self, const Binding *binding, Access *access) {
    PyObject *holder = holder_of_state(self, binding);
    if (is_random_object(holder, self))
        open_access(access, view_inside(holder), NULL, holder);
    else if (Py_IS_TYPE(holder, &state_type))
        open_state(access, (State *)holder);
    else
        return false;
    return true;
}

/* A float, or an int so small that sums and differences of two are exact as doubles. */
XT_INLINE bool read_float(PyObject *arg, double *value) {
    int64_t whole;
    if (arg && PyFloat_CheckExact(arg))
        *value = PyFloat_AS_DOUBLE(arg);
    else if (read_int(arg, &whole) && whole >= -(INT64_C(1) << 52) && whole <= INT64_C(1) << 52)
        *value = (double)whole;
    else
        return false;
    return true;
}

#define CALLS_RANDBELOW (CALLS(_randbelow) | CALLS(getrandbits))

/* getrandbits(bits) for 1 <= bits <= 64: whole words low first, then the top of the last word. */
XT_INLINE uint64_t next_bits(const xt_engine *engine, int bits) {
    uint64_t first = xt_next_u32(engine);
    if (bits <= 32)
        return first >> (32 - bits);
    return (uint64_t)(xt_next_u32(engine) >> (64 - bits)) << 32 | first;
}

/* _randbelow(n) for n > 0. */
XT_INLINE uint64_t next_below(const xt_engine *engine, uint64_t n) {
    for (const int bits = xt_bit_length(n);;) {
        uint64_t value = next_bits(engine, bits);
        if (value < n)
            return value;
    }
}

XT_INLINE bool draw_below_once(Call *call, uint64_t n, uint64_t *value) {
    const xt_engine engine = call->access.source.engine;
    if (!enter(&call->access))
        return false;
    *value = next_below(&engine, n);
    leave(&call->access);
    return true;
}

#endif
