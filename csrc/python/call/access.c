#include "access.h"
#include "fill/threads.h"

/* Well within a person's patience, yet long beside the 5 ms that retaking the GIL can cost. */
#define SIGNAL_INTERVAL 0.03
#define SHARING_INTERVAL 0.001
/* A brief job that needs more pieces than this is rejecting nearly everything. */
#define MOST_BRIEF_PIECES 512

XT_INLINE bool has_our_lock(const Access *access) { return access->lock_kind == &our_lock_kind; }

static bool call_lock(PyObject *lock, const char *method, PyObject **name) {
    if (!*name && !(*name = PyUnicode_InternFromString(method)))
        return false;
    PyObject *result = PyObject_CallMethodNoArgs(lock, *name);
    Py_XDECREF(result);
    return result != NULL;
}

bool acquire_state(Access *access) {
    static PyObject *name;
    assert(!access->acquired);
    if (!access->lock) {
#ifdef Py_GIL_DISABLED
        PyCriticalSection_Begin(&access->section, access->owner);
#endif
        return access->acquired = true;
    }
    return access->acquired = has_our_lock(access) ? lock_acquire((Lock *)access->lock)
                                                   : call_lock(access->lock, "acquire", &name);
}

void release_state(Access *access) {
    static PyObject *name;
    if (!access->acquired)
        return;
    access->acquired = false;
    if (!access->lock) {
#ifdef Py_GIL_DISABLED
        PyCriticalSection_End(&access->section);
#endif
    } else if (has_our_lock(access)) {
        lock_release((Lock *)access->lock);
    } else {
        PyObject *type, *value, *traceback; /* of a Ctrl-C, say */
        PyErr_Fetch(&type, &value, &traceback);
        call_lock(access->lock, "release", &name);
        PyErr_Restore(type, value, traceback);
    }
}

#ifdef Py_GIL_DISABLED
/* While our lock's guard is held nobody can take it, so it is enough to see that it is free. */
bool begin_short_draw(Access *access) {
    if (has_our_lock(access)) {
        GUARD((Lock *)access->lock);
        if (!((Lock *)access->lock)->owner)
            return true;
        UNGUARD((Lock *)access->lock);
    }
    return acquire_state(access);
}

void end_short_draw(Access *access) {
    if (access->acquired)
        release_state(access);
    else if (!access->source.stopped) /* which may have lost the lock already */
        UNGUARD((Lock *)access->lock);
}
#endif

/* Releasing the GIL and taking it back is no turn for others: it restarts their wait. Entering a
 * Python function is. */
static PyObject *empty_function;

bool let_others_run(void) {
    PyObject *result = PyObject_CallNoArgs(empty_function);
    Py_XDECREF(result);
    return result != NULL;
}

static PyObject *set_empty_function(PyObject *module, PyObject *function) {
    if (!empty_function)
        empty_function = Py_NewRef(function);
    Py_RETURN_NONE;
}

PyMethodDef access_functions[] = {
    {"set_empty_function", set_empty_function, METH_O,
     "set_empty_function(function, /)\n--\n\nTakes a Python function that does nothing."},
    {0},
};

/* A handler may draw from this very generator, so it cannot run under a lock that is not
 * re-entrant. */
static bool answer_signals(Access *access) {
    if (!access->lock || access->lock_kind->is_reentrant)
        return PyErr_CheckSignals() == 0;
    if (PyThread_get_thread_ident() != main_thread)
        return true;
    release_state(access);
    return PyErr_CheckSignals() == 0 && acquire_state(access);
}

static bool share_gil(Access *access) {
    if (has_our_lock(access))
        return let_others_run();
    release_state(access);
    return let_others_run() && acquire_state(access);
}

bool carry_on_unless_interrupted(xt_source *source) {
    Access *access = (Access *)source;
    if (!access->acquired) {
        end_short_draw(access);
        if (!acquire_state(access))
            return false;
    }
    /* Other threads get a turn even if this call holds the GIL. */
    PyEval_RestoreThread(access->detached ? access->detached : PyEval_SaveThread());
    bool carry_on = answer_signals(access);
    if (access->detached)
        PyEval_SaveThread();
    return carry_on;
}

static void work_for(double seconds, xt_job *job, xt_source *source) {
    const double end = xt_seconds_now() + seconds;
    /* The last pieces of a fill with rejection are tiny, and would cost less than the clock. */
    for (size_t pieces = 1; xt_job_goes_on(job, source); pieces++) {
        job->done += job->advance(job, source);
        if ((job->total - job->done > XT_BLOCK || pieces % 16 == 0) && xt_seconds_now() > end)
            return;
    }
}

bool run_job(Access *access, xt_job *job, GilUse gil_use) {
    xt_source *source = &access->source;
    if (job->brief) {
        if (!begin_short_draw(access))
            return false;
        for (int pieces = 0; xt_job_goes_on(job, source) && pieces < MOST_BRIEF_PIECES; pieces++)
            job->done += job->advance(job, source);
        end_short_draw(access);
        if (!xt_job_goes_on(job, source))
            return !source->stopped;
    }
    if (!acquire_state(access))
        return false;
    while (xt_job_goes_on(job, source)) {
        access->detached = access->lock && gil_use == RELEASE_GIL ? PyEval_SaveThread() : NULL;
        work_for(gil_use == SHARE_GIL ? SHARING_INTERVAL : SIGNAL_INTERVAL, job, source);
        if (access->detached)
            PyEval_RestoreThread(access->detached);
        access->detached = NULL;
        if (xt_job_goes_on(job, source))
            source->stopped = !(gil_use == SHARE_GIL ? share_gil : answer_signals)(access);
    }
    release_state(access);
    assert(source->stopped || job->done == job->total);
    return !source->stopped;
}
