#include "verified_call.h"
#include "binding.h"
#include "signals.h"

xt_verification_settings xt_verification;

void count_verdict(const char *title, const char *why) {
    xt_count_in_ledger(xt_verification.ledger, title, why, "");
}

static PyObject *describe_call(const ObservedCall *call, bool is_due) {
    if (!call->binding)
        return PyTuple_Pack(1, call->self);
    const Py_ssize_t total = call->count + (call->keywords ? PyTuple_GET_SIZE(call->keywords) : 0);
    PyObject *values = is_due ? PyTuple_New(total) : Py_NewRef(Py_None);
    for (Py_ssize_t i = 0; is_due && values && i < total; i++)
        PyTuple_SET_ITEM(values, i, Py_NewRef(call->args[i]));
    return Py_BuildValue("OOONO", call->self, call->binding->tag, call->binding, values,
                         call->keywords ? call->keywords : Py_None);
}

/* The first snapshot is of the state. It is taken nearest to the call, since copying an array may
 * let other threads run. Returns NULL, and leaves no exception, if there was no room. */
static PyObject *take_snapshots(PyObject *plan, bool is_before) {
    PyObject *takers = PyTuple_GET_ITEM(plan, 0);
    const Py_ssize_t count = PyTuple_GET_SIZE(takers);
    PyObject *snapshots = PyTuple_New(count);
    for (Py_ssize_t i = 0; snapshots && i < count; i++) {
        const Py_ssize_t place = is_before ? count - 1 - i : i;
        PyTuple_SET_ITEM(snapshots, place, PyObject_CallNoArgs(PyTuple_GET_ITEM(takers, place)));
        if (!PyTuple_GET_ITEM(snapshots, place))
            Py_CLEAR(snapshots);
    }
    PyErr_Clear();
    return snapshots;
}

bool begin_verified_call(VerifiedCall *verified, const ObservedCall *call, bool can_be_fast) {
    PyObject *verified_by = verifier;
    *verified = (VerifiedCall){.call = call, .is_due = verified_by && can_be_fast};
    if (!verified_by || !(can_be_fast || activity() & IN_CALL || has_other_threads()))
        return true;
    const Stopwatch stopwatch = start_own_work();
    const bool has_raised =
        !call_observer(verified_by, describe_call(call, can_be_fast), &verified->plan);
    if (verified->plan == Py_None) {
        verified->is_due = false;
        Py_CLEAR(verified->plan);
    }
    if (verified->plan)
        verified->before = take_snapshots(verified->plan, true);
    stop_own_work(&stopwatch);
    return !has_raised;
}

/* Returns NULL if there is nothing to compare. */
static PyObject *describe_outcome(const VerifiedCall *verified, PyObject *result) {
    PyObject *error = take_exception();
    PyObject *after = verified->before ? take_snapshots(verified->plan, false) : NULL;
    PyObject *outcome = after ? PyTuple_Pack(4, verified->before, after, result ? result : Py_None,
                                             error ? error : Py_None)
                              : NULL;
    Py_XDECREF(after);
    PyErr_Clear();
    restore_exception(error);
    return outcome;
}

PyObject *end_verified_call(VerifiedCall *verified, PyObject *result, bool was_fast) {
    const bool is_due = verified->is_due && was_fast;
    bool is_settled = false;
    if (verified->plan) {
        const Stopwatch stopwatch = start_own_work();
        PyObject *outcome = is_due ? describe_outcome(verified, result) : NULL, *answer;
        const bool has_outcome = outcome != NULL;
        const bool has_raised = !call_observer(PyTuple_GET_ITEM(verified->plan, 1),
                                               outcome ? outcome : PyTuple_New(0), &answer);
        is_settled = has_raised || (has_outcome && answer);
        if (has_raised)
            Py_CLEAR(result);
        Py_XDECREF(answer);
        Py_XDECREF(verified->before);
        Py_DECREF(verified->plan);
        stop_own_work(&stopwatch);
    }
    if (is_due && !is_settled)
        count_verdict(verified->call->binding->method.name,
                      "stack or memory was short, a compiler was tracing, or Python was exiting");
    return result;
}
