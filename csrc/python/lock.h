/* The re-entrant lock of our engines. It is also the `lock` that NumPy takes on them. */
#ifndef XT_LOCK_H
#define XT_LOCK_H
#include "native.h"

typedef struct {
    PyObject ob_base;
    unsigned long owner;        /* a thread, or 0 */
    unsigned long next_in_line; /* a thread that has waited long */
    size_t depth;
    size_t forks; /* how many this process descended through when the threads were last set */
#ifdef Py_GIL_DISABLED
    PyMutex guard;
#endif
} Lock;

/* The lock's own fields are guarded by the GIL or, without one, by a mutex. */
#ifdef Py_GIL_DISABLED
#define GUARD(lock) PyMutex_Lock(&(lock)->guard)
#define UNGUARD(lock) PyMutex_Unlock(&(lock)->guard)
#else
#define GUARD(lock) ((void)0)
#define UNGUARD(lock) ((void)0)
#endif

extern PyTypeObject lock_type;
extern unsigned long main_thread; /* the one that runs signal handlers, if known */

bool prepare_locks(void);
Lock *lock_new(void);

/* Returns false with an exception set if a signal interrupts the wait. */
bool lock_acquire(Lock *lock);
/* Returns false, with no exception, if this thread does not hold it. */
bool lock_release(Lock *lock);

#endif
