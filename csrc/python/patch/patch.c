#include "patch.h"
#include "python/call/binding.h"

/* A function has one patch, for good. Nothing that it refers to is released, since another thread
 * may be in the middle of a call. */
typedef struct {
    PyObject *function;
    Binding *binding;          /* NULL while it is not sped up */
    PyObject *code, *defaults; /* of a Python function, which its users can change */
    vectorcallfunc hosts;      /* NULL if Cython passes its arguments in a tuple */
    Watcher *watcher;
} Patch;

#define PATCH_BITS 9
static Patch patches[1 << PATCH_BITS];
static size_t patch_count;

/* The function's, or else the free one that it would get. */
XT_INLINE Patch *patch_of(PyObject *function) {
    size_t i = (uintptr_t)function * XT_GOLDEN_GAMMA >> (64 - PATCH_BITS);
    while (XT_UNLIKELY(patches[i].function != function) && patches[i].function)
        i = (i + 1) % XT_COUNT(patches);
    return &patches[i];
}

/* Cython's tp_call would come back to the vectorcall, so this does its work. */
static PyObject *call_with_tuple(PyObject *function, PyObject *const *args, Py_ssize_t count,
                                 PyObject *keywords) {
    if (count == 0) {
        PyObject *name = PyObject_GetAttrString(function, "__qualname__");
        if (name)
            PyErr_Format(PyExc_TypeError, "unbound method %S() needs an argument", name);
        Py_XDECREF(name);
        return NULL;
    }
    PyObject *tuple = PyTuple_New(count - 1), *named = tuple && keywords ? PyDict_New() : NULL;
    for (Py_ssize_t i = 1; tuple && i < count; i++)
        PyTuple_SET_ITEM(tuple, i - 1, Py_NewRef(args[i]));
    for (Py_ssize_t i = 0; named && i < PyTuple_GET_SIZE(keywords); i++)
        if (PyDict_SetItem(named, PyTuple_GET_ITEM(keywords, i), args[count + i]) < 0)
            Py_CLEAR(named);
    PyCFunctionWithKeywords body =
        (PyCFunctionWithKeywords)(void (*)(void))((PyCFunctionObject *)function)->m_ml->ml_meth;
    PyObject *result = PyErr_Occurred() ? NULL : body(args[0], tuple, named);
    Py_XDECREF(tuple);
    Py_XDECREF(named);
    return result;
}

PyObject *call_unpatched(PyObject *function, PyObject *const *args, size_t flagged_count,
                         PyObject *keywords) {
    const Patch *patch = patch_of(function);
    if (patch->function != function)
        return PyObject_Vectorcall(function, args, flagged_count, keywords);
    const Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
    PyObject *result = patch->hosts ? patch->hosts(function, args, flagged_count, keywords)
                                    : call_with_tuple(function, args, count, keywords);
    if (result && patch->watcher)
        patch->watcher(args, count + (keywords ? PyTuple_GET_SIZE(keywords) : 0));
    return result;
}

XT_INLINE bool was_changed(const Patch *patch) {
    const PyFunctionObject *function = (PyFunctionObject *)patch->function;
    return patch->code &&
           (function->func_code != patch->code || function->func_defaults != patch->defaults);
}

static PyObject *call_patched(PyObject *function, PyObject *const *args, size_t flagged_count,
                              PyObject *keywords) {
    const Patch *patch = patch_of(function);
    Binding *binding = patch->binding;
    const Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
    if (XT_UNLIKELY(!binding || count == 0 || was_changed(patch)))
        return call_unpatched(function, args, flagged_count, keywords);
    return call_binding(args[0], args + 1, count - 1, keywords, binding);
}

XT_INLINE vectorcallfunc *vectorcall_in(PyObject *function) {
    return (vectorcallfunc *)field_at(function, Py_TYPE(function)->tp_vectorcall_offset);
}

