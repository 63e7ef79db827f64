/* Tells _hosts/scipy/freezing.py whether a class is still as it was, without holding on to it. */
#include "methods.h"

/* No other class ever has this number, and a change to the class or its bases gives a new one.
 * It is 0 if CPython has none to give. */
static PyObject *version_of_class_of(PyObject *module, PyObject *instance) {
    PyTypeObject *type = Py_TYPE(instance);
    if (!type->tp_version_tag) {
        PyObject *name = PyUnicode_InternFromString("__init__");
        if (!name)
            return NULL;
        (void)_PyType_Lookup(type, name); /* which assigns one */
        Py_DECREF(name);
    }
    return PyLong_FromUnsignedLong(type->tp_version_tag);
}

PyMethodDef class_version_functions[] = {
    {"version_of_class_of", version_of_class_of, METH_O,
     "version_of_class_of(instance, /)\n--\n\n"},
    {0},
};
