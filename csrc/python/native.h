/* CPython's headers, as every file of python/ needs them. */
#ifndef XT_NATIVE_H
#define XT_NATIVE_H
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#include "common.h"

#if defined(Py_LIMITED_API) || defined(Py_TARGET_ABI3T)
#error "xotwist reads the layouts of objects, so it cannot be built for a stable ABI"
#endif

#if PY_VERSION_HEX < 0x030D0000
#define Py_IsFinalizing _Py_IsFinalizing
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }
#endif

/* The functions that each file adds to xotwist._native. */
extern PyMethodDef lock_functions[], binding_functions[], override_functions[],
    argument_functions[], state_functions[], stream_functions[], layout_functions[],
    fork_functions[], seeding_functions[], stdlib_functions[];

#define AS_CFUNCTION(function) ((PyCFunction)(void (*)(void))(function))

/* The object in a slot or field that lies `offset` bytes into another, or NULL. */
XT_INLINE PyObject **field_at(PyObject *object, Py_ssize_t offset) {
    return (PyObject **)((char *)object + offset);
}

/* Where one of the __slots__ of a class or its bases lies. 0 means that an exception is set. */
Py_ssize_t slot_offset(PyTypeObject *type, const char *name);

#endif
