/* The table that xotwist.h imports, and the lending of engines. */
#include "c_draws.h"
#include "numba/api.h"

static State *state_of(PyObject *engine) {
    State *state = is_engine_class((PyObject *)Py_TYPE(engine))
                       ? state_in(engine, xt_engine_layout.state)
                       : NULL;
    if (!state)
        PyErr_Format(PyExc_TypeError, "expected a Xoshiro256 or an MT19937 of xotwist's, not %R",
                     Py_TYPE(engine));
    return state;
}

/* The borrower draws in place. So Python code that it calls meanwhile never gets the same word. */
static xotwist_rng *borrow(PyObject *engine) {
    State *state = state_of(engine);
    return state && lock_acquire(state->lock) ? state->lent : NULL;
}

static int release(PyObject *engine) {
    State *state = state_of(engine);
    if (!state)
        return -1;
    if (!lock_is_held(state->lock)) {
        PyErr_SetString(PyExc_RuntimeError, "this thread has not borrowed the engine");
        return -1;
    }
    const char *error = state->lent->error;
    state->lent->error = NULL;
    lock_release(state->lock);
    if (error && !PyErr_Occurred()) /* the caller may be on its way out with another */
        PyErr_SetString(PyExc_ValueError, error);
    return error ? -1 : 0;
}

static PyObject *c_table(PyObject *module, PyObject *unused) {
    static xotwist_table_ table;
    prepare_c_draws();
    Py_BEGIN_CRITICAL_SECTION(module);
    if (!table.version)
        table = (xotwist_table_){
            .version = XOTWIST_API_VERSION,
            .fill = fill_for_c,
            .twister_u64 = twister_u64,
            .twister_u32 = twister_u32,
            .twister_uniform = twister_uniform,
            .borrow = borrow,
            .release = release,
            .inlines = c_inlines,
            .normal_edges = xt_numba_normal_edges,
            .exponential_edges = xt_numba_exponential_edges,
            .normal_widths = xt_numba_normal_widths,
            .exponential_widths = xt_numba_exponential_widths,
        };
    Py_END_CRITICAL_SECTION();
    return PyCapsule_New(&table, XOTWIST_CAPSULE_, NULL);
}

PyMethodDef c_table_functions[] = {
    {"numpys_c_draws", numpys_c_draws, METH_NOARGS, "numpys_c_draws()\n--\n\n"},
    {"c_table", c_table, METH_NOARGS, "c_table()\n--\n\nThe capsule for xotwist.h."},
    {0},
};
