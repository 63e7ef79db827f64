/* NumPy's scalars and arrays as arguments of Random's methods. None of this imports NumPy. */
#ifndef XT_NUMPY_VALUES_H
#define XT_NUMPY_VALUES_H
#include "python/call/method.h"

/* These take only float64 and int64, whose arithmetic is that of Python's own numbers while nothing
 * overflows or underflows. */
bool read_numpy_int64(PyObject *arg, int64_t *value);
bool read_numpy_number(PyObject *arg, double *value);

/* Whether each of the call's arguments is so moderate that NumPy has nothing to warn of. */
bool has_only_moderate_numbers(const Call *call);

/* For an argument that was read as a number, or is missing. */
XT_INLINE bool is_numpys(PyObject *number) {
    return number && XT_UNLIKELY(!PyFloat_CheckExact(number) && !PyLong_CheckExact(number));
}

PyObject *new_float64(double value);

/* Arithmetic with one of NumPy's scalars gives NumPy's float64. */
XT_INLINE PyObject *new_real(double value, bool as_numpys) {
    return as_numpys ? new_float64(value) : PyFloat_FromDouble(value);
}

bool is_plain_array(PyObject *arg);
bool is_row_of_numbers(PyObject *arg);

/* Copies a row of float64. Returns false for anything else. */
bool copy_float64_row(PyObject *arg, double *out, Py_ssize_t length);

#endif
