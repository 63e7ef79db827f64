/* Finds the state of a random.Random, and makes numbers from it as CPython does. */
#ifndef XT_RANDOM_OBJECT_H
#define XT_RANDOM_OBJECT_H
#include "numpy_values.h"
#include "python/engines/state.h"
#include "python/hosts/stdlib/api.h"

/* A _random.Random. The layout is private, so _hosts/stdlib/states.py proves it before use. */
typedef struct {
    PyObject ob_base;
    uint32_t pos, block[XT_MT_WORDS];
} RandomObject;

extern const Family stdlib_family;
extern const Method stdlib_number_methods[], stdlib_distribution_methods[],
    stdlib_sequence_methods[];

extern PyObject *gauss_next_name;

/* Whether sums and differences of two such integers are exact as doubles. */
XT_INLINE bool is_exact_in_sums(int64_t whole) {
    return whole >= -(INT64_C(1) << 52) && whole <= INT64_C(1) << 52;
}

XT_INLINE bool read_float(PyObject *arg, double *value) {
    int64_t whole;
    if (arg && PyFloat_CheckExact(arg))
        *value = PyFloat_AS_DOUBLE(arg);
    else if (read_int(arg, &whole) && is_exact_in_sums(whole))
        *value = (double)whole;
    else
        return false;
    return true;
}

XT_INLINE bool read_int_at(Call *call, int place, int64_t low, int64_t high, int64_t *value) {
    if (!read_int(call->arg[place], value)) {
        int64_t numpys; /* a temporary lets the caller's variable stay in a register */
        if (!expect_argument(call, place, read_numpy_int64(call->arg[place], &numpys)))
            return false;
        *value = numpys;
    }
    return expect_argument(call, place, *value >= low && *value <= high);
}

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
    if (!begin_short_draw(&call->access))
        return false;
    *value = next_below(&engine, n);
    end_short_draw(&call->access);
    return true;
}

#endif
