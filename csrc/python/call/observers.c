#include "method.h"

#include "api.h"
#include "stopwatch.h"

/* Neither is ever released, since another thread may be calling it. */
static PyObject *profiler, *verifier;

static size_t untallied;
xt_verification_results xt_verification = {&untallied, &untallied, &untallied, "", ""};

bool is_observed(void) {
    return (profiler || verifier) && !(activity() & (HOST_ONLY_MODE | IN_OBSERVER));
}

bool is_profiled(void) { return profiler && is_observed() && !(activity() & IN_CALL); }

bool is_verified(void) { return verifier && is_observed(); }

bool note_passed_on(Why why) {
    const uintptr_t now = detours ? activity() : 0;
    if ((now & (HOST_ONLY_MODE | IN_OBSERVER | IN_CALL)) != IN_CALL)
        return now & IN_OBSERVER;
    return set_activity(IN_CALL | (uintptr_t)why.reason << REASON_SHIFT |
                        (uintptr_t)why.place << PLACE_SHIFT);
}

void forget_other_threads_calls(void) {
    detours = is_host_only() + (profiler != NULL) + (verifier != NULL);
    forget_running_stopwatches();
}

/* Takes over `arguments`. An exception that is set already stays, unless the observer raises. */
static PyObject *call_observer(PyObject *observer, PyObject *arguments) {
    PyObject *pending = take_exception();
    const double start = profile_clock();
    PyObject *result = arguments
                           ? call_in_mode(IN_OBSERVER, observer, &PyTuple_GET_ITEM(arguments, 0),
                                          (size_t)PyTuple_GET_SIZE(arguments), NULL)
                           : PyErr_NoMemory();
    Py_XDECREF(arguments);
    discount_seconds_since(start);
    if (result)
        restore_exception(pending);
    else
        Py_XDECREF(pending);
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
    PyObject *error = take_exception(), *outcome = Py_BuildValue("OO", Py_None, error);
    restore_exception(error);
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

static PyObject *replace_observer(PyObject **observer, PyObject *function) {
    if (*observer)
        ATOMIC_ADD(detours, -1);
    *observer = function == Py_None ? NULL : Py_NewRef(function);
    if (*observer)
        ATOMIC_ADD(detours, 1);
    Py_RETURN_NONE;
}

static PyObject *set_profiler(PyObject *module, PyObject *function) {
    return replace_observer(&profiler, function);
}

static PyObject *set_verifier(PyObject *module, PyObject *function) {
    return replace_observer(&verifier, function);
}

PyMethodDef observer_functions[] = {
    {"set_profiler", set_profiler, METH_O,
     "set_profiler(function, /)\n--\n\nCounts and times the calls, or with None stops. After one "
     "that was passed on, the function gets the binding's tag, the words of the reason, the name "
     "of the argument to blame, and that argument if it was given."},
    {"set_verifier", set_verifier, METH_O,
     "set_verifier(function, /)\n--\n\nBefore a call, the function gets the binding's tag, the "
     "binding, self, the arguments and the names of the last. It returns None, or a function that "
     "gets the result and the exception of a call that was not passed on."},
    {0},
};
