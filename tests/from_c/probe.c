/* Hands the functions of xotwist.h to the tests. An engine is passed as its address. */
#include "probe.h"

static xotwist_rng own;

static PyObject *start(PyObject *module, PyObject *unused) {
    return xotwist_import() < 0 ? NULL : Py_BuildValue("");
}

static PyObject *zeros(PyObject *module, PyObject *unused) {
    memset(&own, 0, sizeof own);
    return PyLong_FromVoidPtr(&own);
}

static PyObject *seed(PyObject *module, PyObject *number) {
    own = xotwist_seed(PyLong_AsUnsignedLongLong(number));
    return PyLong_FromVoidPtr(&own);
}

static PyObject *stream(PyObject *module, PyObject *args) {
    unsigned long long base, condition, trial;
    const char *experiment;
    if (!PyArg_ParseTuple(args, "KsKK", &base, &experiment, &condition, &trial))
        return NULL;
    own = xotwist_stream(base, experiment, condition, trial);
    return PyLong_FromVoidPtr(&own);
}

static PyObject *borrow(PyObject *module, PyObject *engine) {
    xotwist_rng *rng = xotwist_borrow(engine);
    return rng ? PyLong_FromVoidPtr(rng) : NULL;
}

static PyObject *release(PyObject *module, PyObject *engine) {
    return xotwist_release(engine) < 0 ? NULL : Py_BuildValue("");
}

static PyObject *release_after_key_error(PyObject *module, PyObject *engine) {
    PyErr_SetNone(PyExc_KeyError);
    xotwist_release(engine);
    return NULL;
}

/* Returns the status and the engine's error. */
static PyObject *draw(PyObject *module, PyObject *args) {
    PyObject *address;
    const char *name;
    Py_buffer parameters, out;
    int singly;
    Py_ssize_t count;
    if (!PyArg_ParseTuple(args, "Osy*pw*n", &address, &name, &parameters, &singly, &out, &count))
        return NULL;
    xotwist_rng *rng = PyLong_AsVoidPtr(address);
    PyThreadState *thread = PyEval_SaveThread();
    const int status = draw_by_name(rng, name, parameters.buf, singly, out.buf, (size_t)count);
    PyEval_RestoreThread(thread);
    PyBuffer_Release(&parameters);
    PyBuffer_Release(&out);
    return Py_BuildValue("iz", status, rng->error);
}

static const xotwist_table_ *real_table;
static long calls;

static int counted_fill(xotwist_rng *rng, int which, const void *given, void *out, size_t count) {
    calls++;
    return real_table->fill(rng, which, given, out, count);
}

/* Takes the arguments of `draw`, and returns how often that called xotwist. */
static PyObject *calls_of(PyObject *module, PyObject *args) {
    xotwist_table_ counting = *(real_table = xotwist_imported_);
    counting.fill = counted_fill;
    xotwist_imported_ = &counting;
    calls = 0;
    Py_XDECREF(draw(module, args));
    xotwist_imported_ = real_table;
    return PyErr_Occurred() ? NULL : PyLong_FromLong(calls);
}

static PyMethodDef functions[] = {
    {"start", start, METH_NOARGS, NULL},
    {"zeros", zeros, METH_NOARGS, NULL},
    {"seed", seed, METH_O, NULL},
    {"stream", stream, METH_VARARGS, NULL},
    {"borrow", borrow, METH_O, NULL},
    {"release", release, METH_O, NULL},
    {"release_after_key_error", release_after_key_error, METH_O, NULL},
    {"draw", draw, METH_VARARGS, NULL},
    {"calls_of", calls_of, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "probe", .m_methods = functions};

PyMODINIT_FUNC PyInit_probe(void) {
    PyObject *module = PyModule_Create(&definition);
#ifdef Py_GIL_DISABLED
    if (module)
        PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    return module;
}
