#include "spare.h"

PyDictKeysObject *keys_with_spare_first;

/* Caches the shared keys if `gauss_next`, whose value is `spare`, is the first value. */
static void look_for_spare(PyObject *holder, PyDictObject *attributes, PyObject *spare) {
    /* The dict has one entry, so a match proves the place. The class keeps its keys for ever. */
    if (Py_IS_TYPE(holder, xt_random_layout.cls) && attributes->ma_values &&
        attributes->ma_used == 1 && *first_value(attributes) == spare)
        keys_with_spare_first = attributes->ma_keys;
}

bool find_only_spare(PyObject *holder, PyDictObject *attributes) {
    PyObject *name, *value;
    Py_ssize_t position = 0;
    if (PyDict_GET_SIZE(attributes) != 1 ||
        !PyDict_Next((PyObject *)attributes, &position, &name, &value) || name != gauss_next_name)
        return false;
#ifndef Py_GIL_DISABLED
    look_for_spare(holder, attributes, value);
#endif
    return true;
}

PyObject *exchange_by_name(PyObject *holder, PyDictObject *attributes, PyObject *value) {
    PyObject *held = PyDict_GetItemWithError((PyObject *)attributes, gauss_next_name);
    if (!is_plain_spare(held))
        return NULL;
    look_for_spare(holder, attributes, held);
    Py_INCREF(held);
    if (held != value && PyDict_SetItem((PyObject *)attributes, gauss_next_name, value) < 0)
        Py_CLEAR(held);
    return held;
}
