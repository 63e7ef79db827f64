/* Readers of plain arguments. None runs a user's code or leaves an exception: for anything
 * unusual, or a missing argument, they return false and the call is passed on. */
#ifndef XT_ARGUMENTS_H
#define XT_ARGUMENTS_H
#include "native.h"

XT_INLINE bool absent(PyObject *arg) { return !arg || arg == Py_None; }

/* An int, and no subclass. */
XT_INLINE bool read_int(PyObject *arg, int64_t *value) {
    int overflow;
    if (!arg || !PyLong_CheckExact(arg))
        return false;
    *value = PyLong_AsLongLongAndOverflow(arg, &overflow);
    return !overflow;
}

/* A float, or an int so small that sums and differences of two are exact as doubles. */
XT_INLINE bool read_float(PyObject *arg, double *value) {
    int64_t whole;
    if (arg && PyFloat_CheckExact(arg))
        *value = PyFloat_AsDouble(arg);
    else if (read_int(arg, &whole) && whole >= -(INT64_C(1) << 52) && whole <= INT64_C(1) << 52)
        *value = (double)whole;
    else
        return false;
    return true;
}

/* These also take NumPy's scalars. A missing real leaves *value as it is. */
bool read_integer(PyObject *arg, int64_t *value);
bool read_optional_real(PyObject *arg, double *value);

/* Returns the number of dimensions, or -1. */
int read_shape(PyObject *size, npy_intp shape[NPY_MAXDIMS]);

/* The type number of a native dtype, `missing` if none was given, or NPY_NOTYPE. */
int read_dtype(PyObject *dtype, int missing);

/* A dtype of float64, the default, or float32. */
XT_INLINE bool read_precision(PyObject *dtype, int *type) {
    *type = dtype ? read_dtype(dtype, NPY_DOUBLE) : NPY_DOUBLE;
    return *type == NPY_DOUBLE || *type == NPY_FLOAT;
}

XT_INLINE bool one_worker(PyObject *workers) {
    int64_t count;
    return !workers || (read_int(workers, &count) && count == 1);
}

#endif
