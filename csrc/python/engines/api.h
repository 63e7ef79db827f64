/* What the engines' classes and Python tell each other through cffi. */
#ifndef XT_PYTHON_ENGINES_API_H
#define XT_PYTHON_ENGINES_API_H
#include "common.h"

/* Offsets into any numpy.random.BitGenerator, which _engines/bit_generator.py finds. */
typedef struct {
    ptrdiff_t sequence, lock, capsule, callbacks;
} xt_bit_generator_fields;

/* The class from which Engine derives, and the offsets of Engine's slots. */
typedef struct {
    struct _typeobject *base;
    ptrdiff_t state, seeding;
} xt_engine_class;

/* An engine that has a class of ours. */
typedef struct {
    xt_engine_kind kind;
    size_t bytes, cursor_offset;
    void (*start)(void *memory, uint64_t seed);
    /* NumPy's callbacks, as in its bitgen_t. */
    uint64_t (*next_uint64)(void *memory);
    uint32_t (*next_uint32)(void *memory);
    double (*next_double)(void *memory);
    uint64_t (*next_raw)(void *memory);
} xt_our_engine;

extern xt_bit_generator_fields xt_bit_generator_layout;
extern xt_engine_class xt_engine_layout;
extern const xt_our_engine xt_our_engines[2];

#endif
