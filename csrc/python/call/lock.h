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

/* What a short draw must know of a class of locks. */
typedef struct {
    Py_ssize_t busy_offset; /* of a word that is 0 only while the lock is free */
    bool is_reentrant;
} LockKind;

XT_INLINE bool is_free(PyObject *lock, const LockKind *kind) {
    return !*(uint64_t *)field_at(lock, kind->busy_offset);
}

extern PyTypeObject lock_type;
extern const LockKind our_lock_kind;
extern PyMethodDef lock_functions[];

extern unsigned long main_thread; /* the one that runs signal handlers, if known */

extern size_t forks; /* how many lie between the first process and this one */
void note_fork(void);

bool prepare_locks(void);
Lock *lock_new(void);

/* Returns false with an exception set if a signal interrupts the wait. */
bool lock_acquire(Lock *lock);
/* Returns false, with no exception, if this thread does not hold it. */
bool lock_release(Lock *lock);

#endif
