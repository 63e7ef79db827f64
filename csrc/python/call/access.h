/* A generator during one call: a view of its state, and the way to keep other threads out.
 *
 * A state is guarded by our Lock, by any other Python lock, or by none. Then it relies on the GIL
 * or, without one, on its owner's critical section. */
#ifndef XT_ACCESS_H
#define XT_ACCESS_H
#include "native.h"

#include "lock.h"
#include "sampling/job.h"

typedef struct {
    xt_source source;
    PyObject *lock;         /* or NULL */
    Py_ssize_t busy_offset; /* in the lock */
    PyObject *owner;        /* of the state */
    bool acquired;          /* whether we took the lock, rather than saw that it was free */
    PyThreadState *detached;
    PyObject *late_error; /* from releasing a lock that is written in Python */
#ifdef Py_GIL_DISABLED
    PyCriticalSection section;
#endif
} Access;

bool carry_on_unless_interrupted(xt_source *source);

/* Another thread may give the generator a new state meanwhile, so the old one is kept alive. */
XT_INLINE void open_access(Access *access, xt_engine engine, PyObject *owner, PyObject *lock,
                           Py_ssize_t busy_offset) {
    access->source = (xt_source){.engine = engine, .carry_on = carry_on_unless_interrupted};
    access->lock = lock;
    access->busy_offset = busy_offset;
    access->owner = owner;
    access->acquired = false;
    access->detached = NULL;
    access->late_error = NULL;
    if (lock) {
        Py_INCREF(lock);
        Py_INCREF(owner);
    }
}

PyObject *raise_late_error(Access *access, PyObject *result);

/* Takes the call's result, and returns it. */
XT_INLINE PyObject *close_access(Access *access, PyObject *result) {
    assert(!access->acquired && !access->detached);
    if (!access->lock)
        return result;
    Py_DECREF(access->lock);
    Py_DECREF(access->owner);
    return XT_UNLIKELY(access->late_error) ? raise_late_error(access, result) : result;
}

/* False means that a signal interrupted the wait. */
bool acquire_state(Access *access);
void release_state(Access *access);

/* No Python code may run between these two. False means that an exception is set. */
#ifdef Py_GIL_DISABLED
bool begin_locked_draw(Access *access);
void end_locked_draw(Access *access);

/* A draw that never waits can hold the object's mutex without the upkeep of a critical section. */
XT_INLINE bool try_mutex_of(PyObject *object) {
    uint8_t unlocked = _Py_UNLOCKED;
    return _Py_atomic_compare_exchange_uint8(&object->ob_mutex._bits, &unlocked, _Py_LOCKED);
}

XT_INLINE bool begin_short_draw(Access *access) {
    return (!access->lock && try_mutex_of(access->owner)) || begin_locked_draw(access);
}

XT_INLINE void end_short_draw(Access *access) {
    if (access->lock || XT_UNLIKELY(access->acquired || access->source.stopped))
        end_locked_draw(access);
    else
        PyMutex_Unlock(&access->owner->ob_mutex);
}
#else
/* Nobody can start to draw while we hold the GIL, so it is enough to see that the lock is free. */
XT_INLINE bool begin_short_draw(Access *access) {
    return !XT_UNLIKELY(access->lock && !is_free(access->lock, access->busy_offset)) ||
           acquire_state(access);
}

XT_INLINE void end_short_draw(Access *access) {
    if (XT_UNLIKELY(access->acquired))
        release_state(access);
}
#endif

typedef enum {
    RELEASE_GIL, /* if there is a lock to rely on */
    KEEP_GIL,    /* for work on Python objects, which the host does in one go */
    SHARE_GIL    /* for such work that the host does in Python, between other threads' turns */
} GilUse;

/* A long job answers signals, as signals.h says. False means that an exception is set. */
bool run_job(Access *access, xt_job *job, GilUse gil_use);

#endif
