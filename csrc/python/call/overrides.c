#include "overrides.h"

/* `expected` maps a name to the objects that a class may have under it. If a name has no entry, the
 * class must not have that attribute at all. */
static bool has_expected(const Binding *binding, PyTypeObject *type, PyObject *name) {
    PyObject *found = _PyType_LookupRef(type, name);
    PyObject *allowed = PyDict_GetItem(binding->expected, name);
    bool is_expected = !found && !allowed;
    for (Py_ssize_t i = 0; allowed && i < PyTuple_GET_SIZE(allowed); i++)
        is_expected |= PyTuple_GET_ITEM(allowed, i) == found;
    Py_XDECREF(found);
    return is_expected;
}

/* A class with __getattr__ has another tp_getattro, but still finds its methods as usual. */
static bool finds_attributes_as_usual(PyTypeObject *type) {
    if (type->tp_getattro == PyObject_GenericGetAttr)
        return true;
    static PyObject *name;
    if (!name && !(name = PyUnicode_InternFromString("__getattribute__")))
        return false;
    PyObject *found = _PyType_LookupRef(type, name);
    const bool is_usual = found && Py_IS_TYPE(found, &PyWrapperDescr_Type) &&
                          ((PyWrapperDescrObject *)found)->d_wrapped == PyObject_GenericGetAttr;
    Py_XDECREF(found);
    return is_usual;
}

/* Whether another class stands between the owner and one of its bases, `object` apart. Its methods
 * would come before the host's built-in ones, which a drop-in's own hide. */
static bool splits_bases(PyTypeObject *type, PyTypeObject *owner) {
    PyObject *order = type->tp_mro, *own = owner->tp_mro;
    Py_ssize_t first = 0;
    while (PyTuple_GET_ITEM(order, first) != (PyObject *)owner)
        first++;
    for (Py_ssize_t i = 1; i + 1 < PyTuple_GET_SIZE(own); i++)
        if (first + i == PyTuple_GET_SIZE(order) ||
            PyTuple_GET_ITEM(order, first + i) != PyTuple_GET_ITEM(own, i))
            return true;
    return false;
}

static bool overrides_any(const Binding *binding, PyTypeObject *type) {
    if (splits_bases(type, (PyTypeObject *)binding->owner))
        return true;
    for (Py_ssize_t i = 0; binding->calls && i < PyTuple_GET_SIZE(binding->calls); i++)
        if (!has_expected(binding, type, PyTuple_GET_ITEM(binding->calls, i)))
            return true;
    return (binding->calls && !finds_attributes_as_usual(type)) ||
           (binding->stores && (type->tp_setattro != PyObject_GenericSetAttr ||
                                !has_expected(binding, type, binding->stores)));
}

Reason examine_class(Binding *binding, PyTypeObject *type) {
    const uint32_t version = type->tp_version_tag; /* 0 after a change, until the next lookup */
    uint32_t *known = &binding->plain_versions[version % XT_COUNT(binding->plain_versions)];
    if (*known == version)
        return NO_REASON;
    if (version && binding->overriding_version == version)
        return OVERRIDDEN;
    if (!PyType_IsSubtype(type, (PyTypeObject *)binding->owner))
        return FOREIGN_SELF;
    const bool overrides = binding->expected && overrides_any(binding, type);
    if (version && version == type->tp_version_tag)
        *(overrides ? &binding->overriding_version : known) = version;
    return overrides ? OVERRIDDEN : NO_REASON;
}

bool hides_any(PyObject *attributes, PyObject *calls) {
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(calls); i++)
        if (PyDict_Contains(attributes, PyTuple_GET_ITEM(calls, i)))
            return true; /* or it failed, and the exception is raised */
    return false;
}
