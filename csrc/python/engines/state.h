/* State: the memory of one of our engines, with its lock. */
#ifndef XT_STATE_H
#define XT_STATE_H
#include "python/call/method.h"
#include "python/engines/api.h"
#include <../src/xotwist/include/xotwist.h> /* it is installed with the package */

typedef struct {
    PyObject ob_base;
    Lock *lock;
    xt_engine engine;
    /* What xotwist_borrow returns. It lies in `memory`: over an xt_xoshiro, whose fields are its
     * first, or behind an xt_mt. */
    xotwist_rng *lent;
    uint64_t memory[]; /* an xt_xoshiro or an xt_mt */
} State;

extern PyTypeObject state_type;
bool add_state_type(PyObject *module);
bool is_engine_class(PyObject *cls);

uint64_t twister_u64(void *state);
uint32_t twister_u32(void *state);
double twister_uniform(void *state);
struct bitgen callbacks_of(xt_engine engine);

XT_INLINE State *state_in(PyObject *self, Py_ssize_t offset) {
    PyObject *state = *field_at(self, offset);
    return state && Py_IS_TYPE(state, &state_type) ? (State *)state : NULL;
}

XT_INLINE bool view_if_free(const State *state, xt_engine *engine) {
    *engine = state->engine;
    return !state->lock->owner;
}

XT_INLINE void open_state(Access *access, State *state) {
    open_access(access, state->engine, (PyObject *)state, (PyObject *)state->lock,
                BUSY_IN_OUR_LOCK);
}

#endif
