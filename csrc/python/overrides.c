#include "overrides.h"

uint64_t examined_classes[REMEMBERED_CLASSES];
PyObject *gauss_next_name;

static PyObject *hook_names, *examine;

bool prepare_hooks(void) {
#define HOOK_TEXT(name) #name,
    static const char *const TEXTS[] = {HOOKS(HOOK_TEXT)};
    PyObject *names = PyTuple_New(HOOK_COUNT);
    for (int i = 0; names && i < HOOK_COUNT; i++) {
        PyTuple_SET_ITEM(names, i, PyUnicode_InternFromString(TEXTS[i]));
        if (!PyTuple_GET_ITEM(names, i))
            Py_CLEAR(names);
    }
    hook_names = names ? names : hook_names;
    return names && (gauss_next_name = PyUnicode_InternFromString("gauss_next"));
}

bool class_overrides(PyTypeObject *type, unsigned hooks) {
    const uint32_t version = type->tp_version_tag; /* 0 until the class is first looked into */
    uint64_t *entry = &examined_classes[version % REMEMBERED_CLASSES];
    if (version && *entry >> 32 == version)
        return (*entry & hooks) != hooks;
    PyObject *answer = PyObject_CallFunctionObjArgs(examine, type, hook_names, NULL);
    if (!answer) {
        if (PyErr_ExceptionMatches(PyExc_KeyboardInterrupt))
            PyErr_SetInterrupt(); /* for the host's method to raise */
        PyErr_Clear();
        return true;
    }
    unsigned intact = (unsigned)PyLong_AsUnsignedLongMask(answer);
    Py_DECREF(answer);
    if (version && version == type->tp_version_tag)
        *entry = (uint64_t)version << 32 | intact;
    return (intact & hooks) != hooks;
}

bool dict_overrides(PyObject *self, PyObject *attributes, unsigned hooks) {
    PyObject *name, *value;
    Py_ssize_t position = 0;
    if (PyDict_GET_SIZE(attributes) == 1 && PyDict_Next(attributes, &position, &name, &value) &&
        name == gauss_next_name) { /* all that a random.Random usually holds */
#ifndef Py_GIL_DISABLED
        look_for_spare(self, (PyDictObject *)attributes, value);
#endif
        return false;
    }
    int found = 0;
    for (int hook = 0; !found && hook < HOOK_COUNT; hook++)
        if (hooks >> hook & 1)
            found = PyDict_Contains(attributes, PyTuple_GET_ITEM(hook_names, hook));
    if (found < 0)
        PyErr_Clear();
    return found;
}

static PyObject *examine_classes_with(PyObject *module, PyObject *function) {
    examine = Py_NewRef(function);
    Py_RETURN_NONE;
}

/* Goes through setattr, which tells the interpreter's caches of the change. */
static PyObject *set_class_attribute(PyObject *module, PyObject *args) {
    PyTypeObject *type;
    PyObject *name, *value;
    if (!PyArg_ParseTuple(args, "O!UO", &PyType_Type, &type, &name, &value))
        return NULL;
    const unsigned long immutable = type->tp_flags & Py_TPFLAGS_IMMUTABLETYPE;
    type->tp_flags &= ~immutable;
    int status = PyObject_SetAttr((PyObject *)type, name, value);
    type->tp_flags |= immutable;
    return status == 0 ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef override_functions[] = {
    {"examine_classes_with", examine_classes_with, METH_O,
     "examine_classes_with(function, /)\n--\n\n"
     "Names the function that gives a bit for each hook that a class leaves alone."},
    {"set_class_attribute", set_class_attribute, METH_VARARGS,
     "set_class_attribute(cls, name, value, /)\n--\n\nAs setattr, but on compiled classes too."},
    {0},
};
