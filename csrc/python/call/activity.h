/* What each thread is doing: whether it is in host-only mode, in an observer or in a call.
 *
 * While any thread is in that mode, or an observer is on, every call takes a detour through
 * call_carefully. Otherwise all of this costs one comparison. */
#ifndef XT_ACTIVITY_H
#define XT_ACTIVITY_H
#include "native.h"

extern Py_ssize_t detours; /* the observers that are on, plus the threads in host-only mode */

/* An activity is one word. A pointer into the thread's stack would not survive greenlets. */
enum {
    HOST_ONLY_MODE = 1, /* every call that the thread makes is passed on */
    IN_OBSERVER = 2,    /* whose own calls are not observed */
    IN_CALL = 4,
    REASON_SHIFT = 8, /* why that call was passed on, if it was */
    PLACE_SHIFT = 16  /* the argument that was to blame */
};

uintptr_t activity(void);
bool set_activity(uintptr_t word);
bool is_host_only(void);

/* In C, so that no signal's exception can come between the call and the end of the mode. */
PyObject *call_in_mode(uintptr_t mode, PyObject *function, PyObject *const *args, size_t count,
                       PyObject *keywords);

bool prepare_activity(void);
extern PyMethodDef activity_functions[];

#endif
