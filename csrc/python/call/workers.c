#include "workers.h"
#include "binding.h"
#include "observers.h"

static PyObject *find_default;
/* 0 until it is needed. If it is negative, the processors limit it too, and they may change. */
static volatile int64_t default_count;

bool count_workers(int64_t asked, xt_workers *workers) {
    if (is_host_only()) /* a self-check must start no thread */
        asked = 1;
    if (asked == DEFAULT_WORKERS && !default_count) {
        int64_t found = 0;
        PyObject *answer = call_self_check(find_default);
        if (read_int(answer, &found))
            default_count = found;
        Py_XDECREF(answer);
        if (PyErr_Occurred())
            return false;
    }
    const int64_t count = asked == DEFAULT_WORKERS   ? default_count
                          : asked == EVERY_PROCESSOR ? -XT_MOST_THREADS
                                                     : asked;
    workers->count =
        count < 0 ? xt_min((size_t)-count, xt_usable_processors()) : xt_max((size_t)count, 1);
    workers->insists = asked != DEFAULT_WORKERS;
    return true;
}

void forget_default_workers(void) { default_count = 0; }

static PyObject *set_worker_finder(PyObject *module, PyObject *function) {
    find_default = Py_NewRef(function); /* an earlier one stays alive, as it may be running */
    forget_default_workers();
    Py_RETURN_NONE;
}

PyMethodDef worker_functions[] = {
    {"set_worker_finder", set_worker_finder, METH_O,
     "set_worker_finder(function, /)\n--\n\n"
     "It is called when the default is next needed, and returns the count. That is negated if the "
     "usable processors limit it too."},
    {0},
};
