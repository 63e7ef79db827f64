/* A function of Cython's or Python's holds a pointer to the C function that calls it, its
 * vectorcall. A patch puts ours there. */
#include "table.h"

XT_INLINE vectorcallfunc *vectorcall_in(PyObject *function) {
    return (vectorcallfunc *)field_at(function, Py_TYPE(function)->tp_vectorcall_offset);
}

XT_INLINE bool was_changed(const Patch *patch, PyObject *function) {
    return patch->code && (((PyFunctionObject *)function)->func_code != patch->code ||
                           ((PyFunctionObject *)function)->func_defaults != patch->defaults);
}

static PyObject *call_patched(PyObject *function, PyObject *const *args, size_t flagged_count,
                              PyObject *keywords) {
    Patch *patch = patch_with(function);
    Binding *binding = patch->binding;
    const Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
    if (XT_UNLIKELY(!binding || count == 0 || was_changed(patch, function)))
        return call_unpatched((PyObject *)patch, args, flagged_count, keywords);
    return call_binding(args[0], args + 1, count - 1, keywords, binding);
}

static PyObject *call_host(PyObject *self, PyObject *const *args, size_t flagged_count,
                           PyObject *keywords) {
    const Patch *patch = (Patch *)self;
    if (patch->hosts_vectorcall)
        return patch->hosts_vectorcall(patch->target, args, flagged_count, keywords);
    /* Cython's tp_call would come back to our vectorcall, so this does its work. */
    const Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
    PyCFunction body = ((PyCFunctionObject *)patch->target)->m_ml->ml_meth;
    if (count)
        return call_with_tuple((ternaryfunc)(void (*)(void))body, args, count, keywords);
    PyObject *name = PyObject_GetAttrString(patch->target, "__qualname__");
    if (name)
        PyErr_Format(PyExc_TypeError, "unbound method %S() needs an argument", name);
    Py_XDECREF(name);
    return NULL;
}

static bool is_known_cython_function(PyObject *function) {
    PyTypeObject *type = Py_TYPE(function);
    if (!strstr(type->tp_name, "cython_function_or_method") ||
        !PyType_HasFeature(type, Py_TPFLAGS_HAVE_VECTORCALL))
        return false;
    return *vectorcall_in(function) ||
           (type->tp_vectorcall_offset == offsetof(PyCFunctionObject, vectorcall) &&
            ((PyCFunctionObject *)function)->m_ml->ml_flags == (METH_VARARGS | METH_KEYWORDS));
}

static bool claim(Patch *patch) {
    if (!PyFunction_Check(patch->target) && !is_known_cython_function(patch->target))
        return false;
    patch->hosts_vectorcall = *vectorcall_in(patch->target);
    return true;
}

static void apply(Patch *patch) {
    vectorcallfunc wanted = is_in_use(patch) ? call_patched : patch->hosts_vectorcall;
    FINISH_STORES();
#if PY_VERSION_HEX >= 0x030C0000
    if (PyFunction_Check(patch->target)) /* this tells the interpreter to stop inlining it */
        PyFunction_SetVectorcall((PyFunctionObject *)patch->target, wanted);
#endif
    *vectorcall_in(patch->target) = wanted;
}

const Way by_vectorcall = {claim, apply, call_host};
