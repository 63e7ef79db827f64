/* The seeds of per-trial streams, with their arguments checked. */
#include "python/call/native.h"

#include "engines/xoshiro256/streams.h"

static bool to_u64(PyObject *arg, const char *name, uint64_t *value) {
    if (!PyIndex_Check(arg)) {
        PyErr_Format(PyExc_TypeError, "%s must be an integer, not %R", name, Py_TYPE(arg));
        return false;
    }
    PyObject *integer = PyNumber_Index(arg);
    if (!integer)
        return false;
    *value = PyLong_AsUnsignedLongLong(integer);
    Py_DECREF(integer);
    if (*value != UINT64_MAX || !PyErr_Occurred())
        return true;
    PyErr_Format(PyExc_ValueError, "%s must be from 0 to 2**64 - 1", name);
    return false;
}

static bool hash_name(PyObject *arg, const char *name, uint64_t *hash) {
    if (!PyUnicode_Check(arg) && !PyBytes_Check(arg) && !PyByteArray_Check(arg) &&
        !PyMemoryView_Check(arg)) {
        PyErr_Format(PyExc_TypeError, "%s must be a str or bytes, not %R", name, Py_TYPE(arg));
        return false;
    }
    if (PyUnicode_Check(arg) && PyUnicode_IS_ASCII(arg)) {
        *hash = xt_fnv1a64(PyUnicode_1BYTE_DATA(arg), (size_t)PyUnicode_GET_LENGTH(arg));
        return true;
    }
    PyObject *bytes = PyUnicode_Check(arg) ? PyUnicode_AsUTF8String(arg) : PyBytes_FromObject(arg);
    if (!bytes)
        return false;
    *hash = xt_fnv1a64((const uint8_t *)PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes));
    Py_DECREF(bytes);
    return true;
}

static PyObject *fnv1a64(PyObject *module, PyObject *data) {
    uint64_t hash;
    return hash_name(data, "data", &hash) ? PyLong_FromUnsignedLongLong(hash) : NULL;
}

static PyObject *stream_seed(PyObject *module, PyObject *args) {
    PyObject *arg[4];
    uint64_t base, hash, condition, trial;
    if (!PyArg_UnpackTuple(args, "stream_seed", 4, 4, &arg[0], &arg[1], &arg[2], &arg[3]) ||
        !to_u64(arg[0], "base", &base) || !hash_name(arg[1], "experiment", &hash) ||
        !to_u64(arg[2], "condition", &condition) || !to_u64(arg[3], "trial", &trial))
        return NULL;
    return PyLong_FromUnsignedLongLong(xt_stream_seed(base, hash, condition, trial));
}

static PyObject *seed_from_pair(PyObject *args, const char *second_name, bool member) {
    PyObject *arg[2];
    uint64_t seed, second;
    if (!PyArg_ParseTuple(args, "OO", &arg[0], &arg[1]) || !to_u64(arg[0], "seed", &seed) ||
        !to_u64(arg[1], second_name, &second))
        return NULL;
    return PyLong_FromUnsignedLongLong(member
                                           ? xt_member_seed(seed, second)
                                           : xt_stream_seed(seed, xt_fnv1a64(NULL, 0), 0, second));
}

static PyObject *member_seed(PyObject *module, PyObject *args) {
    return seed_from_pair(args, "index", true);
}

static PyObject *batch_seed(PyObject *module, PyObject *args) {
    return seed_from_pair(args, "batch", false);
}

PyMethodDef stream_seed_functions[] = {
    {"fnv1a64", fnv1a64, METH_O,
     "fnv1a64(data, /)\n--\n\nReturn the 64-bit FNV-1a hash of bytes, or of a str as UTF-8."},
    {"stream_seed", stream_seed, METH_VARARGS,
     "stream_seed(base, experiment, condition, trial, /)\n--\n\n"},
    {"member_seed", member_seed, METH_VARARGS, "member_seed(seed, index, /)\n--\n\n"},
    {"batch_seed", batch_seed, METH_VARARGS, "batch_seed(seed, batch, /)\n--\n\n"},
    {0},
};
