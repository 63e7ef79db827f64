/* What the files that make and route a Binding share. */
#ifndef XT_BINDING_H
#define XT_BINDING_H
#include "method.h"

/* The other forms of a Binding, from built_in.c and prologue.c. */
PyObject *as_built_in_method(PyObject *binding, PyObject *args);
bool is_our_built_in(PyObject *function);
PyObject *as_prologue(PyObject *binding, PyObject *unused);
bool has_prologue(PyObject *function);

extern PyMethodDef description_functions[];

/* Returns the verdict, or NULL if there is none yet. An exception may then be set. */
PyObject *call_self_check(PyObject *check);

#endif
