/* State: the memory of one of our engines, with its lock. */
#ifndef XT_STATE_H
#define XT_STATE_H
#include "python/method.h"

typedef struct {
    PyObject ob_base;
    Lock *lock;
    xt_engine engine;
    uint64_t memory[]; /* an xt_xoshiro or an xt_mt */
} State;

extern PyTypeObject state_type;

XT_INLINE State *state_in(PyObject *self, Py_ssize_t offset) {
    PyObject *state = *field_at(self, offset);
    return state && Py_IS_TYPE(state, &state_type) ? (State *)state : NULL;
}

XT_INLINE void open_state(Access *access, State *state) {
    open_access(access, state->engine, (PyObject *)state->lock, (PyObject *)state);
}

/* NumPy's callbacks for our engines, by which a Generator on one is recognised. */
uint64_t xoshiro_u64(void *state);
uint64_t mt_u64(void *state);

#endif
