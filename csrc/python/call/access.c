#include "access.h"
#include "fill/threads.h"
#include "method.h"
#include "signals.h"

/* Well within a person's patience, yet long beside the 5 ms that retaking the GIL can cost. */
#define SIGNAL_INTERVAL 0.03
#define SHARING_INTERVAL 0.001
/* A thread asks for the GIL only once it has waited 5 ms, and each release restarts that wait. */
#define LOCKED_SHARING_INTERVAL 0.007
/* A brief job that needs more pieces than this is rejecting nearly everything. */
#define MOST_BRIEF_PIECES 512

XT_INLINE bool has_our_lock(const Access *access) { return Py_IS_TYPE(access->lock, &lock_type); }

/* A lock of an unknown class is used as the host uses it, by `with`. */
static bool call_lock(const Access *access, bool takes) {
    static PyObject *names[2];
    PyObject *result = NULL;
    if (access->busy_offset == ALWAYS_BUSY)
        result =
            takes ? PyObject_CallMethod(access->lock, "__enter__", NULL)
                  : PyObject_CallMethod(access->lock, "__exit__", "OOO", Py_None, Py_None, Py_None);
    else if (names[takes] ||
             (names[takes] = PyUnicode_InternFromString(takes ? "acquire" : "release")))
        result = PyObject_CallMethodNoArgs(access->lock, names[takes]);
    Py_XDECREF(result);
    return result != NULL;
}

bool acquire_state(Access *access) {
    assert(!access->acquired);
    if (!access->lock) {
#ifdef Py_GIL_DISABLED
        PyCriticalSection_Begin(&access->section, access->owner);
#endif
        access->acquired = true;
        return true;
    }
    access->acquired =
        has_our_lock(access) ? lock_acquire((Lock *)access->lock) : call_lock(access, true);
    return access->acquired;
}

void release_state(Access *access) {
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
        PyObject *pending = take_exception(); /* of a Ctrl-C, say */
        if (!call_lock(access, false))
            Py_XSETREF(access->late_error, take_exception());
        restore_exception(pending);
    }
}

PyObject *raise_late_error(Access *access, PyObject *result) {
    if (result != PASS)
        Py_XDECREF(result);
    restore_exception(access->late_error);
    return NULL;
}

#ifdef Py_GIL_DISABLED
/* While our lock's guard is held nobody can take it, so it is enough to see that it is free. */
bool begin_locked_draw(Access *access) {
    if (access->lock && has_our_lock(access)) {
        GUARD((Lock *)access->lock);
        if (!((Lock *)access->lock)->owner)
            return true;
        UNGUARD((Lock *)access->lock);
    }
    return acquire_state(access);
}

void end_locked_draw(Access *access) {
    if (access->acquired)
        release_state(access);
    else if (!access->source.stopped) /* a draw that was stopped holds nothing any more */
        UNGUARD((Lock *)access->lock);
}
#endif

static bool answer_signals(Access *access) {
    if (has_other_threads())
        return answer_ctrl_c();
    release_state(access); /* a handler may draw from this very generator */
    return PyErr_CheckSignals() == 0 && acquire_state(access);
}

static bool share_gil(Access *access) {
    if (access->lock) {
        PyEval_RestoreThread(PyEval_SaveThread());
        return answer_signals(access);
    }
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
    const double sharing = access->lock ? LOCKED_SHARING_INTERVAL : SHARING_INTERVAL;
    const double interval = gil_use == SHARE_GIL ? sharing : SIGNAL_INTERVAL;
    while (xt_job_goes_on(job, source)) {
        access->detached = access->lock && gil_use == RELEASE_GIL ? PyEval_SaveThread() : NULL;
        work_for(interval, job, source);
        if (access->detached)
            PyEval_RestoreThread(access->detached);
        access->detached = NULL;
        if (xt_job_goes_on(job, source)) {
            /* A pointer keeps both from being inlined, which would slow down brief jobs. */
            bool (*take_break)(Access *) = gil_use == SHARE_GIL ? share_gil : answer_signals;
            source->stopped = !take_break(access);
        }
    }
    release_state(access);
    assert(source->stopped || job->done == job->total);
    return !source->stopped;
}
