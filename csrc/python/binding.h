/* What the files that make and route a Binding share. */
#ifndef XT_BINDING_H
#define XT_BINDING_H
#include "method.h"

/* Methods of a Binding, from built_in.c. */
PyObject *as_built_in_method(PyObject *binding, PyObject *args);
PyObject *as_built_in_function(PyObject *binding, PyObject *unused);
bool is_our_built_in(PyObject *function);

extern PyMethodDef description_functions[];

#endif
