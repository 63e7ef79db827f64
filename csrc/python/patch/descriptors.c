/* The constructor and the properties of a class that is written in C. */
#include "table.h"

static int status_of(PyObject *result) {
    Py_XDECREF(result);
    return result ? 0 : -1;
}

/* The first argument is self. */
static PyObject *call_patch(Patch *patch, PyObject *const *args, Py_ssize_t count,
                            PyObject *keywords) {
    Binding *binding = patch->binding;
    return binding ? call_binding(args[0], args + 1, count - 1, keywords, binding)
                   : call_unpatched((PyObject *)patch, args, (size_t)count, keywords);
}

static Patch *patch_of_constructor(PyObject *self) {
    PyTypeObject *cls = Py_TYPE(self);
    while (!patch_with((PyObject *)cls)->key)
        cls = cls->tp_base;
    return patch_with((PyObject *)cls);
}

static int init(PyObject *self, PyObject *args, PyObject *named) {
    Patch *patch = patch_of_constructor(self);
    const Py_ssize_t count = 1 + PyTuple_GET_SIZE(args), more = named ? PyDict_GET_SIZE(named) : 0;
    PyObject *all[1 + XT_MOST_ARGUMENTS] = {self}, *keywords = NULL, *name;
    if (count + more > (Py_ssize_t)XT_COUNT(all) ||
        (more && !PyArg_ValidateKeywordArguments(named))) {
        PyErr_Clear();
        return patch->hosts_init(self, args, named); /* for its error */
    }
    if (more && !(keywords = PyTuple_New(more)))
        return -1;
    for (Py_ssize_t i = 1; i < count; i++)
        all[i] = PyTuple_GET_ITEM(args, i - 1);
    for (Py_ssize_t i = 0, next = 0; i < more; i++) {
        PyDict_Next(named, &next, &name, &all[count + i]);
        PyTuple_SET_ITEM(keywords, i, Py_NewRef(name));
    }
    const int status = status_of(call_patch(patch, all, count, keywords));
    Py_XDECREF(keywords);
    return status;
}

static PyObject *hosts_init(PyObject *self, PyObject *args, PyObject *named) {
    if (patch_of_constructor(self)->hosts_init(self, args, named) < 0)
        return NULL;
    Py_RETURN_NONE;
}

static bool is_instance(const Patch *patch, PyObject *const *args, size_t flagged_count) {
    PyTypeObject *cls = PyDescr_TYPE(patch->target);
    return (PyVectorcall_NARGS(flagged_count) && PyObject_TypeCheck(args[0], cls)) ||
           PyErr_Format(PyExc_TypeError, "expected a %s", cls->tp_name);
}

static PyObject *call_hosts_init(PyObject *patch, PyObject *const *args, size_t flagged_count,
                                 PyObject *keywords) {
    return is_instance((Patch *)patch, args, flagged_count)
               ? call_with_tuple(hosts_init, args, PyVectorcall_NARGS(flagged_count), keywords)
               : NULL;
}

static bool claim_constructor(Patch *patch) {
    if (!Py_IS_TYPE(patch->target, &PyWrapperDescr_Type))
        return false;
    PyTypeObject *cls = PyDescr_TYPE(patch->target);
    patch->hosts_init = cls->tp_init;
    patch->hosts_vectorcall = cls->tp_vectorcall;
    return ((PyWrapperDescrObject *)patch->target)->d_wrapped == (void *)cls->tp_init;
}

/* A watcher needs only the descriptor, which is the one way to initialise an object again. */
static void apply_to_constructor(Patch *patch) {
    PyTypeObject *cls = PyDescr_TYPE(patch->target);
    FINISH_STORES();
    ((PyWrapperDescrObject *)patch->target)->d_wrapped =
        (void *)(is_in_use(patch) ? init : patch->hosts_init);
    cls->tp_init = patch->binding ? init : patch->hosts_init;
    /* Newer Cython gives a class a vectorcall, which goes past tp_init. */
    cls->tp_vectorcall = patch->binding ? NULL : patch->hosts_vectorcall;
}

const Way by_constructor = {claim_constructor, apply_to_constructor, call_hosts_init};

static PyObject *get(PyObject *self, void *patch) { return call_patch(patch, &self, 1, NULL); }

static int set(PyObject *self, PyObject *value, void *patch) {
    const PyGetSetDef *hosts = ((Patch *)patch)->property.hosts;
    return value ? status_of(call_patch(patch, (PyObject *[]){self, value}, 2, NULL))
                 : hosts->set(self, NULL, hosts->closure);
}

static PyObject *call_hosts_property(PyObject *patch, PyObject *const *args, size_t flagged_count,
                                     PyObject *keywords) {
    const PyGetSetDef *hosts = ((Patch *)patch)->property.hosts;
    if (!is_instance((Patch *)patch, args, flagged_count))
        return NULL;
    if (PyVectorcall_NARGS(flagged_count) == 1)
        return hosts->get(args[0], hosts->closure);
    return hosts->set(args[0], args[1], hosts->closure) < 0 ? NULL : Py_NewRef(Py_None);
}

static bool claim_property(Patch *patch) {
    if (!Py_IS_TYPE(patch->target, &PyGetSetDescr_Type))
        return false;
    PyGetSetDef *hosts = ((PyGetSetDescrObject *)patch->target)->d_getset;
    patch->property.hosts = hosts;
    patch->property.ours = (PyGetSetDef){hosts->name, get, set, hosts->doc, patch};
    return hosts->get && hosts->set;
}

static void apply_to_property(Patch *patch) {
    FINISH_STORES();
    ((PyGetSetDescrObject *)patch->target)->d_getset =
        is_in_use(patch) ? &patch->property.ours : patch->property.hosts;
}

const Way by_property = {claim_property, apply_to_property, call_hosts_property};
