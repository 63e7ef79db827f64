/* The one place where a call goes to the host, and the reasons for which it does. */
#ifndef XT_PASS_ON_H
#define XT_PASS_ON_H
#include "native.h"
#include "sampling/signature.h"

/* pass_on.c has each in a user's words. */
typedef enum {
    NO_REASON,
    HOST_ONLY,
    WITHDRAWN,
    UNCHECKED,
    OTHER_ROUNDING,
    NO_FAST_PATH,
    FOREIGN_SELF,
    OVERRIDDEN,
    UNKNOWN_STATE,
    BUSY,
    WRONG_ARGUMENTS,
    UNUSUAL_ARGUMENT,
    UNUSUAL_VALUES,
    UNUSUAL_COMBINATION,
    UNUSUAL_CALL,
    UNUSUAL_SHAPES,
    OVERLAP,
    TOO_LARGE,
    FLOATING_POINT_ERROR,
    REASONS
} Reason;

#define NO_PLACE XT_MOST_ARGUMENTS

typedef struct {
    Reason reason;
    int place; /* in the signature, of the argument that is to blame, or NO_PLACE */
} Why;

typedef struct Binding Binding;

/* `self` is NULL for a call without any positional argument. If an exception is set, that is raised
 * instead. A binding that has no fallback, or is a prologue, returns itself, and leaves the rest to
 * its caller. */
PyObject *pass_on(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                  Binding *binding, Why why);

PyObject *call_with_self(PyObject *function, PyObject *self, PyObject *const *args,
                         Py_ssize_t count, PyObject *keywords);

/* After a failed attempt to read an argument: forgets the exception if it is one that the host will
 * raise in its own words. One from Python code, such as a signal handler, stays. */
void clear_conversion_error(void);

extern const char *const REASON_WORDS[REASONS];
extern PyMethodDef pass_on_functions[];

#endif
