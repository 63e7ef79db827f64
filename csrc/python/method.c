#include "method.h"
#include "cpython.h"

bool match_keywords(const Method *method, PyObject *const *values, PyObject *keywords,
                    PyObject **arg) {
    for (Py_ssize_t given = PyTuple_Size(keywords); given--;) {
        PyObject *keyword = PyTuple_GetItem(keywords, given);
        Py_ssize_t i = 0;
        while (i < method->parameters && method->keywords[i] != keyword)
            i++;
        if (i == method->parameters || arg[i])
            return false;
        arg[i] = values[given];
    }
    return true;
}

/* arg is NULL if the call does not fit the signature. */
PyObject *pass_on(const Method *method, PyObject *self, PyObject *const *args, Py_ssize_t count,
                  PyObject *keywords, PyObject **arg) {
    bool for_host = arg != NULL;
    for (Py_ssize_t i = method->positional; for_host && i < method->parameters; i++)
        for_host = !arg[i];
    size_t total = 1 + (size_t)(count + (keywords ? PyTuple_Size(keywords) : 0));
    PyObject *few[1 + MOST_PARAMETERS];
    PyObject **all = total <= XT_COUNT(few) ? few : PyMem_Malloc(total * sizeof *all);
    if (!all)
        return PyErr_NoMemory();
    for (size_t i = 0; i < total; i++)
        all[i] = i ? args[i - 1] : self;
    PyObject *result =
        vectorcall(for_host ? method->host : method->general, all, 1 + (size_t)count, keywords);
    if (all != few)
        PyMem_Free(all);
    return result;
}

PyMemberDef *find_slot(PyTypeObject *type, const char *name) {
    for (; type; type = PyType_GetSlot(type, Py_tp_base))
        for (PyMemberDef *slot = PyType_GetSlot(type, Py_tp_members); slot && slot->name; slot++)
            if (slot->type == T_OBJECT_EX && strcmp(slot->name, name) == 0)
                return slot;
    PyErr_Format(PyExc_TypeError, "the class has no slot %s", name);
    return NULL;
}

static const struct {
    const char *family;
    Method **methods;
} TABLES[] = {
    {"engine", engine_methods},        {"mtwist", mtwist_methods},
    {"stdlib", stdlib_number_methods}, {"stdlib", stdlib_sequence_methods},
    {"generator", generator_methods},  {"random_state", random_state_methods},
};

static Method *nth_method(const char *family, Py_ssize_t index) {
    for (size_t i = 0; i < XT_COUNT(TABLES); i++)
        for (Method **method = TABLES[i].methods; *method; method++)
            if (strcmp(TABLES[i].family, family) == 0 && index-- == 0)
                return *method;
    return NULL;
}

static PyObject *list_methods(PyObject *module, PyObject *args) {
    const char *family;
    PyObject *list = PyArg_ParseTuple(args, "s", &family) ? PyList_New(0) : NULL;
    for (Method *method; list && (method = nth_method(family, PyList_Size(list)));) {
        PyObject *entry = Py_BuildValue("ss", method->definition.ml_name, method->signature);
        if (!entry || PyList_Append(list, entry) < 0)
            Py_CLEAR(list);
        Py_XDECREF(entry);
    }
    return list;
}

/* What a method refers to is kept for the life of the process, as the method is. */
static PyObject *make_method(PyObject *module, PyObject *args) {
    PyObject *owner, *keywords, *general, *host, *doc;
    const char *family;
    Py_ssize_t index, positional;
    if (!PyArg_ParseTuple(args, "O!snO!nOOU", &PyType_Type, &owner, &family, &index, &PyTuple_Type,
                          &keywords, &positional, &general, &host, &doc))
        return NULL;
    Method *method = nth_method(family, index);
    Py_ssize_t parameters = PyTuple_Size(keywords);
    if (!method || positional > parameters || parameters > MOST_PARAMETERS)
        return PyErr_Format(PyExc_ValueError, "no such fast method");
    PyMemberDef *slot = find_slot((PyTypeObject *)owner, "_core");
    if (!slot || !(method->definition.ml_doc = PyUnicode_AsUTF8AndSize(Py_NewRef(doc), NULL)))
        return NULL;
    method->core_offset = slot->offset;
    method->positional = positional;
    method->parameters = parameters;
    for (Py_ssize_t i = 0; i < parameters; i++)
        method->keywords[i] = Py_NewRef(PyTuple_GetItem(keywords, i));
    method->general = Py_NewRef(general);
    method->host = Py_NewRef(host);
    method->owner = (PyTypeObject *)Py_NewRef(owner);
    return PyDescr_NewMethod(method->owner, &method->definition);
}

PyMethodDef method_functions[] = {
    {"list_methods", list_methods, METH_VARARGS,
     "list_methods(family, /)\n--\n\nThe name and parameter list of each fast method."},
    {"make_method", make_method, METH_VARARGS,
     "make_method(owner, family, index, keywords, positional, general, host, doc, /)\n--\n\n"
     "One of list_methods(family), as a method of the class owner."},
    {0},
};
