#include "stdlib_overrides.h"

/* In the order of the CALLS_ bits. */
static struct {
    const char *text;
    PyObject *name, *original;
    Py_ssize_t position; /* in class_dict */
} hooks[] = {
    {.text = "random"}, {.text = "getrandbits"}, {.text = "_randbelow"}, {.text = "randrange"}};

static PyObject *random_class, *class_dict;
PyMemberDef *gauss_next_slot;

/* A look at the entry's old place is three times faster than an attribute lookup. */
static bool still_in_place(size_t hook) {
#ifdef Py_GIL_DISABLED
    return false;
#else
    Py_ssize_t position = hooks[hook].position;
    PyObject *name, *value;
    return PyDict_Next(class_dict, &position, &name, &value) && name == hooks[hook].name &&
           value == hooks[hook].original;
#endif
}

static bool class_overrides(PyObject *type, size_t hook) {
    if (type == random_class && still_in_place(hook))
        return false;
    PyObject *found = PyObject_GetAttr(type, hooks[hook].name);
    if (!found)
        PyErr_Clear();
    Py_XDECREF(found);
    return found != hooks[hook].original;
}

bool overridden(PyObject *self, unsigned calls) {
    PyObject *attributes = random_class ? PyObject_GenericGetDict(self, NULL) : NULL;
    if (!attributes) {
        PyErr_Clear();
        return true;
    }
    bool found = false, has_attributes = PyDict_Size(attributes) != 0;
    for (size_t hook = 0; calls && !found; hook++, calls >>= 1)
        found = (calls & 1) && (class_overrides((PyObject *)Py_TYPE(self), hook) ||
                                (has_attributes && PyDict_Contains(attributes, hooks[hook].name)));
    Py_DECREF(attributes);
    return found;
}

static PyObject *set_random_class(PyObject *module, PyObject *args) {
    PyObject *type, *name, *value;
    if (!PyArg_ParseTuple(args, "O!", &PyType_Type, &type) ||
        !(gauss_next_slot = find_slot((PyTypeObject *)type, "gauss_next")) ||
        !(class_dict = PyObject_GenericGetDict(type, NULL)))
        return NULL;
    for (size_t hook = 0; hook < XT_COUNT(hooks); hook++) {
        if (!(hooks[hook].name = PyUnicode_InternFromString(hooks[hook].text)) ||
            !(hooks[hook].original = PyObject_GetAttr(type, hooks[hook].name)))
            return NULL;
        Py_ssize_t next = 0;
        do
            hooks[hook].position = next;
        while (PyDict_Next(class_dict, &next, &name, &value) && name != hooks[hook].name);
    }
    random_class = Py_NewRef(type);
    return Py_NewRef(Py_None);
}

PyMethodDef override_functions[] = {
    {"set_random_class", set_random_class, METH_VARARGS,
     "set_random_class(cls, /)\n--\n\nRecords the methods of stdlib.Random as the original ones."},
    {0},
};
