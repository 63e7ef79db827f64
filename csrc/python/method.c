/* Calls that do not go straight to a body: those passed on, and a method's first. */
#include "binding.h"

size_t calls_passed_on;

XT_INLINE int place_of(const Binding *binding, PyObject *keyword) {
    for (int i = 0; i < binding->arguments; i++)
        if (binding->keywords[i] == keyword)
            return i;
    for (int i = 0; i < binding->arguments; i++) /* the keys of a dict need not be interned */
        if (binding->keywords[i] && PyUnicode_Compare(binding->keywords[i], keyword) == 0)
            return i;
    return -1;
}

bool match_keywords(const Binding *binding, PyObject *const *values, PyObject *keywords,
                    PyObject **arg) {
    for (Py_ssize_t given = PyTuple_GET_SIZE(keywords); given--;) {
        int place = place_of(binding, PyTuple_GET_ITEM(keywords, given));
        if (place < 0 || arg[place])
            return false;
        arg[place] = values[given];
    }
    return true;
}

PyObject *pass_on(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                  Binding *binding) {
    PyObject *target = binding->host;
    if (PyErr_Occurred())
        return NULL; /* Ctrl-C, while an argument was being converted */
    if (!target)
        Py_RETURN_NOTIMPLEMENTED; /* to the self-check */
    const Py_ssize_t named = keywords ? PyTuple_GET_SIZE(keywords) : 0;
    for (Py_ssize_t i = 0; binding->general && i < named; i++)
        if (place_of(binding, PyTuple_GET_ITEM(keywords, i)) >= binding->first_addition)
            target = binding->general;
    calls_passed_on++;

    const size_t total = 1 + (size_t)(count + named);
    PyObject *few[1 + MOST_ARGUMENTS];
    PyObject **all = total <= XT_COUNT(few) ? few : PyMem_Malloc(total * sizeof *all);
    if (!all)
        return PyErr_NoMemory();
    for (size_t i = 0; i < total; i++)
        all[i] = i ? args[i - 1] : self;
    PyObject *result = PyObject_Vectorcall(target, all, 1 + (size_t)count, keywords);
    if (all != few)
        PyMem_Free(all);
    return result;
}

void route(Binding *binding, Entry *entry) {
    binding->then = entry;
    if (binding->call != call_on_global_generator)
        binding->call = entry;
}

PyObject *check_then_call(PyObject *self, PyObject *const *args, Py_ssize_t count,
                          PyObject *keywords, Binding *binding) {
    PyObject *verdict = PyObject_CallNoArgs(binding->check);
    if (!verdict) {
        /* It found no room on the stack, say. The next call tries again. */
        if (PyErr_ExceptionMatches(PyExc_Exception))
            PyErr_Clear();
        return pass_on(self, args, count, keywords, binding);
    }
    int64_t variant = 0;
    bool agrees = read_int(verdict, &variant);
    Py_DECREF(verdict);
    binding->variant = (int)variant;
    route(binding, agrees ? binding->method.entry : pass_on);
    return binding->then(self, args, count, keywords, binding);
}
