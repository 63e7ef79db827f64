#include "method.h"

Py_ssize_t detours;

/* Neither is ever released, since another thread may be calling it. */
static PyObject *profiler, *verifier;

/* What a thread is doing, as one word. A pointer into its stack would not survive greenlets. */
enum {
    HOST_ONLY_MODE = 1,
    IN_OBSERVER = 2, /* whose own calls are not observed */
    IN_CALL = 4,
    REASON_SHIFT = 8, /* why that call was passed on, if it was */
    PLACE_SHIFT = 16
};
static Py_tss_t activity_key = Py_tss_NEEDS_INIT;

static uintptr_t activity(void) { return (uintptr_t)PyThread_tss_get(&activity_key); }
static bool set_activity(uintptr_t word) {
    return PyThread_tss_set(&activity_key, (void *)word) == 0;
}

bool prepare_observers(void) { return PyThread_tss_create(&activity_key) == 0 || PyErr_NoMemory(); }

bool is_host_only(void) { return detours && (activity() & HOST_ONLY_MODE); }

bool is_observed(void) {
    return (profiler || verifier) && !(activity() & (HOST_ONLY_MODE | IN_OBSERVER));
}

bool note_passed_on(Why why) {
    const uintptr_t now = detours ? activity() : 0;
    if ((now & (HOST_ONLY_MODE | IN_OBSERVER | IN_CALL)) != IN_CALL)
        return now & IN_OBSERVER;
    return set_activity(IN_CALL | (uintptr_t)why.reason << REASON_SHIFT |
                        (uintptr_t)why.place << PLACE_SHIFT);
}

/* In C, so that no signal's exception can come between the call and the end of the mode. */
static PyObject *call_in_mode(uintptr_t mode, PyObject *function, PyObject *const *args,
                              size_t count, PyObject *keywords) {
    const uintptr_t before = activity();
    if (!set_activity(before | mode))
        return PyErr_NoMemory();
    PyObject *result = PyObject_Vectorcall(function, args, count, keywords);
    set_activity(before);
    return result;
}

/* The profile's totals. They only grow, so a report takes the difference between two readings. */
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

/* Within a call, it is part of that call's time. */
void discount_seconds_since(double start) {
    if (!profiler || (activity() & (IN_CALL | IN_OBSERVER)))
        return;
    LOCK_TOTALS();
    totals.discounted_seconds += profile_clock() - start;
    UNLOCK_TOTALS();
}

static double start_stopwatch(void) {
    LOCK_TOTALS();
    const double now = profile_clock();
    if (totals.drawing_threads++ == 0)
        totals.drawing_since = now;
    UNLOCK_TOTALS();
    return now;
}

static void stop_stopwatch(Binding *binding, double start) {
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

void forget_other_threads_calls(void) {
    detours = is_host_only() + (profiler != NULL) + (verifier != NULL);
    totals.drawing_threads = 0;
#ifdef Py_GIL_DISABLED
    totals_mutex = (PyMutex){0};
#endif
}

/* Takes over `arguments`. An exception that is set already stays, unless the observer raises. */
static PyObject *call_observer(PyObject *observer, PyObject *arguments) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    const double start = profile_clock();
    PyObject *result = arguments
                           ? call_in_mode(IN_OBSERVER, observer, &PyTuple_GET_ITEM(arguments, 0),
                                          (size_t)PyTuple_GET_SIZE(arguments), NULL)
                           : PyErr_NoMemory();
    Py_XDECREF(arguments);
    discount_seconds_since(start);
    if (result) {
        PyErr_Restore(type, value, traceback);
    } else {
        Py_XDECREF(type);
        Py_XDECREF(value);
        Py_XDECREF(traceback);
    }
    return result;
}

/* For an observer that hears of a call afterwards. It may turn the result into an exception. */
static void tell_observer(PyObject *observer, PyObject *arguments, PyObject **result) {
    PyObject *answer = call_observer(observer, arguments);
    if (!answer)
        Py_CLEAR(*result);
    Py_XDECREF(answer);
}

static PyObject *describe_reason(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                 PyObject *keywords, const Binding *binding, Why why) {
    const char *name = why.place == NO_PLACE ? NULL : binding->method.signature[why.place].name;
    PyObject *culprit = !name ? self : why.place < count ? args[why.place] : NULL;
    for (Py_ssize_t i = 0; name && keywords && i < PyTuple_GET_SIZE(keywords); i++)
        if (place_of_keyword(binding, PyTuple_GET_ITEM(keywords, i)) == why.place)
            culprit = args[count + i];
    return Py_BuildValue(culprit ? "OszO" : "Osz", binding->tag, REASON_WORDS[why.reason], name,
                         culprit);
}

