#include "activity.h"

Py_ssize_t detours;
static Py_tss_t key = Py_tss_NEEDS_INIT;

bool prepare_activity(void) { return PyThread_tss_create(&key) == 0 || PyErr_NoMemory(); }

uintptr_t activity(void) { return (uintptr_t)PyThread_tss_get(&key); }

bool set_activity(uintptr_t word) { return PyThread_tss_set(&key, (void *)word) == 0; }

bool is_host_only(void) { return detours && (activity() & HOST_ONLY_MODE); }

PyObject *call_in_mode(uintptr_t mode, PyObject *function, PyObject *const *args, size_t count,
                       PyObject *keywords) {
    const uintptr_t before = activity();
    if (!set_activity(before | mode))
        return PyErr_NoMemory();
    PyObject *result = PyObject_Vectorcall(function, args, count, keywords);
    set_activity(before);
    return result;
}

static PyObject *call_host_only(PyObject *module, PyObject *const *args, Py_ssize_t count,
                                PyObject *keywords) {
    if (count == 0)
        return PyErr_Format(PyExc_TypeError, "expected a function");
    const int more_detours = is_host_only() ? 0 : 1;
    ATOMIC_ADD(detours, more_detours);
    PyObject *result = call_in_mode(HOST_ONLY_MODE, args[0], args + 1, (size_t)count - 1, keywords);
    ATOMIC_ADD(detours, -more_detours);
    return result;
}

PyMethodDef activity_functions[] = {
    {"call_host_only", AS_CFUNCTION(call_host_only), METH_FASTCALL | METH_KEYWORDS,
     "call_host_only(function, /, *args, **kwargs)\n--\n\n"
     "Calls the function. Meanwhile this thread runs no fast method in the place of a host's."},
    {0},
};
