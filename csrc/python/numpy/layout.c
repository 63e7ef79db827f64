#include "layout.h"

ClassLayout generator_layout, random_state_layout;
void *numpy_callbacks[XT_PCG64DXSM + 1];

static PyObject *set_class_layout(PyObject *module, PyObject *args) {
    ClassLayout layout;
    int is_random_state;
    if (!PyArg_ParseTuple(args, "pnnnn", &is_random_state, &layout.bit_generator, &layout.callbacks,
                          &layout.lock, &layout.spare))
        return NULL;
    *(is_random_state ? &random_state_layout : &generator_layout) = layout;
    Py_RETURN_NONE;
}

static PyObject *recognise_bit_generator(PyObject *module, PyObject *args) {
    unsigned kind;
    PyObject *capsule;
    if (!PyArg_ParseTuple(args, "IO", &kind, &capsule))
        return NULL;
    bitgen_t *bitgen = PyCapsule_GetPointer(capsule, "BitGenerator");
    if (!bitgen)
        return NULL;
    numpy_callbacks[kind % XT_COUNT(numpy_callbacks)] = (void *)bitgen->next_uint64;
    Py_RETURN_NONE;
}

static PyObject *set_host_locks(PyObject *module, PyObject *args) {
    HostLocks locks;
    int reentrant;
    if (!PyArg_ParseTuple(args, "O!npk", &PyType_Type, &locks.type, &locks.busy_offset, &reentrant,
                          &main_thread))
        return NULL;
    Py_INCREF(locks.type);
    locks.reentrant = reentrant;
    host_locks = locks;
    Py_RETURN_NONE;
}

static PyObject *callbacks_address(PyObject *module, PyObject *capsule) {
    void *bitgen = PyCapsule_GetPointer(capsule, "BitGenerator");
    return bitgen ? PyLong_FromVoidPtr(bitgen) : NULL;
}

PyMethodDef layout_functions[] = {
    {"set_class_layout", set_class_layout, METH_VARARGS,
     "set_class_layout(is_random_state, bit_generator, callbacks, lock, spare, /)\n--\n\n"},
    {"recognise_bit_generator", recognise_bit_generator, METH_VARARGS,
     "recognise_bit_generator(kind, capsule, /)\n--\n\n"},
    {"set_host_locks", set_host_locks, METH_VARARGS,
     "set_host_locks(cls, busy_offset, reentrant, main_thread, /)\n--\n\n"},
    {"callbacks_address", callbacks_address, METH_O,
     "callbacks_address(capsule, /)\n--\n\nWhere a bit generator's bitgen_t lies."},
    {0},
};
