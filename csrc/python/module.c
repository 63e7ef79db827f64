/* Adds the types and functions of python/ to the module that cffi made. It is the only file of the
 * shared binding that names the hosts. */
#include "python/call/binding.h" /* first, since Python.h must come before the system's headers */

#include "python/api.h"
#include "python/call/signals.h"
#include "python/call/workers.h"
#include "python/patch/patch.h"

extern PyMethodDef c_table_functions[];
extern const Host engines_host, numpy_host, stdlib_host, torch_host, scipy_host;
static const Host *const HOSTS[] = {&engines_host, &numpy_host, &stdlib_host, &torch_host,
                                    &scipy_host};

static Method method_of(const Family *family, const xt_distribution *row) {
    return (Method){family,
                    row->name,
                    family->distribution_body,
                    row->signature,
                    row,
                    .is_uniform = row->prepare == xt_prepare_uniform && !row->finish,
                    .doc = row->doc,
                    .examples = row->examples,
                    .builds_on = row->builds_on,
                    .later_variants = row->later_variants};
}

static bool find_in_family(const Host *host, const Family *family, Py_ssize_t index,
                           Method *found) {
    for (const xt_distribution *const *row = family->distributions; row && *row; row++)
        if (index-- == 0) {
            *found = method_of(family, *row);
            return true;
        }
    for (const Method *const *table = host->method_tables; *table; table++)
        for (const Method *method = *table; method->name; method++)
            if (method->family == family && index-- == 0) {
                *found = *method;
                return true;
            }
    return false;
}

bool find_method(const char *name, Py_ssize_t index, Method *found) {
    for (size_t i = 0; i < XT_COUNT(HOSTS); i++)
        for (const Family *const *family = HOSTS[i]->families; *family; family++)
            if (strcmp((*family)->name, name) == 0)
                return find_in_family(HOSTS[i], *family, index, found);
    return false;
}

Py_ssize_t slot_offset(PyTypeObject *type, const char *name) {
    for (; type; type = type->tp_base)
        for (PyMemberDef *slot = type->tp_members; slot && slot->name; slot++)
            if (slot->type == T_OBJECT_EX && strcmp(slot->name, name) == 0)
                return slot->offset;
    PyErr_Format(PyExc_TypeError, "the class has no slot %s", name);
    return 0;
}

static PyObject *find_slot(PyObject *module, PyObject *args) {
    PyTypeObject *cls;
    const char *name;
    if (!PyArg_ParseTuple(args, "O!s", &PyType_Type, &cls, &name))
        return NULL;
    const Py_ssize_t offset = slot_offset(cls, name);
    return offset ? PyLong_FromSsize_t(offset) : NULL;
}

static PyObject *after_fork(PyObject *module, PyObject *unused) {
    note_fork();
    forget_parents_workers();
    forget_other_threads_calls();
    Py_RETURN_NONE;
}

static PyMethodDef module_functions[] = {
    {"slot_offset", find_slot, METH_VARARGS, "slot_offset(cls, name, /)\n--\n\n"},
    {"after_fork", after_fork, METH_NOARGS,
     "after_fork()\n--\n\nForgets what the parent's other threads were doing."},
    {0},
};

static bool add_functions(PyObject *module, PyMethodDef *const *tables) {
    for (; *tables; tables++)
        if (PyModule_AddFunctions(module, *tables) < 0)
            return false;
    return true;
}

/* A second import, after sys.modules was cleared, gets a new module with the same types. */
static bool populate(PyObject *module) {
    static PyObject *kept;
    for (size_t i = 0; i < XT_COUNT(HOSTS); i++)
        if (!add_functions(module, HOSTS[i]->function_tables) ||
            (HOSTS[i]->start && !HOSTS[i]->start(module)))
            return false;
    return add_functions(module, (PyMethodDef *[]){module_functions, description_functions,
                                                   pass_on_functions, observer_functions,
                                                   activity_functions, patch_functions,
                                                   signal_functions, lock_functions,
                                                   worker_functions, c_table_functions, NULL}) &&
           (kept || (kept = PyDict_New())) &&
           PyModule_AddObjectRef(module, "kept_across_imports", kept) == 0 &&
           PyModule_AddType(module, &lock_type) == 0 &&
           PyModule_AddType(module, &binding_type) == 0 && prepare_locks() && prepare_activity() &&
           PyType_Ready(&patch_type) == 0;
}

/* Our statics hold objects of one interpreter. In another, the GIL that cffi released may even come
 * back with the main interpreter's state, which the caller's sys.modules gives away. */
static bool is_our_interpreter(uintptr_t modules) {
    static int64_t ours = -1;
    const int64_t current = PyInterpreterState_GetID(PyInterpreterState_Get());
    if (modules != (uintptr_t)PyImport_GetModuleDict() || (ours >= 0 && ours != current))
        return false;
    ours = current;
    return true;
}

xt_registration xt_register(uintptr_t modules) {
    PyGILState_STATE gil = PyGILState_Ensure();
    xt_registration outcome = XT_IN_ANOTHER_INTERPRETER;
    if (is_our_interpreter(modules)) {
        PyObject *module = PyImport_ImportModule("xotwist._native");
        outcome = module && populate(module) ? XT_REGISTERED : XT_NOT_REGISTERED;
        Py_XDECREF(module);
    }
    if (outcome == XT_NOT_REGISTERED)
        PyErr_WriteUnraisable(NULL); /* cffi cannot carry an exception */
    PyGILState_Release(gil);
    return outcome;
}
