/* A quicker RandomState(integer). An __init__ in Python would slow every other way to make one. */
#include "python/native.h"

static initproc hosts_init;
static PyObject *make_twister;

static int init(PyObject *self, PyObject *args, PyObject *keywords) {
    if (keywords || PyTuple_GET_SIZE(args) != 1 || !PyLong_CheckExact(PyTuple_GET_ITEM(args, 0)))
        return hosts_init(self, args, keywords);
    PyObject *seeded = Py_BuildValue("(N)", PyObject_Call(make_twister, args, NULL));
    int status = seeded ? hosts_init(self, seeded, NULL) : -1;
    Py_XDECREF(seeded);
    return status;
}

static PyObject *seed_through(PyObject *module, PyObject *args) {
    PyTypeObject *cls;
    PyObject *maker;
    if (!PyArg_ParseTuple(args, "O!O", &PyType_Type, &cls, &maker))
        return NULL;
    hosts_init = cls->tp_base->tp_init;
    make_twister = Py_NewRef(maker); /* an earlier one stays alive, as it may be running */
    cls->tp_init = init;
    Py_RETURN_NONE;
}

PyMethodDef construction_functions[] = {
    {"seed_through", seed_through, METH_VARARGS,
     "seed_through(cls, make_twister, /)\n--\n\nMake cls(integer) wrap make_twister(integer)."},
    {0},
};
