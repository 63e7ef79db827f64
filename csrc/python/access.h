/* A generator during one call: a view of its state, and the way to keep other threads out.
 *
 * Our engines have a Lock, and NumPy's bit generators a lock of CPython's. `random` has none: it
 * relies on the GIL or, without one, on the object's critical section, and so do we. */
#ifndef XT_ACCESS_H
#define XT_ACCESS_H
#include "fill/job.h"
#include "lock.h"

typedef struct {
    xt_source source;
    PyObject *lock;  /* NULL for `random` */
    PyObject *owner; /* of the state */
    bool held;       /* whether we took the lock, rather than saw that it was free */
    PyThreadState *detached;
#ifdef Py_GIL_DISABLED
    PyCriticalSection section;
#endif
} Access;

/* CPython's lock, as NumPy uses it. _numpy/layouts.py finds these. */
typedef struct {
    PyTypeObject *type;
    Py_ssize_t
        busy_offset; /* of a word that is 0 just while the lock is free; 0 if none is known */
    bool reentrant;
} HostLocks;

extern HostLocks host_locks;

bool carry_on_unless_interrupted(xt_source *source);

/* Another thread may give the generator a new state meanwhile, so the old one is kept alive. */
XT_INLINE void open_access(Access *access, xt_engine engine, PyObject *lock, PyObject *owner) {
    access->source = (xt_source){.engine = engine, .carry_on = carry_on_unless_interrupted};
    access->lock = lock, access->owner = owner;
    access->held = false, access->detached = NULL;
    if (lock)
        Py_INCREF(lock), Py_INCREF(owner);
}

XT_INLINE void close_access(Access *access) {
    if (access->lock) {
        Py_DECREF(access->lock);
        Py_DECREF(access->owner);
    }
}

/* These two take the lock and give it back. False means that a signal interrupted the wait. */
bool hold(Access *access);
void let_go(Access *access);

#ifdef Py_GIL_DISABLED
bool enter(Access *access);
void leave(Access *access);
#else
XT_INLINE bool is_free(PyObject *lock) {
    if (Py_IS_TYPE(lock, &lock_type))
        return !((Lock *)lock)->owner;
    return host_locks.busy_offset && !*(uint64_t *)field_at(lock, host_locks.busy_offset);
}

/* For a short draw, during which no Python code may run. Nobody can start to draw while we hold the
 * GIL, so it is enough to see that the lock is free. */
XT_INLINE bool enter(Access *access) {
    return !XT_UNLIKELY(access->lock && !is_free(access->lock)) || hold(access);
}

XT_INLINE void leave(Access *access) {
    if (XT_UNLIKELY(access->held))
        let_go(access);
}
#endif

/* A long job releases the GIL, if it may, and answers signals. False means an exception is set. */
bool run_job(Access *access, xt_job *job, bool needs_gil);

#endif
