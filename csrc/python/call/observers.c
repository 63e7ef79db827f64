#include "binding.h"
#include "built_in_draws.h"
#include "profiled_call.h"
#include "signals.h"
#include "verified_call.h"

/* Neither function is ever released, since another thread may be calling it. */
PyObject *profiler, *verifier;

bool is_observed(void) {
    return (profiler || verifier) && !(activity() & (HOST_ONLY_MODE | IN_OBSERVER));
}

static bool is_outermost(void) { return !(activity() & (HOST_ONLY_MODE | IN_OBSERVER | IN_CALL)); }

bool is_profiled(void) { return profiler && is_outermost(); }

bool is_verified(void) { return verifier && is_observed(); }

bool note_passed_on(Why why) {
    const uintptr_t now = detours ? activity() : 0;
    if ((now & (HOST_ONLY_MODE | IN_OBSERVER | IN_CALL)) != IN_CALL)
        return now & IN_OBSERVER;
    return set_activity(IN_CALL | (uintptr_t)why.reason << REASON_SHIFT |
                        (uintptr_t)why.place << PLACE_SHIFT);
}

void forget_other_threads_calls(void) {
    detours = (is_host_only() ? 1 : 0) + (profiler ? 1 : 0) + (verifier ? 1 : 0);
    forget_running_stopwatches();
}

Stopwatch start_own_work(void) {
    return is_profiled() ? start_stopwatch(has_other_threads()) : (Stopwatch){0};
}

bool call_observer(PyObject *observer, PyObject *arguments, PyObject **answer) {
    PyObject *pending = take_exception();
    *answer = NULL;
    if (arguments && can_run_our_python()) {
        PyThreadState_EnterTracing(PyThreadState_Get());
        *answer = call_in_mode(IN_OBSERVER, observer, &PyTuple_GET_ITEM(arguments, 0),
                               (size_t)PyTuple_GET_SIZE(arguments), NULL);
        PyThreadState_LeaveTracing(PyThreadState_Get());
    }
    Py_XDECREF(arguments);
    clear_lack_of_room();
    if (PyErr_Occurred()) {
        Py_XDECREF(pending);
        return false;
    }
    restore_exception(pending);
    return true;
}

/* No frame of an observer's lies between the caller and the host, so warnings and tracebacks stay
 * as they are. The profile counts only outermost calls; the verification takes nested ones too. */
PyObject *call_observed(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                        Binding *binding, Reason reason) {
    const uintptr_t outer = activity();
    const ObservedCall call = {self, args, count, keywords, binding};
    PyObject *profiled_by = outer & IN_CALL ? NULL : profiler;
    VerifiedCall verified;
    if ((profiled_by && !find_label(profiled_by, binding)) ||
        !begin_verified_call(&verified, &call, binding->check && !reason))
        return NULL;

    set_activity(IN_CALL);
    const Stopwatch stopwatch = profiled_by ? start_stopwatch(has_other_threads()) : (Stopwatch){0};
    PyObject *result = reason
                           ? pass_on(self, args, count, keywords, binding, (Why){reason, NO_PLACE})
                           : binding->entry(self, args, count, keywords, binding);
    stop_stopwatch(&stopwatch, &binding->label,
                   binding->is_prologue ? XT_BY_PROLOGUE : XT_BY_BINDING);
    const Why why = {(Reason)(activity() >> REASON_SHIFT & 0xFF), (int)(activity() >> PLACE_SHIFT)};
    set_activity(outer);

    result = end_verified_call(&verified, result, !why.reason);
    if (profiled_by && why.reason)
        result = report_reason(profiled_by, &call, why, result);
    leave_ended_profiles();
    return result;
}

static PyObject *replace_observer(PyObject **observer, PyObject *function) {
    if (*observer)
        ATOMIC_ADD(detours, -1);
    *observer = function == Py_None ? NULL : Py_NewRef(function);
    if (*observer)
        ATOMIC_ADD(detours, 1);
    if (!profiler && !verifier)
        unwatch_built_in_draws();
    Py_RETURN_NONE;
}

void leave_ended_profiles(void) {
    if (profiler && are_profiles_over())
        Py_DECREF(replace_observer(&profiler, Py_None));
}

static PyObject *set_profiler(PyObject *module, PyObject *function) {
    return replace_observer(&profiler, function);
}

static PyObject *set_verifier(PyObject *module, PyObject *function) {
    return replace_observer(&verifier, function);
}

PyMethodDef observer_functions[] = {
    {"set_profiler", set_profiler, METH_O,
     "set_profiler(function, /)\n--\n\nCounts and times the calls, or with None stops. "
     "profiled_call.h says what the function gets."},
    {"set_verifier", set_verifier, METH_O,
     "set_verifier(function, /)\n--\n\nShows the calls to the function, as verified_call.h says, "
     "or with None stops."},
    {"watch_built_in_draws", watch_built_in_draws, METH_O,
     "watch_built_in_draws(cls, /)\n--\n\nShows them the methods of _random.Random too, for as "
     "long as either is on."},
    {0},
};
