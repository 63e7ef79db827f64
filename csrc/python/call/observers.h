/* Shows calls to those who watch them: the profile and the verification. */
#ifndef XT_OBSERVERS_H
#define XT_OBSERVERS_H
#include "activity.h"
#include "pass_on.h"

/* Whether either wants to see this thread's next call. */
bool is_observed(void);

/* The same for each of the two, in code that counts and compares for itself. Neither needs the GIL.
 */
bool is_profiled(void);
bool is_verified(void);

/* Runs the binding's entry under their eyes, or passes the call on if there is a `reason`. */
PyObject *call_observed(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                        Binding *binding, Reason reason);

/* Says whether an observer waits for the end of the call, which it runs or has made itself. */
bool note_passed_on(Why why);

void forget_other_threads_calls(void);
extern PyMethodDef observer_functions[];

#endif
