#include "arguments.h"

static bool is_numpy_integer(PyObject *arg) {
    return PyArray_IsScalar(arg, Integer) && !PyArray_IsScalar(arg, Timedelta) &&
           !(PyType_GetFlags(Py_TYPE(arg)) & Py_TPFLAGS_HEAPTYPE);
}

bool read_integer(PyObject *arg, int64_t *value) {
    if (!arg || PyLong_CheckExact(arg) || !is_numpy_integer(arg))
        return read_int(arg, value);
    PyObject *plain = PyNumber_Index(arg);
    bool ok = read_int(plain, value);
    Py_XDECREF(plain);
    PyErr_Clear();
    return ok;
}

bool read_optional_real(PyObject *arg, double *value) {
    int64_t whole;
    if (!arg)
        return true;
    if (PyFloat_CheckExact(arg) || Py_IS_TYPE(arg, &PyDoubleArrType_Type) ||
        Py_IS_TYPE(arg, &PyFloatArrType_Type))
        *value = PyFloat_AsDouble(arg);
    else if (read_integer(arg, &whole))
        *value = (double)whole;
    else
        return false;
    return true;
}

static bool read_length(PyObject *arg, npy_intp *length) {
    int64_t value;
    if (!read_integer(arg, &value) || value < 0 || (uint64_t)value > (uint64_t)NPY_MAX_INTP)
        return false;
    *length = (npy_intp)value;
    return true;
}

int read_shape(PyObject *size, npy_intp shape[NPY_MAXDIMS]) {
    if (!PyTuple_CheckExact(size) && !PyList_CheckExact(size))
        return read_length(size, shape) ? 1 : -1;
    PyObject *lengths = PySequence_Tuple(size);
    Py_ssize_t count = lengths ? PyTuple_Size(lengths) : 0;
    bool ok = lengths && count <= NPY_MAXDIMS;
    for (Py_ssize_t i = 0; ok && i < count; i++)
        ok = read_length(PyTuple_GetItem(lengths, i), &shape[i]);
    Py_XDECREF(lengths);
    if (!lengths)
        PyErr_Clear();
    return ok ? (int)count : -1;
}

int read_dtype(PyObject *dtype, int missing) {
    if (!dtype)
        return missing;
    PyArray_Descr *descr;
    if (!PyType_CheckExact(dtype) && !PyUnicode_CheckExact(dtype) && !PyArray_DescrCheck(dtype))
        return NPY_NOTYPE;
    if (!PyArray_DescrConverter(dtype, &descr)) {
        PyErr_Clear();
        return NPY_NOTYPE;
    }
    bool plain = PyDataType_ISNOTSWAPPED(descr) && !PyDataType_HASFIELDS(descr);
    int type = plain ? descr->type_num : NPY_NOTYPE;
    Py_DECREF((PyObject *)descr);
    return type;
}
