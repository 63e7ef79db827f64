/* Waiters poll rather than queue. That leaves nothing behind for a fork or Ctrl-C to corrupt, and
 * nothing for the uncontended case to pay for. */
#include "core.h"

#define PATIENCE_US 1000
#define FOREVER (-1.0)

PyTypeObject *core_type;

static PyThread_type_lock never_free; /* timing out on it is a portable sleep */
static size_t forks;
static unsigned long forking_thread;

/* In the child of a fork, the other threads are gone. */
static void forget_dead_threads(Core *core) {
    if (core->forks == forks)
        return;
    if (core->owner != forking_thread)
        core->owner = 0, core->depth = 0;
    core->heir = 0;
    core->forks = forks;
}

typedef enum { INTERRUPTED, TIMED_OUT, READY } outcome;

/* Starts with the guard held, and holds it at the end only if READY. */
static outcome wait_for_turn(Core *core, unsigned long me, bool to_hold, double timeout_us) {
    for (double waited_us = 0;;) {
        forget_dead_threads(core);
        if (core->heir == me)
            core->heir = 0;
        /* A short draw is over before the heir wakes, so it need not give way. */
        if (core->owner == me || (!core->owner && !(to_hold && core->heir)))
            return READY;
        bool timed_out = timeout_us != FOREVER && waited_us >= timeout_us;
        if (!timed_out && !core->heir && waited_us >= PATIENCE_US)
            core->heir = me;
        UNGUARD(core);
        if (timed_out)
            return TIMED_OUT;

        double nap_us = waited_us < 16000 ? 50 + waited_us / 8 : 2000;
        PyThreadState *thread = PyEval_SaveThread();
        PyThread_acquire_lock_timed(never_free, (PY_TIMEOUT_T)nap_us, 1);
        PyEval_RestoreThread(thread);
        waited_us += nap_us;

        bool interrupted = PyErr_CheckSignals() < 0;
        GUARD(core);
        if (interrupted) {
            if (core->heir == me)
                core->heir = 0;
            UNGUARD(core);
            return INTERRUPTED;
        }
    }
}

bool core_wait_until_free(Core *core) {
    return wait_for_turn(core, PyThread_get_thread_ident(), false, FOREVER) == READY;
}

static outcome acquire_within(Core *core, double timeout_us) {
    unsigned long me = PyThread_get_thread_ident();
    GUARD(core);
    outcome result = wait_for_turn(core, me, true, timeout_us);
    if (result == READY) {
        core->owner = me;
        core->depth++;
        UNGUARD(core);
    }
    return result;
}

bool core_acquire(Core *core) { return acquire_within(core, FOREVER) == READY; }

static bool release_if_owned(Core *core) {
    GUARD(core);
    forget_dead_threads(core);
    bool owned = core->owner == PyThread_get_thread_ident();
    if (owned && --core->depth == 0)
        core->owner = 0;
    UNGUARD(core);
    return owned;
}

void core_release(Core *core) { release_if_owned(core); }

Core *core_new(bool mt) {
    Core *core = (Core *)PyType_GenericAlloc(core_type, 0);
    if (!core)
        return NULL;
    if (!mt) {
        xt_xoshiro_seed(&core->engine.xoshiro, 0);
    } else if ((core->engine.mt = PyMem_Calloc(1, sizeof(xt_mt)))) {
        xt_mt_seed_1998(core->engine.mt, 4357);
    } else {
        Py_DECREF((PyObject *)core);
        return (Core *)PyErr_NoMemory();
    }
    return core;
}

static void dealloc(PyObject *self) {
    PyObject *type = (PyObject *)Py_TYPE(self);
    PyMem_Free(((Core *)self)->engine.mt);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyObject *acquire(PyObject *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"blocking", "timeout", NULL};
    int blocking = 1;
    double timeout = -1;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|pd:acquire", names, &blocking, &timeout))
        return NULL;
    double timeout_us = !blocking ? 0 : timeout >= 0 ? 1e6 * timeout : FOREVER;
    outcome result = acquire_within((Core *)self, timeout_us);
    return result == INTERRUPTED ? NULL : PyBool_FromLong(result == READY);
}

static PyObject *release(PyObject *self, PyObject *unused) {
    if (!release_if_owned((Core *)self))
        return PyErr_Format(PyExc_RuntimeError, "this thread does not hold the engine's lock");
    return Py_NewRef(Py_None);
}

static PyObject *enter_block(PyObject *self, PyObject *unused) {
    return core_acquire((Core *)self) ? Py_NewRef(Py_True) : NULL;
}

static PyObject *exit_block(PyObject *self, PyObject *const *args, Py_ssize_t count) {
    return release(self, NULL);
}

static PyObject *address(PyObject *self, void *unused) {
    return PyLong_FromVoidPtr(&((Core *)self)->engine);
}

bool core_make_type(void) {
    static PyMethodDef methods[] = {
        {"acquire", FASTCALL(acquire), METH_VARARGS | METH_KEYWORDS,
         "acquire($self, /, blocking=True, timeout=-1)\n--\n\nAs threading.RLock.acquire."},
        {"release", release, METH_NOARGS, "release($self, /)\n--\n\nAs threading.RLock.release."},
        {"__enter__", enter_block, METH_NOARGS, "__enter__($self, /)\n--\n\n"},
        {"__exit__", FASTCALL(exit_block), METH_FASTCALL, "__exit__($self, /, *exception)\n--\n\n"},
        {0},
    };
    static PyGetSetDef properties[] = {{"_address", address, NULL, NULL, NULL}, {0}};
    static PyType_Slot slots[] = {
        {Py_tp_doc, "An engine's re-entrant lock, shared by NumPy's draws and ours."},
        {Py_tp_dealloc, (void *)dealloc},
        {Py_tp_methods, methods},
        {Py_tp_getset, properties},
        {0},
    };
    static PyType_Spec spec = {
        "xotwist._native.Core", sizeof(Core), 0,
        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE, slots};
    if (!(never_free = PyThread_allocate_lock()))
        return PyErr_NoMemory() != NULL;
    PyThread_acquire_lock(never_free, WAIT_LOCK);
    return (core_type = (PyTypeObject *)PyType_FromSpec(&spec)) != NULL;
}

static PyObject *new_lock(PyObject *module, PyObject *unused) {
    return (PyObject *)core_new(false);
}

static PyObject *after_fork(PyObject *module, PyObject *unused) {
    forks++;
    forking_thread = PyThread_get_thread_ident();
    return Py_NewRef(Py_None);
}

PyMethodDef core_functions[] = {
    {"new_lock", new_lock, METH_NOARGS, "new_lock()\n--\n\nA Core to use as a lock alone."},
    {"after_fork", after_fork, METH_NOARGS, "after_fork()\n--\n\nFrees dead threads' locks."},
    {0},
};
