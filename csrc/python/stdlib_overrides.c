#include "stdlib_overrides.h"

override_cache overrides;
Py_ssize_t gauss_next_offset;

static PyObject *hook_names, *intact_hooks_of;

static unsigned intact_hooks(PyTypeObject *type) {
    uint32_t version = class_version(type);
    uint64_t *known = &overrides.classes[version % REMEMBERED_CLASSES], entry = *known;
    if (version && entry >> 32 == version)
        return (unsigned)entry;
    PyObject *answer = PyObject_CallFunctionObjArgs(intact_hooks_of, type, NULL);
    if (!answer) {
        PyErr_Clear();
        return 0;
    }
    unsigned intact = (unsigned)PyLong_AsUnsignedLongMask(answer);
    Py_DECREF(answer);
    if (version && version == class_version(type))
        *known = (uint64_t)version << 32 | intact;
    return intact;
}

bool look_for_overrides(PyObject *self, unsigned calls) {
    if (!hook_names || (intact_hooks(Py_TYPE(self)) & calls) != calls)
        return true;
    if (!*(PyObject **)((char *)self + overrides.watched_offset))
        return false;
    PyObject *attributes = PyObject_GenericGetDict(self, NULL);
    int found = attributes ? 0 : -1;
    for (Py_ssize_t hook = 0; !found && hook < PyTuple_Size(hook_names); hook++)
        if (calls >> hook & 1)
            found = PyDict_Contains(attributes, PyTuple_GetItem(hook_names, hook));
    Py_XDECREF(attributes);
    if (found < 0)
        PyErr_Clear();
    return found;
}

bool is_hook(PyObject *name) {
    for (Py_ssize_t hook = PyTuple_Size(hook_names); hook--;)
        if (PyTuple_GetItem(hook_names, hook) == name)
            return true;
    return false;
}

/* The limited API hides tp_version_tag. It has stood 48 pointers into a type since Python 3.0, and
 * is trusted only if it is seen to change when the class does. */
static bool find_class_versions(PyObject *type) {
    overrides.version_offset = 48 * sizeof(void *);
    uint32_t versions[2];
    for (int i = 0; i < 2; i++) {
        PyObject *name = PyTuple_GetItem(hook_names, 0), *method = PyObject_GetAttr(type, name);
        versions[i] = class_version((PyTypeObject *)type);
        bool rewritten = method && PyObject_SetAttr(type, name, method) == 0;
        Py_XDECREF(method);
        if (!rewritten)
            return false;
        if (class_version((PyTypeObject *)type) == versions[i])
            overrides.version_offset = 0;
    }
    if (versions[0] == versions[1])
        overrides.version_offset = 0;
    return true;
}

static PyObject *set_random_class(PyObject *module, PyObject *args) {
    PyObject *type, *names, *examine;
    if (!PyArg_ParseTuple(args, "O!O!O", &PyType_Type, &type, &PyTuple_Type, &names, &examine))
        return NULL;
    PyMemberDef *watched = find_slot((PyTypeObject *)type, "_xotwist_watched");
    PyMemberDef *spare = watched ? find_slot((PyTypeObject *)type, "gauss_next") : NULL;
    if (!spare)
        return NULL;
    gauss_next_offset = spare->offset;
    overrides = (override_cache){.watched_offset = watched->offset};
    intact_hooks_of = Py_NewRef(examine);
    hook_names = Py_NewRef(names);
    return find_class_versions(type) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef override_functions[] = {
    {"set_random_class", set_random_class, METH_VARARGS,
     "set_random_class(cls, hooks, intact_hooks_of, /)\n--\n\n"
     "Names the methods that may be overridden, and the function that gives a bit for each that a "
     "class leaves alone."},
    {0},
};
