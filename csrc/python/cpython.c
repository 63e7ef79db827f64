#include "cpython.h"

PyObject *(*vectorcall)(PyObject *, PyObject *const *, size_t, PyObject *);

static union {
    PyObject *(*since_3_13)(const void *bytes, size_t length, int flags);
    PyObject *(*before_3_13)(const uint8_t *bytes, size_t length, int little, int is_signed);
} from_bytes;

PyObject *int_from_little_endian(const uint8_t *bytes, size_t length) {
    return Py_Version >= 0x030D0000 ? from_bytes.since_3_13(bytes, length, 1)
                                    : from_bytes.before_3_13(bytes, length, 1, 0);
}

static PyObject *link_cpython(PyObject *module, PyObject *args) {
    unsigned long long addresses[2];
    if (!PyArg_ParseTuple(args, "KK", &addresses[0], &addresses[1]))
        return NULL;
    memcpy(&vectorcall, &addresses[0], sizeof vectorcall);
    memcpy(&from_bytes, &addresses[1], sizeof from_bytes);
    return Py_NewRef(Py_None);
}

PyMethodDef cpython_functions[] = {
    {"link_cpython", link_cpython, METH_VARARGS,
     "link_cpython(vectorcall, int_from_bytes, /)\n--\n\nTakes the addresses of two functions."},
    {0},
};
