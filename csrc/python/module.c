/* Adds python/ to the module that cffi made. */
#include "engines/state.h"
#include "method.h"

Py_ssize_t slot_offset(PyTypeObject *type, const char *name) {
    for (; type; type = type->tp_base)
        for (PyMemberDef *slot = type->tp_members; slot && slot->name; slot++)
            if (slot->type == T_OBJECT_EX && strcmp(slot->name, name) == 0)
                return slot->offset;
    PyErr_Format(PyExc_TypeError, "the class has no slot %s", name);
    return 0;
}

/* A second import, after sys.modules was cleared, gets a new module with the same types. */
static bool populate(PyObject *module) {
    PyMethodDef *tables[] = {lock_functions,     binding_functions, override_functions,
                             argument_functions, state_functions,   stream_functions,
                             layout_functions,   fork_functions,    seeding_functions,
                             stdlib_functions};
    for (size_t i = 0; i < XT_COUNT(tables); i++)
        if (PyModule_AddFunctions(module, tables[i]) < 0)
            return false;
    static PyObject *lasting; /* what Python must remember across such imports */
    return (lasting || (lasting = PyDict_New())) &&
           PyModule_AddObjectRef(module, "lasting", lasting) == 0 &&
           PyModule_AddType(module, &lock_type) == 0 &&
           PyModule_AddType(module, &state_type) == 0 && prepare_locks() && prepare_hooks();
}

int xt_register(void) {
    PyGILState_STATE gil = PyGILState_Ensure(); /* cffi released it for the call */
    PyObject *module = PyImport_ImportModule("xotwist._native");
    bool ok = module && populate(module);
    Py_XDECREF(module);
    if (!ok)
        PyErr_WriteUnraisable(NULL); /* cffi cannot carry an exception */
    PyGILState_Release(gil);
    return ok;
}
