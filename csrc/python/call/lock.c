/* A waiting thread polls the lock, and joins no queue. So a fork or Ctrl-C has no queue to corrupt,
 * and a lock that nobody waits for costs next to nothing. */
#include "lock.h"
#include "fill/threads.h"

#define SECONDS_BEFORE_QUEUEING 0.001

static unsigned long forking_thread;
size_t forks;

static PyThread_type_lock never_free; /* timing out on it is a portable sleep */

/* Only the forking thread lives on in a child, and only the finalizing thread at exit. */
static void forget_dead_threads(Lock *lock, unsigned long me) {
    bool forked = lock->forks != forks;
    if (!forked && !((lock->owner || lock->next_in_line) && Py_IsFinalizing()))
        return;
    if (lock->owner != (forked ? forking_thread : me)) {
        lock->owner = 0;
        lock->depth = 0;
    }
    lock->next_in_line = 0;
    lock->forks = forks;
}

static bool take_if_free(Lock *lock, unsigned long me, bool stay_in_line) {
    GUARD(lock);
    forget_dead_threads(lock, me);
    bool taken = lock->owner == me || (!lock->owner && !lock->next_in_line);
    if (taken) {
        lock->owner = me;
        lock->depth++;
    } else if (stay_in_line && !lock->next_in_line) {
        lock->next_in_line = me;
    }
    UNGUARD(lock);
    return taken;
}

static void leave_line(Lock *lock, unsigned long me) {
    GUARD(lock);
    if (lock->next_in_line == me)
        lock->next_in_line = 0;
    UNGUARD(lock);
}

typedef enum { INTERRUPTED, TIMED_OUT, TAKEN } outcome;

static outcome acquire_within(Lock *lock, double seconds) {
    const unsigned long me = PyThread_get_thread_ident();
    if (take_if_free(lock, me, false))
        return TAKEN;
    outcome result = TIMED_OUT;
    for (double start = xt_seconds_now(), waited = 0; result == TIMED_OUT && waited < seconds;) {
        double nap = waited < 0.016 ? 50e-6 + waited / 8 : 0.002;
        PyThreadState *thread = PyEval_SaveThread();
        PyThread_acquire_lock_timed(never_free, (PY_TIMEOUT_T)(1e6 * nap), 1);
        PyEval_RestoreThread(thread);
        waited = xt_seconds_now() - start;
        leave_line(lock, me); /* a handler may wait for a thread that wants this lock */
        if (PyErr_CheckSignals() < 0)
            result = INTERRUPTED;
        else if (take_if_free(lock, me, waited >= SECONDS_BEFORE_QUEUEING))
            result = TAKEN;
    }
    leave_line(lock, me);
    return result;
}

bool lock_acquire(Lock *lock) { return acquire_within(lock, INFINITY) == TAKEN; }

bool lock_is_held(Lock *lock) {
    const unsigned long me = PyThread_get_thread_ident();
    GUARD(lock);
    forget_dead_threads(lock, me);
    const bool owned = lock->owner == me;
    UNGUARD(lock);
    return owned;
}

bool lock_release(Lock *lock) {
    const unsigned long me = PyThread_get_thread_ident();
    GUARD(lock);
    forget_dead_threads(lock, me);
    bool owned = lock->owner == me;
    if (owned && --lock->depth == 0)
        lock->owner = 0;
    UNGUARD(lock);
    return owned;
}

Lock *lock_new(void) { return (Lock *)PyType_GenericAlloc(&lock_type, 0); }

static PyObject *acquire(PyObject *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"blocking", "timeout", NULL};
    int blocking = 1;
    double timeout = -1;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|pd:acquire", names, &blocking, &timeout))
        return NULL;
    const double seconds = timeout >= 0 ? timeout : INFINITY;
    const outcome result = acquire_within((Lock *)self, blocking ? seconds : 0);
    return result == INTERRUPTED ? NULL : PyBool_FromLong(result == TAKEN);
}

static PyObject *release(PyObject *self, PyObject *unused) {
    if (!lock_release((Lock *)self))
        return PyErr_Format(PyExc_RuntimeError, "this thread does not hold the engine's lock");
    Py_RETURN_NONE;
}

static PyObject *enter_block(PyObject *self, PyObject *unused) {
    return lock_acquire((Lock *)self) ? Py_NewRef(Py_True) : NULL;
}

static PyObject *exit_block(PyObject *self, PyObject *const *args, Py_ssize_t count) {
    return release(self, NULL);
}

static PyMethodDef methods[] = {
    {"acquire", AS_CFUNCTION(acquire), METH_VARARGS | METH_KEYWORDS,
     "acquire($self, /, blocking=True, timeout=-1)\n--\n\nAs threading.RLock.acquire."},
    {"release", release, METH_NOARGS, "release($self, /)\n--\n\nAs threading.RLock.release."},
    {"__enter__", enter_block, METH_NOARGS, "__enter__($self, /)\n--\n\n"},
    {"__exit__", AS_CFUNCTION(exit_block), METH_FASTCALL, "__exit__($self, /, *exception)\n--\n\n"},
    {0},
};

PyTypeObject lock_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "xotwist._native.Lock",
    .tp_doc = "An engine's re-entrant lock, shared by NumPy's draws and ours.",
    .tp_basicsize = sizeof(Lock),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_methods = methods,
};

bool prepare_locks(void) {
    if (!never_free && (never_free = PyThread_allocate_lock()))
        PyThread_acquire_lock(never_free, WAIT_LOCK);
    return never_free || PyErr_NoMemory();
}

static PyObject *new_lock(PyObject *module, PyObject *unused) { return (PyObject *)lock_new(); }

void note_fork(void) {
    forks++;
    forking_thread = PyThread_get_thread_ident();
}

PyMethodDef lock_functions[] = {
    {"new_lock", new_lock, METH_NOARGS, "new_lock()\n--\n\n"},
    {0},
};
