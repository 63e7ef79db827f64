#include "stopwatch.h"
#include "fill/threads.h"
#include "method.h"

static struct {
    PyObject *bindings; /* that have been counted */
    Meter *meters;      /* likewise */
    size_t drawing_threads;
    double drawing_since, drawing_seconds; /* while any thread was in a call */
    double discounted_seconds;
} totals;

/* Its holder never waits for the GIL. */
static xt_mutex totals_mutex = XT_NEW_MUTEX;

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
    xt_lock(&totals_mutex);
    totals.discounted_seconds += profile_clock() - start;
    xt_unlock(&totals_mutex);
}

double start_stopwatch(void) {
    xt_lock(&totals_mutex);
    const double now = profile_clock();
    if (totals.drawing_threads++ == 0)
        totals.drawing_since = now;
    xt_unlock(&totals_mutex);
    return now;
}

/* Returns the seconds of the call. The mutex is held. */
static double end_call(double start) {
    const double now = profile_clock();
    if (totals.drawing_threads && --totals.drawing_threads == 0)
        totals.drawing_seconds += now - totals.drawing_since;
    return now - start;
}

void stop_stopwatch(Binding *binding, double start) {
    xt_lock(&totals_mutex);
    binding->seconds += end_call(start);
    const bool is_first = binding->counted_calls++ == 0;
    xt_unlock(&totals_mutex);
    if (is_first)
        PyList_Append(totals.bindings, (PyObject *)binding);
}

void stop_meter(Meter *meter, const char *title, const char *reason, double start) {
    xt_lock(&totals_mutex);
    if (!meter->calls) {
        *meter = (Meter){title, reason, .next = totals.meters};
        totals.meters = meter;
    }
    meter->calls++;
    meter->seconds += end_call(start);
    xt_unlock(&totals_mutex);
}

bool prepare_stopwatch(void) { return totals.bindings || (totals.bindings = PyList_New(0)); }

void forget_running_stopwatches(void) {
    totals.drawing_threads = 0;
    totals_mutex = (xt_mutex)XT_NEW_MUTEX;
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

static bool add_meters(PyObject *rows) {
    for (Meter *const *next = &totals.meters;;) {
        xt_lock(&totals_mutex);
        const Meter meter = *next ? **next : (Meter){0};
        next = *next ? &(*next)->next : NULL;
        xt_unlock(&totals_mutex);
        if (!next)
            return true;
        PyObject *row =
            Py_BuildValue("(sz)nd", meter.title, meter.reason, meter.calls, meter.seconds);
        const bool is_added = row && PyList_Append(rows, row) == 0;
        Py_XDECREF(row);
        if (!is_added)
            return false;
    }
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
    if (rows && !add_meters(rows))
        Py_CLEAR(rows);
    const double cost = clock_cost();
    xt_lock(&totals_mutex);
    const double now = profile_clock(), undiscounted = now - totals.discounted_seconds;
    const double drawing =
        totals.drawing_seconds + (totals.drawing_threads ? now - totals.drawing_since : 0);
    xt_unlock(&totals_mutex);
    return Py_BuildValue("Nddd", rows, undiscounted, drawing, cost);
}

PyMethodDef stopwatch_functions[] = {
    {"read_profile", read_profile, METH_NOARGS,
     "read_profile()\n--\n\nEach binding's tag, calls and seconds; a clock that stands still while "
     "we observe or check; the seconds of drawing; and those of one reading of the clock. "
     "A meter's tag is its title and its reason."},
    {0},
};
