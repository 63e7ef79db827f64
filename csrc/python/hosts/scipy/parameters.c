/* Reads a multivariate distribution's parameter, which takes microseconds in Python. */
#include "methods.h"

#define MOST_ITEMS (512 * 512)

/* Whether NumPy makes doubles of it with no warning, and with no code of the program's. */
static bool holds_plain_numbers(PyObject *arg, int axes) {
    if (PyArray_CheckExact(arg)) {
        PyArrayObject *array = (PyArrayObject *)arg;
        const int type = PyArray_TYPE(array);
        return (type == NPY_DOUBLE || type == NPY_FLOAT || PyTypeNum_ISINTEGER(type)) &&
               PyArray_NDIM(array) <= axes && PyArray_SIZE(array) <= MOST_ITEMS;
    }
    double unused;
    if (!PyList_CheckExact(arg) && !PyTuple_CheckExact(arg))
        return read_real(arg, &unused);
    PyObject *items = axes > 0 ? PySequence_Tuple(arg) : NULL;
    bool is_plain = items;
    for (Py_ssize_t i = 0; is_plain && i < PyTuple_GET_SIZE(items); i++)
        is_plain = holds_plain_numbers(PyTuple_GET_ITEM(items, i), axes - 1);
    Py_XDECREF(items);
    return is_plain;
}

static bool lies_between(PyArrayObject *array, double low, double high) {
    const double *numbers = PyArray_DATA(array);
    const npy_intp count = PyArray_SIZE(array);
    double outside = 0; /* a double, so that the loop is vectorized */
    for (npy_intp i = 0; i < count; i++) {
        outside = numbers[i] >= low ? outside : 1;
        outside = numbers[i] <= high ? outside : 1;
    }
    return count > 0 && outside == 0;
}

static PyObject *plain_doubles(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    double low, high;
    if (count != 3 || !read_real(args[1], &low) || !read_real(args[2], &high))
        return PyErr_Format(PyExc_TypeError, "plain_doubles takes a value and two bounds");
    PyObject *array = holds_plain_numbers(args[0], 2)
                          ? PyArray_FROM_OTF(args[0], NPY_DOUBLE, NPY_ARRAY_IN_ARRAY)
                          : NULL;
    if (array && lies_between((PyArrayObject *)array, low, high))
        return array;
    Py_XDECREF(array);
    clear_conversion_error(); /* as for rows of different lengths */
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

PyMethodDef parameter_functions[] = {
    {"plain_doubles", AS_CFUNCTION(plain_doubles), METH_FASTCALL,
     "plain_doubles(value, low, high, /)\n--\n\nReturns a C-contiguous array of up to two axes, "
     "which may be the value itself. None means that it is not some plain numbers in those "
     "bounds."},
    {0},
};