static bool can_be_patched(PyObject *function) {
    PyTypeObject *type = Py_TYPE(function);
    if (PyFunction_Check(function))
        return PY_VERSION_HEX >= 0x030C0000;
    if (!strstr(type->tp_name, "cython_function_or_method") ||
        !PyType_HasFeature(type, Py_TPFLAGS_HAVE_VECTORCALL))
        return false;
    return *vectorcall_in(function) ||
           (type->tp_vectorcall_offset == offsetof(PyCFunctionObject, vectorcall) &&
            ((PyCFunctionObject *)function)->m_ml->ml_flags == (METH_VARARGS | METH_KEYWORDS));
}

static Patch *claim_patch(PyObject *function) {
    Patch *patch = patch_of(function);
    if (patch->function)
        return patch;
    if (!can_be_patched(function))
        return (Patch *)PyErr_Format(PyExc_TypeError, "a %s cannot be changed in place",
                                     Py_TYPE(function)->tp_name);
    if (patch_count + 1 == XT_COUNT(patches))
        return (Patch *)PyErr_Format(PyExc_RuntimeError, "too many functions are patched");
    patch_count++;
    patch->hosts = *vectorcall_in(function);
    if (PyFunction_Check(function)) {
        patch->code = Py_NewRef(PyFunction_GET_CODE(function));
        patch->defaults = Py_XNewRef(PyFunction_GET_DEFAULTS(function));
    }
    FINISH_STORES();
    patch->function = Py_NewRef(function);
    return patch;
}

void set_vectorcall(PyObject *function, vectorcallfunc wanted) {
    FINISH_STORES();
#if PY_VERSION_HEX >= 0x030C0000
    if (PyFunction_Check(function)) /* this tells the interpreter to stop inlining it */
        PyFunction_SetVectorcall((PyFunctionObject *)function, wanted);
#endif
    *vectorcall_in(function) = wanted;
}

static void apply(const Patch *patch) {
    set_vectorcall(patch->function, patch->binding || patch->watcher ? call_patched : patch->hosts);
}

bool watch_function(PyObject *function, Watcher *watcher) {
    Patch *patch = claim_patch(function);
    if (patch) {
        patch->watcher = watcher;
        apply(patch);
    }
    return patch;
}

static PyObject *is_patchable(PyObject *module, PyObject *function) {
    return PyBool_FromLong(can_be_patched(function));
}

static PyObject *speed_up(PyObject *module, PyObject *args) {
    PyObject *function, *binding;
    if (!PyArg_ParseTuple(args, "OO!", &function, &binding_type, &binding))
        return NULL;
    Patch *patch = claim_patch(function);
    if (!patch)
        return NULL;
    patch->binding = (Binding *)Py_NewRef(binding);
    apply(patch);
    Py_RETURN_NONE;
}

static PyObject *restore(PyObject *module, PyObject *function) {
    Patch *patch = patch_of(function);
    if (patch->binding) {
        patch->binding = NULL;
        apply(patch);
    }
    Py_RETURN_NONE;
}

static PyObject *is_fast(PyObject *module, PyObject *function) {
    if (PyMethod_Check(function))
        function = PyMethod_GET_FUNCTION(function);
    return PyBool_FromLong(Py_IS_TYPE(function, &binding_type) || is_our_built_in(function) ||
                           has_prologue(function) || patch_of(function)->binding);
}

PyMethodDef patch_functions[] = {
    {"can_be_patched", is_patchable, METH_O, "can_be_patched(function, /)\n--\n\n"},
    {"speed_up", speed_up, METH_VARARGS,
     "speed_up(function, binding, /)\n--\n\nSends its calls to the binding."},
    {"restore", restore, METH_O, "restore(function, /)\n--\n\nUndoes speed_up."},
    {"is_fast", is_fast, METH_O, "is_fast(method, /)\n--\n\nWhether its calls go to a Binding."},
    {0},
};
