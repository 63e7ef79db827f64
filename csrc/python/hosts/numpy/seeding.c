/* Whether the state of NumPy's global generator was chosen.
 *
 * In the child of a fork our module's functions reseed that generator, but only if its state came
 * from the operating system. So everything that sets a state is watched. */
#include "methods.h"
#include "python/patch/patch.h"

static bool is_unseeded;
static size_t forks_at_seeding;

void note_seeding(PyObject *subject, bool from_system) {
    PyObject *global = xt_numpy_layouts.global_generator;
    if (global && (subject == global ||
                   subject == *field_at(global, xt_numpy_layouts.random_state.bit_generator))) {
        is_unseeded = from_system;
        forks_at_seeding = forks;
    }
}

/* Each watched function asks the operating system just when it is given nothing but None. */
static bool all_none(PyObject *const *args, Py_ssize_t count) {
    while (count && args[count - 1] == Py_None)
        count--;
    return count == 0;
}

static void after_method(PyObject *const *args, Py_ssize_t count) {
    note_seeding(args[0], all_none(args + 1, count - 1));
}

static void after_module_function(PyObject *const *args, Py_ssize_t count) {
    note_seeding(xt_numpy_layouts.global_generator, all_none(args, count));
}

static PyObject *watch_seeding(PyObject *module, PyObject *args) {
    PyObject *target;
    int is_method;
    if (!PyArg_ParseTuple(args, "Op", &target, &is_method) ||
        !watch(target, is_method ? after_method : after_module_function))
        return NULL;
    Py_RETURN_NONE;
}

static PyObject *tell_of_seeding(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    if (count != 2)
        return PyErr_Format(PyExc_TypeError, "expected a generator and a flag");
    note_seeding(args[0], args[1] == Py_True);
    Py_RETURN_NONE;
}

static PyObject *repeats_parent(PyObject *module, PyObject *unused) {
    return PyBool_FromLong(is_unseeded && forks_at_seeding != forks);
}

static PyObject *twists_into(PyObject *module, PyObject *args) {
    uint32_t block[XT_MT_WORDS];
    const char *first, *later;
    Py_ssize_t first_bytes, later_bytes, most;
    if (!PyArg_ParseTuple(args, "y#y#n", &first, &first_bytes, &later, &later_bytes, &most))
        return NULL;
    if (first_bytes != sizeof block || later_bytes != sizeof block)
        return PyErr_Format(PyExc_ValueError, "expected two blocks of a Twister");
    memcpy(block, first, sizeof block);
    for (; most > 0 && memcmp(block, later, sizeof block) != 0; most--)
        xt_mt_twist(block, 1);
    return PyBool_FromLong(most > 0);
}

PyMethodDef seeding_functions[] = {
    {"watch_seeding", watch_seeding, METH_VARARGS,
     "watch_seeding(target, is_method, /)\n--\n\n"
     "Takes a function that sets a state, an __init__, or the property `state`."},
    {"tell_of_seeding", AS_CFUNCTION(tell_of_seeding), METH_FASTCALL,
     "tell_of_seeding(generator, from_system, /)\n--\n\nFor a RandomState or a bit generator."},
    {"repeats_parent", repeats_parent, METH_NOARGS,
     "repeats_parent()\n--\n\nWhether the global generator is unseeded, and inherited by a fork."},
    {"twists_into", twists_into, METH_VARARGS,
     "twists_into(first, later, most, /)\n--\n\nWhether fewer than `most` twists lead from one "
     "block to the other."},
    {0},
};
