#include "shortcuts.h"

#include "python/call/binding.h"

typedef enum { UNASKED, ASKED, ON_TRIAL } Mode; /* of a thread; the last is for the self-check */
static Py_tss_t mode_key = Py_tss_NEEDS_INIT;

static enum { NOT_CHECKED, BEING_CHECKED, PASSED, FAILED } verdict;
static PyObject *check;
static bool is_installed;
static size_t shortcuts_taken;

static Mode current_mode(void) { return (Mode)(uintptr_t)PyThread_tss_get(&mode_key); }

/* Returns the one before. If it cannot be stored, NumPy's own code runs. */
static Mode exchange_mode(Mode mode) {
    const Mode before = current_mode();
    (void)PyThread_tss_set(&mode_key, (void *)(uintptr_t)mode);
    return before;
}

static void run_check(void) {
    verdict = BEING_CHECKED;
    PyObject *passed = call_self_check(check);
    verdict = !passed ? NOT_CHECKED : passed == Py_True ? PASSED : FAILED;
    Py_XDECREF(passed);
}

bool may_take_shortcut(void) {
    const Mode mode = current_mode();
    if (mode == ON_TRIAL)
        return true;
    if ((mode == UNASKED && !is_installed) || is_host_only())
        return false;
    if (verdict == NOT_CHECKED)
        run_check();
    return verdict == PASSED;
}

void count_shortcut(void) { shortcuts_taken++; }

void replace_init(PyTypeObject *cls, initproc ours) {
    FINISH_STORES();
    cls->tp_init = ours;
    cls->tp_vectorcall = NULL; /* newer Cython has one, which goes past tp_init */
}

const uint32_t *words_of_array(PyObject *object) {
    PyArrayObject *array = (PyArrayObject *)object;
    return PyArray_CheckExact(object) && PyArray_TYPE(array) == NPY_UINT32 &&
                   PyArray_NDIM(array) == 1 && PyArray_ISCARRAY_RO(array)
               ? PyArray_DATA(array)
               : NULL;
}

static PyObject *add_shortcuts(PyObject *module, PyObject *args) {
    PyTypeObject *sequence, *twister;
    PyObject *generate_state, *names, *state, *function;
    if (!PyArg_ParseTuple(args, "OO!OO!O!O!", &function, &PyType_Type, &sequence, &generate_state,
                          &PyDict_Type, &names, &PyType_Type, &twister, &PyGetSetDescr_Type,
                          &state))
        return NULL;
    const bool is_first = !check;
    check = Py_NewRef(function); /* an earlier one stays alive, as it may be running */
    if (!is_first)
        Py_RETURN_NONE;
    patch_seed_sequence(sequence, generate_state, names);
    return patch_twister(twister, (PyGetSetDescrObject *)state) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *install_shortcuts(PyObject *module, PyObject *flag) {
    is_installed = flag == Py_True;
    Py_RETURN_NONE;
}

static PyObject *call_in(Mode mode, PyObject *const *args, Py_ssize_t count) {
    if (count == 0)
        return PyErr_Format(PyExc_TypeError, "expected a function");
    const Mode before = exchange_mode(mode);
    PyObject *result = PyObject_Vectorcall(args[0], args + 1, (size_t)count - 1, NULL);
    exchange_mode(before);
    return result;
}

static PyObject *call_with_shortcuts(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    return call_in(ASKED, args, count);
}

static PyObject *try_shortcuts(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    return call_in(ON_TRIAL, args, count);
}

static initproc random_states_init;

/* An __init__ in Python would be slower, and would show where NumPy has none. */
static int init_with_shortcuts(PyObject *self, PyObject *args, PyObject *keywords) {
    const Mode before = exchange_mode(ASKED);
    const int status = random_states_init(self, args, keywords);
    exchange_mode(before);
    return status;
}

static PyObject *make_with_shortcuts(PyObject *module, PyObject *args) {
    PyTypeObject *cls;
    if (!PyArg_ParseTuple(args, "O!", &PyType_Type, &cls))
        return NULL;
    random_states_init = cls->tp_base->tp_init;
    replace_init(cls, init_with_shortcuts);
    Py_RETURN_NONE;
}

static PyObject *count_of_shortcuts(PyObject *module, PyObject *unused) {
    return PyLong_FromSize_t(shortcuts_taken);
}

bool prepare_shortcuts(PyObject *module) {
    return PyThread_tss_create(&mode_key) == 0 || PyErr_NoMemory();
}

PyMethodDef shortcut_functions[] = {
    {"add_shortcuts", add_shortcuts, METH_VARARGS,
     "add_shortcuts(check, sequence, generate_state, module_names, twister, state, /)\n--\n\n"},
    {"install_shortcuts", install_shortcuts, METH_O,
     "install_shortcuts(flag, /)\n--\n\nSays whether every thread takes them, unasked."},
    {"call_with_shortcuts", AS_CFUNCTION(call_with_shortcuts), METH_FASTCALL,
     "call_with_shortcuts(function, /, *args)\n--\n\n"},
    {"try_shortcuts", AS_CFUNCTION(try_shortcuts), METH_FASTCALL,
     "try_shortcuts(function, /, *args)\n--\n\nLikewise for the self-check, and in host-only "
     "mode."},
    {"make_with_shortcuts", make_with_shortcuts, METH_VARARGS,
     "make_with_shortcuts(cls, /)\n--\n\nFor our RandomState."},
    {"shortcuts_taken", count_of_shortcuts, METH_NOARGS, "shortcuts_taken()\n--\n\n"},
    {0},
};
