/* A host's methods call one another through self, so a subclass or a mock can step in. A fast
 * method may skip such a call only while nobody has. No Python code runs to find that out. */
#ifndef XT_OVERRIDES_H
#define XT_OVERRIDES_H
#include "method.h"

/* Why the binding cannot serve instances of this class, or NO_REASON. It costs about what the
 * host's own lookups do, and is remembered for each version of the class. */
Reason examine_class(Binding *binding, PyTypeObject *type);

/* Whether an instance's own attributes hide one of the `calls`. */
bool hides_any(PyObject *attributes, PyObject *calls);

/* The dict of self, if that has anything in it. */
XT_INLINE PyObject *attributes_of(PyObject *self) {
    PyObject **attributes = _PyObject_GetDictPtr(self);
    return attributes && *attributes && PyDict_GET_SIZE(*attributes) ? *attributes : NULL;
}

#endif
