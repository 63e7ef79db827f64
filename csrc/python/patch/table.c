#include "table.h"
#include "python/call/binding.h"

Patch patches[1 << PATCH_BITS];
static size_t patch_count;

static const Way *const WAYS[] = {&by_prologue, &by_vectorcall, &by_constructor, &by_property};

PyTypeObject patch_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "xotwist._native.Patch",
    .tp_basicsize = sizeof(Patch),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(Patch, vectorcall),
    .tp_members =
        (PyMemberDef[]){{"code", T_OBJECT_EX, offsetof(Patch, code), READONLY, NULL}, {0}},
};

PyObject *call_unpatched(PyObject *self, PyObject *const *args, size_t flagged_count,
                         PyObject *keywords) {
    const Patch *patch = (Patch *)self;
    PyObject *result = patch->way->call_host(self, args, flagged_count, keywords);
    const Py_ssize_t named = keywords ? PyTuple_GET_SIZE(keywords) : 0;
    const Py_ssize_t count = PyVectorcall_NARGS(flagged_count) + named;
    const bool only_reads = patch->way == &by_property && count == 1;
    if (result && patch->watcher && !only_reads)
        patch->watcher(args, count);
    return result;
}

PyObject *call_with_tuple(ternaryfunc function, PyObject *const *args, Py_ssize_t count,
                          PyObject *keywords) {
    PyObject *tuple = PyTuple_New(count - 1), *named = tuple && keywords ? PyDict_New() : NULL;
    for (Py_ssize_t i = 1; tuple && i < count; i++)
        PyTuple_SET_ITEM(tuple, i - 1, Py_NewRef(args[i]));
    for (Py_ssize_t i = 0; named && i < PyTuple_GET_SIZE(keywords); i++)
        if (PyDict_SetItem(named, PyTuple_GET_ITEM(keywords, i), args[count + i]) < 0)
            Py_CLEAR(named);
    PyObject *result = PyErr_Occurred() ? NULL : function(args[0], tuple, named);
    Py_XDECREF(tuple);
    Py_XDECREF(named);
    return result;
}

/* A constructor is called with no hint of its descriptor, so it is found by its class. */
static PyObject *key_of(PyObject *target) {
    return Py_IS_TYPE(target, &PyWrapperDescr_Type) ? (PyObject *)PyDescr_TYPE(target) : target;
}

static void claim(Patch *patch, PyObject *target) {
    patch->target = target;
    for (size_t i = 0; !patch->way && i < XT_COUNT(WAYS); i++)
        if (WAYS[i]->claim(patch))
            patch->way = WAYS[i];
    if (!patch->way)
        return;
    if (PyFunction_Check(target)) {
        patch->code = Py_NewRef(PyFunction_GET_CODE(target));
        patch->defaults = Py_XNewRef(PyFunction_GET_DEFAULTS(target));
    }
    PyObject_Init((PyObject *)patch, &patch_type);
    patch->vectorcall = call_unpatched;
    Py_INCREF(target);
    patch_count++;
    FINISH_STORES();
    patch->key = key_of(target);
}

/* NULL if the target is of no known kind, or the table is full. This changes nothing in it. */
static Patch *patch_of(PyObject *target) {
    Patch *patch;
    Py_BEGIN_CRITICAL_SECTION(&patch_type);
    patch = patch_with(key_of(target));
    if (!patch->key && patch_count + 1 < XT_COUNT(patches))
        claim(patch, target);
    if (!patch->key || patch->target != target)
        patch = NULL;
    Py_END_CRITICAL_SECTION();
    return patch;
}

bool watch(PyObject *target, Watcher *watcher) {
    Patch *patch = patch_of(target);
    if (!patch || patch->way == &by_prologue)
        return PyErr_Format(PyExc_TypeError, "cannot watch a %s", Py_TYPE(target)->tp_name);
    patch->watcher = watcher;
    patch->way->apply(patch);
    return true;
}

static PyObject *speed_up(PyObject *module, PyObject *args) {
    PyObject *target, *add_prologue;
    Binding *binding;
    if (!PyArg_ParseTuple(args, "OO!O", &target, &binding_type, &binding, &add_prologue))
        return NULL;
    Patch *patch = patch_of(target);
    if (!patch)
        Py_RETURN_FALSE;
    if (!prepare_prologue(patch, binding, add_prologue))
        return NULL;
    Py_INCREF(binding);
    FINISH_STORES();
    patch->binding = binding;
    patch->way->apply(patch);
    Py_RETURN_TRUE;
}

static PyObject *restore(PyObject *module, PyObject *target) {
    Patch *patch = patch_with(key_of(target));
    if (patch->binding) {
        patch->binding = NULL;
        patch->way->apply(patch);
    }
    Py_RETURN_NONE;
}

static PyObject *unpatched(PyObject *module, PyObject *target) {
    Patch *patch = patch_of(target);
    return Py_NewRef(patch ? (PyObject *)patch : target);
}

static PyObject *is_fast(PyObject *module, PyObject *function) {
    if (PyMethod_Check(function))
        function = PyMethod_GET_FUNCTION(function);
    return PyBool_FromLong(Py_IS_TYPE(function, &binding_type) || is_our_built_in(function) ||
                           patch_with(key_of(function))->binding);
}

PyMethodDef patch_functions[] = {
    {"speed_up", speed_up, METH_VARARGS,
     "speed_up(target, binding, add_prologue, /)\n--\n\nSends the calls of a function, an __init__ "
     "or a property to the binding, and says whether that could be done."},
    {"restore", restore, METH_O, "restore(target, /)\n--\n\nUndoes speed_up."},
    {"unpatched", unpatched, METH_O,
     "unpatched(target, /)\n--\n\nWhat calls the host's own code, even if the target is patched. "
     "For a property it takes an instance, and the value if it is to be set."},
    {"is_fast", is_fast, METH_O, "is_fast(method, /)\n--\n\nWhether its calls go to a Binding."},
    {0},
};
