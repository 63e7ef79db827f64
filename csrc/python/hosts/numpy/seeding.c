/* RandomState.seed, and whether the state of NumPy's global generator was chosen.
 *
 * In the child of a fork our module's functions reseed that generator, but only if its state came
 * from the operating system. So every function that sets a state is watched, in place. */
#include "methods.h"
#include "python/patch/patch.h"

static PyObject *global_generator;
static bool is_unseeded;
static size_t forks_at_seeding;

void note_seeding(PyObject *subject, bool from_system) {
    if (global_generator &&
        (subject == global_generator ||
         subject == *field_at(global_generator, random_state_layout.bit_generator)))
        is_unseeded = from_system, forks_at_seeding = forks;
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
    note_seeding(global_generator, all_none(args, count));
}

static PyObject *watched_init(PyObject *self, PyObject *args, void *init, PyObject *keywords) {
    if (((initproc)init)(self, args, keywords) < 0)
        return NULL;
    bool from_system = all_none(&PyTuple_GET_ITEM(args, 0), PyTuple_GET_SIZE(args));
    PyObject *value;
    for (Py_ssize_t next = 0; keywords && PyDict_Next(keywords, &next, NULL, &value);)
        from_system &= value == Py_None;
    note_seeding(self, from_system);
    Py_RETURN_NONE;
}

/* An object that exists already is initialised again only through this descriptor. */
static void watch_init(PyWrapperDescrObject *descriptor) {
    static struct wrapperbase watched;
    if (!watched.name) {
        watched = *descriptor->d_base;
        watched.wrapper = (wrapperfunc)(void (*)(void))watched_init;
    }
    descriptor->d_base = &watched;
}

static PyObject *get_state(PyObject *self, void *hosts) {
    return ((PyGetSetDef *)hosts)->get(self, ((PyGetSetDef *)hosts)->closure);
}

static int set_state(PyObject *self, PyObject *value, void *hosts) {
    const int status = ((PyGetSetDef *)hosts)->set(self, value, ((PyGetSetDef *)hosts)->closure);
    if (status == 0)
        note_seeding(self, false);
    return status;
}

static bool watch_setter(PyGetSetDescrObject *descriptor) {
    PyGetSetDef *hosts = descriptor->d_getset, *watched;
    if (!hosts->set || hosts->set == set_state)
        return true;
    if (!(watched = PyMem_RawMalloc(sizeof *watched)))
        return PyErr_NoMemory();
    *watched = (PyGetSetDef){hosts->name, get_state, set_state, hosts->doc, hosts};
    FINISH_STORES();
    descriptor->d_getset = watched;
    return true;
}

static PyObject *watch_seeding(PyObject *module, PyObject *args) {
    PyObject *function;
    int is_method;
    if (!PyArg_ParseTuple(args, "Op", &function, &is_method))
        return NULL;
    if (Py_IS_TYPE(function, &PyWrapperDescr_Type))
        watch_init((PyWrapperDescrObject *)function);
    else if (Py_IS_TYPE(function, &PyGetSetDescr_Type)
                 ? !watch_setter((PyGetSetDescrObject *)function)
                 : !watch_function(function, is_method ? after_method : after_module_function))
        return NULL;
    Py_RETURN_NONE;
}

static PyObject *set_global_generator(PyObject *module, PyObject *generator) {
    assert(random_state_layout.bit_generator);
    global_generator = Py_NewRef(generator);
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
    {"set_global_generator", set_global_generator, METH_O,
     "set_global_generator(generator, /)\n--\n\n"},
    {"watch_seeding", watch_seeding, METH_VARARGS,
     "watch_seeding(function, is_method, /)\n--\n\n"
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

/* Where NumPy's own Twister keeps its seed sequence, which seeding replaces by None. Returns NULL
 * for any other bit generator, or if that cannot be found. It searches the object, since twister.c
 * knows the offset only while the shortcuts are in use. */
static PyObject **seed_sequence_field(const Call *call) {
    PyObject *twister = call->access.owner, **found = NULL;
    if (call->access.source.engine.kind != XT_MT19937 ||
        strcmp(Py_TYPE(twister)->tp_name, "numpy.random._mt19937.MT19937") != 0)
        return NULL;
    PyObject *sequence = PyObject_GetAttrString(twister, "_seed_seq");
    const Py_ssize_t end = Py_TYPE(twister)->tp_base->tp_basicsize;
    for (Py_ssize_t at = sizeof(PyObject); sequence && !found && at < end; at += sizeof(void *))
        found = *field_at(twister, at) == sequence ? field_at(twister, at) : NULL;
    Py_XDECREF(sequence);
    drop_complaint();
    return found;
}

static PyObject *seed(Call *call) {
    int64_t number;
    PyObject **sequence;
    xt_source *source = &call->access.source;
    if (!expect_argument(
            call, 0, read_integer(call->arg[0], &number) && number >= 0 && number <= UINT32_MAX) ||
        !expect(call, UNKNOWN_STATE, NO_PLACE, (sequence = seed_sequence_field(call))))
        return PASS;
    if (!begin_short_draw(&call->access))
        return NULL;
    xt_mt_seed_2002(source->engine.words, (uint32_t)number);
    source->spare->waiting = 0, source->spare->value = 0;
    PyObject *dropped = *sequence;
    *sequence = Py_NewRef(Py_None);
    end_short_draw(&call->access);
    note_seeding(call->access.owner, false);
    Py_DECREF(dropped);
    Py_RETURN_NONE;
}

const Method seeding_methods[] = {
    {&random_state_family, "seed", seed, SIGNATURE({"seed", XT_NONE}), .examples = "2**32 - 1"},
    {0},
};
