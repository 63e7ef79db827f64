/* The re-entrant lock of our engines. It is also the `lock` that NumPy takes on them. */
#ifndef XT_LOCK_H
#define XT_LOCK_H
#include "native.h"

typedef struct {
    PyObject ob_base;
    uint64_t owner;             /* a thread, or 0 */
    unsigned long next_in_line; /* a thread that has waited long */
    size_t depth;
    size_t forks; /* the global count, when this lock last forgot dead threads */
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

/* `busy_offset` is that of a word in the lock which is 0 only while it is free. */
XT_INLINE bool is_free(PyObject *lock, Py_ssize_t busy_offset) {
    return !*(uint64_t *)field_at(lock, busy_offset);
}

#define BUSY_IN_OUR_LOCK ((Py_ssize_t)offsetof(Lock, owner))
/* For a lock of an unknown class. An object's type is never 0. */
#define ALWAYS_BUSY ((Py_ssize_t)offsetof(PyObject, ob_type))

extern PyTypeObject lock_type;
extern PyMethodDef lock_functions[];

extern size_t forks; /* how many forks lie between the first process and this one */
void note_fork(void);

bool prepare_locks(void);
Lock *lock_new(void);

/* Returns false with an exception set if a signal interrupts the wait. */
bool lock_acquire(Lock *lock);
bool lock_is_held(Lock *lock); /* by this thread */
/* Returns false, with no exception, if this thread does not hold it. */
bool lock_release(Lock *lock);

#endif
