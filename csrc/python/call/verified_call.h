/* Shows a call to the verifier, with snapshots that no Python code can come between.
 *
 * Before the call the verifier gets self, and for a binding also its tag, the binding, the
 * arguments and the keywords. The arguments are None for a call that cannot be compared:
 * it matters only since it may disturb another. The verifier returns None or a plan, which is a
 * pair: a tuple of functions that take snapshots, and a function to call at the end. That gets the
 * snapshots from before and after the call, its result and its exception, or nothing if the call
 * was passed on. */
#ifndef XT_VERIFIED_CALL_H
#define XT_VERIFIED_CALL_H
#include "observers.h"

typedef struct {
    const ObservedCall *call;
    bool is_due;             /* to be compared, or else counted as not compared */
    PyObject *plan, *before; /* or NULL */
} VerifiedCall;

/* False means that an exception is set. Neither does anything while there is no verifier. */
bool begin_verified_call(VerifiedCall *verified, const ObservedCall *call, bool can_be_fast);

/* Takes the call's result, and returns it. */
PyObject *end_verified_call(VerifiedCall *verified, PyObject *result, bool was_fast);

/* Counts a call as "equal" or "differed", or under its title with why it was not compared. */
void count_verdict(const char *title, const char *why);

#endif
