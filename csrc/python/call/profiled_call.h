/* What C asks of the profiler, and tells it.
 *
 * Given only a binding's tag, the profiler returns its title, as bytes. After a call that was
 * passed on it also gets the words of the reason, the name of the argument to blame, and that
 * argument if it was given. */
#ifndef XT_PROFILED_CALL_H
#define XT_PROFILED_CALL_H
#include "observers.h"

/* Gives the binding its label. False means that an exception is set. */
bool find_label(PyObject *profiled_by, Binding *binding);

/* Tells the profiler why the call was passed on. Takes the call's result, and returns it. */
PyObject *report_reason(PyObject *profiled_by, const ObservedCall *call, Why why, PyObject *result);

#endif
