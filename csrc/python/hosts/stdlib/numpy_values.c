#include "numpy_values.h"

#include "python/call/arguments.h"
#include "random_object.h"

bool read_numpy_int64(PyObject *arg, int64_t *value) {
    if (!arg || !is_numpy_usable_for(arg) || !Py_IS_TYPE(arg, &PyInt64ArrType_Type))
        return false;
    *value = PyArrayScalar_VAL(arg, Int64);
    return true;
}

bool read_numpy_number(PyObject *arg, double *value) {
    int64_t whole;
    if (arg && is_numpy_usable_for(arg) && Py_IS_TYPE(arg, &PyDoubleArrType_Type))
        *value = PyArrayScalar_VAL(arg, Double);
    else if (read_numpy_int64(arg, &whole) && is_exact_in_sums(whole))
        *value = (double)whole;
    else
        return false;
    return true;
}

/* No formula of Random's multiplies more than a few such numbers, and so none nears the limits of a
 * double. */
bool has_only_moderate_numbers(const Call *call) {
    for (int place = 0; place < call->binding->arguments; place++) {
        PyObject *arg = call->arg[place];
        double value = 0;
        if (!(absent(arg) || read_float(arg, &value) || read_numpy_number(arg, &value)) ||
            !(value == 0 || (fabs(value) >= 1e-30 && fabs(value) <= 1e30)))
            return false;
    }
    return true;
}

PyObject *new_float64(double value) {
    PyObject *scalar = PyArrayScalar_New(Double);
    if (scalar)
        PyArrayScalar_ASSIGN(scalar, Double, value);
    return scalar;
}

bool is_plain_array(PyObject *arg) {
    return arg && is_numpy_usable_for(arg) && PyArray_CheckExact(arg);
}

/* Of kinds whose items come back bit for bit from being read and written. */
bool is_row_of_numbers(PyObject *arg) {
    PyArrayObject *array = (PyArrayObject *)arg;
    return is_plain_array(arg) && PyArray_NDIM(array) == 1 &&
           (PyArray_ISINTEGER(array) || PyArray_TYPE(array) == NPY_DOUBLE ||
            PyArray_TYPE(array) == NPY_FLOAT);
}

bool copy_float64_row(PyObject *arg, double *out, Py_ssize_t length) {
    PyArrayObject *array = (PyArrayObject *)arg;
    if (!is_row_of_numbers(arg) || PyArray_TYPE(array) != NPY_DOUBLE ||
        !PyArray_ISNOTSWAPPED(array) || PyArray_DIM(array, 0) != length)
        return false;
    for (Py_ssize_t i = 0; i < length; i++)
        memcpy(&out[i], PyArray_GETPTR1(array, i), sizeof *out);
    return true;
}
