/* Who watches the calls: the profile, the verification, and a thread's host-only mode.
 *
 * While any of them is on, every call takes a detour. Otherwise they cost one comparison. */
#ifndef XT_OBSERVERS_H
#define XT_OBSERVERS_H
#include "pass_on.h"

extern Py_ssize_t detours; /* how many are on, in all threads */

/* In host-only mode, every call that a thread makes is passed on. */
bool is_host_only(void);

/* Whether the profile or the verification wants to see this thread's next call. */
bool is_observed(void);

/* Runs the binding's entry under their eyes, or passes the call on if there is a `reason`. */
PyObject *call_observed(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                        Binding *binding, Reason reason);

/* Says whether an observer waits for the end of the call, which it runs or has made itself. */
bool note_passed_on(Why why);

/* The profile leaves this out of its times. */
double profile_clock(void);
void discount_seconds_since(double start);

void forget_other_threads_calls(void);
bool prepare_observers(void);
extern PyMethodDef observer_functions[];

#endif
