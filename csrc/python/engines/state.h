/* State: the memory of one of our engines, with its lock. */
#ifndef XT_STATE_H
#define XT_STATE_H
#include "python/call/method.h"

typedef struct {
    PyObject ob_base;
    Lock *lock;
    xt_engine engine;
    uint64_t memory[]; /* an xt_xoshiro or an xt_mt */
} State;

extern PyTypeObject state_type;
bool add_state_type(PyObject *module);

XT_INLINE State *state_in(PyObject *self, Py_ssize_t offset) {
    PyObject *state = *field_at(self, offset);
    return state && Py_IS_TYPE(state, &state_type) ? (State *)state : NULL;
}

XT_INLINE void open_state(Access *access, State *state) {
    open_access(access, state->engine, (PyObject *)state, (PyObject *)state->lock, &our_lock_kind);
}

/* A row for each engine that has a class of ours. The last is empty. */
typedef struct {
    xt_engine_kind kind;
    size_t bytes, cursor_offset;
    void (*start)(void *memory, uint64_t seed);
    /* NumPy's callbacks, as in its bitgen_t. */
    uint64_t (*next_uint64)(void *memory);
    uint32_t (*next_uint32)(void *memory);
    double (*next_double)(void *memory);
    uint64_t (*next_raw)(void *memory);
} OurEngine;

extern const OurEngine OUR_ENGINES[];

#endif
