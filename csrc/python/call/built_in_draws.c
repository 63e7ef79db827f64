/* Each method's row in CPython's table gets a function of ours. The hash of a bound method depends
 * on that function, and numba looks them up by it, so meanwhile we supply the old hash too. */
#include "built_in_draws.h"
#include "verified_call.h"

typedef PyObject *TakesArray(PyObject *self, PyObject *const *args, Py_ssize_t count);

typedef struct {
    const char *name;
    int flags;
    PyCFunction ours;
    const char *title; /* NULL if it does not draw, and matters only to the verification */
    PyMethodDef *row;
    PyCFunction own;
    Label label;
} BuiltIn;

enum { RANDOM, GETRANDBITS, SETSTATE, SEED, BUILT_INS };
static BuiltIn built_ins[BUILT_INS];
static hashfunc own_hash;

static PyObject *call_own(const BuiltIn *method, PyObject *self, PyObject *const *args,
                          Py_ssize_t count) {
    return method->flags == METH_FASTCALL
               ? ((TakesArray *)(void (*)(void))method->own)(self, args, count)
               : method->own(self, args[0]);
}

static PyObject *observe(const BuiltIn *method, PyObject *self, PyObject *const *args,
                         Py_ssize_t count) {
    if (!is_observed())
        return call_own(method, self, args, count);
    const ObservedCall call = {.self = self};
    VerifiedCall verified;
    if (!begin_verified_call(&verified, &call, false))
        return NULL;
    const Stopwatch stopwatch =
        method->title && is_profiled() ? start_stopwatch(false) : (Stopwatch){0};
    PyObject *result = call_own(method, self, args, count);
    stop_stopwatch(&stopwatch, &method->label, XT_BY_BUILT_IN);
    result = end_verified_call(&verified, result, false);
    leave_ended_profiles();
    return result;
}

static PyObject *observe_random(PyObject *self, PyObject *unused) {
    return observe(&built_ins[RANDOM], self, &unused, 0);
}

static PyObject *observe_getrandbits(PyObject *self, PyObject *bits) {
    return observe(&built_ins[GETRANDBITS], self, &bits, 1);
}

static PyObject *observe_setstate(PyObject *self, PyObject *state) {
    return observe(&built_ins[SETSTATE], self, &state, 1);
}

static PyObject *observe_seed(PyObject *self, PyObject *const *args, Py_ssize_t count) {
    return observe(&built_ins[SEED], self, args, count);
}

static BuiltIn built_ins[BUILT_INS] = {
    [RANDOM] = {"random", METH_NOARGS, observe_random, .title = "built-in random()"},
    [GETRANDBITS] = {"getrandbits", METH_O, observe_getrandbits, .title = "built-in getrandbits()"},
    [SETSTATE] = {"setstate", METH_O, .ours = observe_setstate},
    [SEED] = {"seed", METH_FASTCALL, .ours = AS_CFUNCTION(observe_seed)},
};

static Py_hash_t hash_as_before(PyObject *function) {
    PyCFunctionObject *bound = (PyCFunctionObject *)function;
    for (int i = 0; i < BUILT_INS; i++)
        if (bound->m_ml == built_ins[i].row) {
            PyMethodDef row = {.ml_meth = built_ins[i].own};
            PyCFunctionObject before = *bound;
            before.m_ml = &row;
            return own_hash((PyObject *)&before);
        }
    return own_hash(function);
}

PyObject *watch_built_in_draws(PyObject *module, PyObject *cls) {
    if (!own_hash)
        own_hash = PyCFunction_Type.tp_hash;
    PyCFunction_Type.tp_hash = hash_as_before;
    for (BuiltIn *method = built_ins; method < built_ins + BUILT_INS; method++) {
        for (PyMethodDef *row = ((PyTypeObject *)cls)->tp_methods; !method->row && row->ml_name;
             row++)
            if (strcmp(row->ml_name, method->name) == 0 && row->ml_flags == method->flags) {
                method->own = row->ml_meth;
                method->label = label_of(method->title ? method->title : "", "", "");
                method->row = row;
            }
        if (method->row)
            method->row->ml_meth = method->ours;
    }
    Py_RETURN_NONE;
}

void unwatch_built_in_draws(void) {
    for (int i = 0; i < BUILT_INS; i++)
        if (built_ins[i].row)
            built_ins[i].row->ml_meth = built_ins[i].own;
    if (PyCFunction_Type.tp_hash == hash_as_before)
        PyCFunction_Type.tp_hash = own_hash;
}
