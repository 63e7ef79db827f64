#include "stopwatch.h"
#include "method.h"

static struct {
    PyObject *bindings; /* that have been counted */
    size_t drawing_threads;
    double drawing_since, drawing_seconds; /* while any thread was in a call */
    double discounted_seconds;
} totals;

#ifdef Py_GIL_DISABLED
static PyMutex totals_mutex;
#define LOCK_TOTALS() PyMutex_Lock(&totals_mutex)
#define UNLOCK_TOTALS() PyMutex_Unlock(&totals_mutex)
#else
#define LOCK_TOTALS() ((void)0)
#define UNLOCK_TOTALS() ((void)0)
#endif

double profile_clock(void) {
#if PY_VERSION_HEX >= 0x030D0000
    PyTime_t now = 0;
    PyTime_PerfCounterRaw(&now);
    return 1e-9 * (double)now;
#else
    return 1e-9 * (double)_PyTime_GetPerfCounter();
#endif
}

void discount_seconds_since(double start) {
    if (activity() & (IN_CALL | IN_OBSERVER))
        return;
    LOCK_TOTALS();
    totals.discounted_seconds += profile_clock() - start;
    UNLOCK_TOTALS();
}

double start_stopwatch(void) {
    LOCK_TOTALS();
    const double now = profile_clock();
    if (totals.drawing_threads++ == 0)
        totals.drawing_since = now;
    UNLOCK_TOTALS();
    return now;
}

void stop_stopwatch(Binding *binding, double start) {
    LOCK_TOTALS();
    const double now = profile_clock();
    if (totals.drawing_threads && --totals.drawing_threads == 0)
        totals.drawing_seconds += now - totals.drawing_since;
    binding->seconds += now - start;
    const bool is_first = binding->counted_calls++ == 0;
    UNLOCK_TOTALS();
    if (is_first)
        PyList_Append(totals.bindings, (PyObject *)binding);
}

bool prepare_stopwatch(void) { return totals.bindings || (totals.bindings = PyList_New(0)); }

void forget_running_stopwatches(void) {
    totals.drawing_threads = 0;
#ifdef Py_GIL_DISABLED
    totals_mutex = (PyMutex){0};
#endif
}

/* The least time between two readings of the clock, which is part of every time that it gives. */
static double clock_cost(void) {
    double least = 1;
    for (int tries = 0; tries < 5; tries++) {
        const double start = profile_clock();
        for (int i = 1; i < 64; i++)
            profile_clock();
        least = fmin(least, (profile_clock() - start) / 64);
    }
    return least;
}

static PyObject *read_profile(PyObject *module, PyObject *unused) {
    PyObject *rows = PySequence_List(totals.bindings);
    for (Py_ssize_t i = 0; rows && i < PyList_GET_SIZE(rows); i++) {
        const Binding *binding = (Binding *)PyList_GET_ITEM(rows, i);
        PyObject *row =
            Py_BuildValue("Ond", binding->tag, binding->counted_calls, binding->seconds);
        if (!row || PyList_SetItem(rows, i, row) < 0)
            Py_CLEAR(rows);
    }
    const double cost = clock_cost();
    LOCK_TOTALS();
    const double now = profile_clock(), undiscounted = now - totals.discounted_seconds;
    const double drawing =
        totals.drawing_seconds + (totals.drawing_threads ? now - totals.drawing_since : 0);
    UNLOCK_TOTALS();
    return Py_BuildValue("Nddd", rows, undiscounted, drawing, cost);
}

PyMethodDef stopwatch_functions[] = {
    {"read_profile", read_profile, METH_NOARGS,
     "read_profile()\n--\n\nEach binding's tag, calls and seconds; a clock that stands still while "
     "we observe or check; the seconds of drawing; and those of one reading of the clock."},
    {0},
};
