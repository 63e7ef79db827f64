/* Readers of arguments that may be NumPy's. For anything unusual they return false, and the call is
 * passed on. Only array_of and read_dtype can run a user's code. */
#ifndef XT_ARGUMENTS_H
#define XT_ARGUMENTS_H
#include "method.h"
#include "numpy_api.h"
#include "workers.h"

/* For a host that works without NumPy. If `arg` is NumPy's, its C API is usable after this. */
bool is_numpy_usable_for(PyObject *arg);

bool read_numpy_integer(PyObject *arg, int64_t *value);
bool read_numpy_real(PyObject *arg, double *value);

XT_INLINE bool read_integer(PyObject *arg, int64_t *value) {
    return read_int(arg, value) || (arg && read_numpy_integer(arg, value));
}

XT_INLINE bool read_real(PyObject *arg, double *value) {
    int64_t whole;
    if (PyFloat_CheckExact(arg))
        *value = PyFloat_AS_DOUBLE(arg);
    else if (read_int(arg, &whole))
        *value = (double)whole;
    else
        return read_numpy_real(arg, value);
    return true;
}

/* scipy.stats passes every parameter as an array without axes, which stands for its item. Sizes and
 * other arguments are not read this way, since NumPy has other rules for them. */
bool read_array_without_axes(PyObject *arg, bool whole, xt_number *number);

XT_INLINE bool read_parameter(PyObject *arg, bool whole, xt_number *number) {
    xt_number read; /* A temporary lets the caller's variable stay in a register. */
    const bool plain = (whole ? read_integer(arg, &read.whole) : read_real(arg, &read.real)) ||
                       read_array_without_axes(arg, whole, &read);
    if (plain)
        *number = read;
    return plain;
}

XT_INLINE bool is_text(PyObject *arg, const char *text) {
    return PyUnicode_CheckExact(arg) && PyUnicode_CompareWithASCIIString(arg, text) == 0;
}

/* A bool, or `missing`. */
XT_INLINE bool read_flag(PyObject *arg, bool missing, bool *value) {
    *value = arg ? arg == Py_True : missing;
    return !arg || PyBool_Check(arg);
}

typedef struct {
    int axes;
    npy_intp lengths[NPY_MAXDIMS];
} Shape;

bool read_shape(PyObject *size, Shape *shape);

/* The shape must have room for it. */
XT_INLINE void prepend_axis(Shape *shape, npy_intp length) {
    memmove(shape->lengths + 1, shape->lengths, (size_t)shape->axes * sizeof(npy_intp));
    shape->lengths[0] = length;
    shape->axes++;
}

XT_INLINE bool has_shape(PyArrayObject *array, const Shape *shape) {
    return PyArray_NDIM(array) == shape->axes &&
           PyArray_CompareLists(PyArray_DIMS(array), shape->lengths, shape->axes);
}

/* An axis of an array, counted from either end. A missing one is the first. */
bool read_axis(PyObject *arg, PyArrayObject *array, int *axis);

/* The type number of a native dtype, `missing` if none was given, or NPY_NOTYPE. */
int read_dtype(PyObject *dtype, int missing);

bool read_workers(PyObject *arg, int64_t *workers);

/* NumPy's arrays may have 64 axes, but its methods refuse more than this wherever they iterate. */
#define MOST_ITERATED_AXES 32

/* A new reference to an argument as an aligned ndarray of this type, or NULL to pass the call on.
 * NPY_INT64 takes only integers, and NPY_NOTYPE keeps the argument's own type. */
PyArrayObject *array_of(Call *call, int place, int type);
PyArrayObject *contiguous_array_of(Call *call, int place, int type);

extern PyMethodDef argument_functions[];

#endif
