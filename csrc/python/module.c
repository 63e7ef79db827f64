/* Adds python/ to the module that cffi made. */
#define XT_IMPORTS_NUMPY
#include "core.h"

static bool populate(PyObject *module) {
    PyMethodDef *tables[] = {core_functions,   method_functions,   bit_generator_functions,
                             stream_functions, override_functions, cpython_functions};
    if (core_type)
        return true;
    if (_import_array() < 0 || !core_make_type() || PyModule_AddType(module, core_type) < 0)
        return false;
    for (size_t i = 0; i < XT_COUNT(tables); i++)
        if (PyModule_AddFunctions(module, tables[i]) < 0)
            return false;
    return true;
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
