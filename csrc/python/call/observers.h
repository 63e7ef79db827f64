/* Shows calls to those who watch them: the profile and the verification. */
#ifndef XT_OBSERVERS_H
#define XT_OBSERVERS_H
#include "activity.h"
#include "pass_on.h"
#include "stopwatch.h"

/* Whether the profile or the verification wants to see this thread's next call. */
bool is_observed(void);

/* The same for each of the two. Neither needs the GIL. */
bool is_profiled(void);
bool is_verified(void);

/* Shows both a call of the binding's entry or, if there is a `reason`, of the host. */
PyObject *call_observed(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                        Binding *binding, Reason reason);

/* Records the reason for call_observed. Returns true within that function or within an observer,
 * where even a prologue must call the host itself, so that they see the call end. */
bool note_passed_on(Why why);

/* The stopwatch for work of ours that the program did not ask for. It runs only under a profile,
 * and not within a call, whose time it is then part of. */
Stopwatch start_own_work(void);

/* The functions that set_profiler and set_verifier were given, or NULL. */
extern PyObject *profiler, *verifier;

typedef struct {
    PyObject *self;
    PyObject *const *args;
    Py_ssize_t count;
    PyObject *keywords;
    Binding *binding; /* NULL for a built-in method of CPython's */
} ObservedCall;

/* Takes over `arguments`, and gives the observer's answer, or NULL if our Python cannot run here.
 * False means that it raised. Otherwise an exception that was set already stays. */
bool call_observer(PyObject *observer, PyObject *arguments, PyObject **answer);

/* Switches the profiler off in a child that has outlived its parent's profile. */
void leave_ended_profiles(void);

void forget_other_threads_calls(void);
extern PyMethodDef observer_functions[];

#endif
