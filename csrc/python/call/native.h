/* CPython's headers. They must come before the system's, so files in python/ start with this. */
#ifndef XT_NATIVE_H
#define XT_NATIVE_H
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#include "common.h"
#include <stddef.h>

#if defined(Py_LIMITED_API) || defined(Py_TARGET_ABI3T)
#error "xotwist reads the layouts of objects, so it cannot be built for a stable ABI"
#endif

#if PY_VERSION_HEX < 0x030D0000
#define Py_IsFinalizing _Py_IsFinalizing
#define Py_BEGIN_CRITICAL_SECTION(object) {
#define Py_END_CRITICAL_SECTION() }
#define _PyType_LookupRef(type, name) Py_XNewRef(_PyType_Lookup(type, name))
#endif

/* For what threads share. With a GIL they take turns anyway. */
#ifdef Py_GIL_DISABLED
#define ATOMIC_ADD(count, more) _Py_atomic_add_ssize(&(count), more)
#define FINISH_STORES() _Py_atomic_fence_release()
#else
#define ATOMIC_ADD(count, more) ((count) += (more))
#define FINISH_STORES() ((void)0)
#endif

/* The exception that is set, or NULL. It is then no longer set. */
XT_INLINE PyObject *take_exception(void) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (type)
        PyErr_NormalizeException(&type, &value, &traceback);
    if (traceback)
        PyException_SetTraceback(value, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return value;
}

/* Takes over the exception. For NULL it does nothing. */
XT_INLINE void restore_exception(PyObject *error) {
    if (error)
        PyErr_Restore(Py_NewRef(Py_TYPE(error)), error, PyException_GetTraceback(error));
}

#define AS_CFUNCTION(function) ((PyCFunction)(void (*)(void))(function))

/* The object in a slot or field that lies `offset` bytes into another, or NULL. */
XT_INLINE PyObject **field_at(PyObject *object, Py_ssize_t offset) {
    return (PyObject **)((char *)object + offset);
}

/* Where one of the __slots__ of a class or its bases lies. 0 means that an exception is set. */
Py_ssize_t slot_offset(PyTypeObject *type, const char *name);

XT_INLINE bool absent(PyObject *arg) { return !arg || arg == Py_None; }

/* An int, and no subclass. It leaves no exception. */
XT_INLINE bool read_int(PyObject *arg, int64_t *value) {
    int overflow;
    if (!arg || !PyLong_CheckExact(arg))
        return false;
#if PY_VERSION_HEX >= 0x030C0000
    if (PyUnstable_Long_IsCompact((PyLongObject *)arg)) {
        *value = PyUnstable_Long_CompactValue((PyLongObject *)arg);
        return true;
    }
#else
    if (Py_SIZE(arg) >= -1 && Py_SIZE(arg) <= 1) { /* the sign of one digit; a zero has one too */
        *value = Py_SIZE(arg) * (int64_t)((PyLongObject *)arg)->ob_digit[0];
        return true;
    }
#endif
    *value = PyLong_AsLongLongAndOverflow(arg, &overflow);
    return !overflow;
}

#endif
