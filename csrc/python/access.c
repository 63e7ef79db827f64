#include "access.h"
#include "fill/threads.h"

/* Well within a person's patience, yet long beside the 5 ms that retaking the GIL can cost. */
#define SIGNAL_INTERVAL 0.03
/* A brief job that needs more pieces than this is rejecting nearly everything. */
#define MOST_BRIEF_PIECES 512

HostLocks host_locks;

XT_INLINE bool is_ours(PyObject *lock) { return Py_IS_TYPE(lock, &lock_type); }

static bool call_host_lock(PyObject *lock, const char *method, PyObject **name) {
    if (!*name && !(*name = PyUnicode_InternFromString(method)))
        return false;
    PyObject *result = PyObject_CallMethodNoArgs(lock, *name);
    Py_XDECREF(result);
    return result != NULL;
}

bool hold(Access *access) {
    static PyObject *name;
    if (!access->lock) {
#ifdef Py_GIL_DISABLED
        PyCriticalSection_Begin(&access->section, access->owner);
#endif
        return access->held = true;
    }
    return access->held = is_ours(access->lock) ? lock_acquire((Lock *)access->lock)
                                                : call_host_lock(access->lock, "acquire", &name);
}

void let_go(Access *access) {
    static PyObject *name;
    if (!access->held)
        return;
    access->held = false;
    if (!access->lock) {
#ifdef Py_GIL_DISABLED
        PyCriticalSection_End(&access->section);
#endif
    } else if (is_ours(access->lock)) {
        lock_release((Lock *)access->lock);
    } else {
        PyObject *type, *value, *traceback; /* of a Ctrl-C, say */
        PyErr_Fetch(&type, &value, &traceback);
        call_host_lock(access->lock, "release", &name);
        PyErr_Restore(type, value, traceback);
    }
}

#ifdef Py_GIL_DISABLED
/* While our lock's guard is held nobody can take it, so it is enough to see that it is free. */
bool enter(Access *access) {
    if (access->lock && is_ours(access->lock)) {
        GUARD((Lock *)access->lock);
        if (!((Lock *)access->lock)->owner)
            return true;
        UNGUARD((Lock *)access->lock);
    }
    return hold(access);
}

void leave(Access *access) {
    if (access->held)
        let_go(access);
    else if (!access->source.stopped) /* which may have lost the lock already */
        UNGUARD((Lock *)access->lock);
}
#endif

/* A handler may draw from this very generator, so it cannot run under a lock that is not
 * re-entrant. */
static bool answer_signals(Access *access) {
    if (!access->lock || is_ours(access->lock) || host_locks.reentrant)
        return PyErr_CheckSignals() == 0;
    if (PyThread_get_thread_ident() != main_thread)
        return true;
    let_go(access);
    return PyErr_CheckSignals() == 0 && hold(access);
}

bool carry_on_unless_interrupted(xt_source *source) {
    Access *access = (Access *)source;
    if (!access->held) {
        leave(access);
        if (!hold(access))
            return false;
    }
    /* Other threads get a turn even if this call holds the GIL. */
    PyEval_RestoreThread(access->detached ? access->detached : PyEval_SaveThread());
    bool carry_on = answer_signals(access);
    if (access->detached)
        PyEval_SaveThread();
    return carry_on;
}

static void work_for_a_while(xt_job *job, xt_source *source) {
    const double end = xt_seconds_now() + SIGNAL_INTERVAL;
    /* The last pieces of a fill with rejection are tiny, and would cost less than the clock. */
    for (size_t pieces = 1; xt_job_goes_on(job, source); pieces++) {
        job->done += job->advance(job, source);
        if ((job->total - job->done > XT_BLOCK || pieces % 16 == 0) && xt_seconds_now() > end)
            return;
    }
}

bool run_job(Access *access, xt_job *job, bool needs_gil) {
    xt_source *source = &access->source;
    if (job->brief) {
        if (!enter(access))
            return false;
        for (int pieces = 0; xt_job_goes_on(job, source) && pieces < MOST_BRIEF_PIECES; pieces++)
            job->done += job->advance(job, source);
        leave(access);
        if (!xt_job_goes_on(job, source))
            return !source->stopped;
    }
    if (!hold(access))
        return false;
    while (xt_job_goes_on(job, source)) {
        access->detached = access->lock && !needs_gil ? PyEval_SaveThread() : NULL;
        work_for_a_while(job, source);
        if (access->detached)
            PyEval_RestoreThread(access->detached);
        access->detached = NULL;
        if (xt_job_goes_on(job, source))
            source->stopped = !answer_signals(access);
    }
    let_go(access);
    return !source->stopped;
}
