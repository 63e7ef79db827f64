/* Our module functions reseed NumPy's global generator in the child of a fork, but only if its
 * state is known to descend from the operating system's entropy. NumPy does not say when it is
 * seeded. So we keep a block that is known to be such, and follow it as the generator twists. */
#include "layout.h"

/* How far NumPy's own functions may have drawn between two of our calls: 2.5 million words. */
#define MOST_TWISTS 4096

static struct {
    bool unseeded, forked;
    uint32_t block[XT_MT_WORDS];
    PyObject *reseed; /* calls follow_generator again, unless it declines */
} lineage;

XT_INLINE bool is_followed(const uint32_t *block) {
    return memcmp(block + 1, lineage.block + 1, 8) == 0;
}

/* Either catches up with the generator, or if it has just drawn for us, takes its block on trust.
 */
static bool follow(PyObject *generator, bool trusted) {
    Access access;
    if (!in_random_state(generator, NULL, &access))
        return lineage.unseeded = false, true;
    const xt_engine *engine = &access.source.engine;
    bool ok = true;
    if (engine->kind != XT_MT19937) {
        lineage.unseeded = false;
    } else if (!is_followed(engine->words) && (ok = enter(&access))) {
        if (trusted)
            memcpy(lineage.block, engine->words, sizeof lineage.block);
        for (int twists = 0; twists < MOST_TWISTS && !is_followed(engine->words); twists++)
            xt_mt_twist(lineage.block, 1);
        lineage.unseeded = is_followed(engine->words);
        leave(&access);
    }
    close_access(&access);
    return ok;
}

static bool settle(PyObject *generator) {
    if (!follow(generator, false))
        return false;
    if (!lineage.unseeded || !lineage.forked)
        return true;
    PyObject *result = PyObject_CallNoArgs(lineage.reseed);
    Py_XDECREF(result);
    return result != NULL;
}

PyObject *call_on_global_generator(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                   PyObject *keywords, Binding *binding) {
    if (!lineage.unseeded)
        return binding->then(self, args, count, keywords, binding);
    if (!settle(self))
        return NULL;
    PyObject *result = binding->then(self, args, count, keywords, binding);
    if (result && lineage.unseeded && !follow(self, true))
        Py_CLEAR(result);
    return result;
}

static PyObject *follow_generator(PyObject *module, PyObject *args) {
    Py_buffer block;
    PyObject *reseed;
    if (!PyArg_ParseTuple(args, "y*O", &block, &reseed))
        return NULL;
    lineage.forked = false;
    lineage.unseeded = block.len == sizeof lineage.block;
    if (lineage.unseeded)
        memcpy(lineage.block, block.buf, sizeof lineage.block);
    if (reseed != lineage.reseed)
        lineage.reseed = Py_NewRef(reseed);
    PyBuffer_Release(&block);
    Py_RETURN_NONE;
}

static PyObject *follow_from_here(PyObject *module, PyObject *generator) {
    lineage.forked = false, lineage.unseeded = true;
    return follow(generator, true) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *note_fork(PyObject *module, PyObject *unused) {
    lineage.forked = true;
    Py_RETURN_NONE;
}

static PyObject *settle_fork(PyObject *module, PyObject *generator) {
    return !lineage.unseeded || settle(generator) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef fork_functions[] = {
    {"follow_generator", follow_generator, METH_VARARGS,
     "follow_generator(block, reseed, /)\n--\n\n"
     "Takes a block that came from the operating system, or an empty one if the user chose the "
     "state."},
    {"follow_from_here", follow_from_here, METH_O,
     "follow_from_here(generator, /)\n--\n\nIt has just been seeded by the operating system."},
    {"note_fork", note_fork, METH_NOARGS, "note_fork()\n--\n\n"},
    {"settle_fork", settle_fork, METH_O,
     "settle_fork(generator, /)\n--\n\nReseeds now, if a draw would."},
    {0},
};