static PyObject *describe_call(PyObject *self, PyObject *const *args, Py_ssize_t count,
                               PyObject *keywords, Binding *binding) {
    const Py_ssize_t total = count + (keywords ? PyTuple_GET_SIZE(keywords) : 0);
    PyObject *values = PyTuple_New(total);
    for (Py_ssize_t i = 0; values && i < total; i++)
        PyTuple_SET_ITEM(values, i, Py_NewRef(args[i]));
    return Py_BuildValue("OOONO", binding->tag, binding, self, values,
                         keywords ? keywords : Py_None);
}

static PyObject *describe_outcome(PyObject *result) {
    if (result)
        return Py_BuildValue("OO", result, Py_None);
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    if (traceback)
        PyException_SetTraceback(value, traceback);
    PyObject *outcome = Py_BuildValue("OO", Py_None, value);
    PyErr_Restore(type, value, traceback);
    return outcome;
}

/* No frame of an observer's lies between the caller and the host, so warnings and tracebacks stay
 * as they are. The profile counts only outermost calls; the verification takes nested ones too. */
PyObject *call_observed(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                        Binding *binding, Reason reason) {
    const uintptr_t outer = activity();
    PyObject *profiled_by = outer & IN_CALL ? NULL : profiler, *verified_by = verifier;
    PyObject *compare =
        verified_by && binding->check && !reason
            ? call_observer(verified_by, describe_call(self, args, count, keywords, binding))
            : Py_NewRef(Py_None);
    if (!compare)
        return NULL;

    set_activity(IN_CALL);
    const double start = profiled_by ? start_stopwatch() : 0;
    PyObject *result = reason
                           ? pass_on(self, args, count, keywords, binding, (Why){reason, NO_PLACE})
                           : binding->entry(self, args, count, keywords, binding);
    if (profiled_by)
        stop_stopwatch(binding, start);
    const Why why = {(Reason)(activity() >> REASON_SHIFT & 0xFF), (int)(activity() >> PLACE_SHIFT)};
    set_activity(outer);

    if (why.reason && profiled_by)
        tell_observer(profiled_by, describe_reason(self, args, count, keywords, binding, why),
                      &result);
    if (!why.reason && compare != Py_None)
        tell_observer(compare, describe_outcome(result), &result);
    Py_DECREF(compare);
    return result;
}

static PyObject *call_host_only(PyObject *module, PyObject *const *args, Py_ssize_t count,
                                PyObject *keywords) {
    if (count == 0)
        return PyErr_Format(PyExc_TypeError, "expected a function");
    const bool begins = !is_host_only();
    ATOMIC_ADD(detours, begins);
    PyObject *result = call_in_mode(HOST_ONLY_MODE, args[0], args + 1, (size_t)count - 1, keywords);
    ATOMIC_ADD(detours, -begins);
    return result;
}

static PyObject *replace_observer(PyObject **observer, PyObject *function) {
    ATOMIC_ADD(detours, (function != Py_None) - (*observer != NULL));
    *observer = function == Py_None ? NULL : Py_NewRef(function);
    Py_RETURN_NONE;
}

static PyObject *set_profiler(PyObject *module, PyObject *function) {
    return totals.bindings || (totals.bindings = PyList_New(0))
               ? replace_observer(&profiler, function)
               : NULL;
}

static PyObject *set_verifier(PyObject *module, PyObject *function) {
    return replace_observer(&verifier, function);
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
    PyObject *rows = totals.bindings ? PySequence_List(totals.bindings) : PyList_New(0);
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

PyMethodDef observer_functions[] = {
    {"call_host_only", AS_CFUNCTION(call_host_only), METH_FASTCALL | METH_KEYWORDS,
     "call_host_only(function, /, *args, **kwargs)\n--\n\n"
     "Calls the function. Meanwhile this thread runs no fast method in the place of a host's."},
    {"set_profiler", set_profiler, METH_O,
     "set_profiler(function, /)\n--\n\nCounts and times the calls, or with None stops. After one "
     "that was passed on, the function gets the binding's tag, the words of the reason, the name "
     "of the argument to blame, and that argument if it was given."},
    {"read_profile", read_profile, METH_NOARGS,
     "read_profile()\n--\n\nEach binding's tag, calls and seconds; a clock that stands still while "
     "we observe or check; the seconds of drawing; and those of one reading of the clock."},
    {"set_verifier", set_verifier, METH_O,
     "set_verifier(function, /)\n--\n\nBefore a call, the function gets the binding's tag, the "
     "binding, self, the arguments and the names of the last. It returns None, or a function that "
     "gets the result and the exception of a call that was not passed on."},
    {0},
};
