/* Changes what a host's function runs, and leaves it the object that it was.
 *
 * A function of Cython's or Python's holds a pointer to the C function that calls it, its
 * vectorcall. A patch puts ours there. CPython 3.11 does not look at a Python function's, so there
 * _binding/code_patch.py changes the code instead. */
#ifndef XT_PATCH_H
#define XT_PATCH_H
#include "python/call/method.h"

/* Calls any function as if it had no fast method. */
PyObject *call_unpatched(PyObject *function, PyObject *const *args, size_t flagged_count,
                         PyObject *keywords);

/* Is told of each call that the host's own code has completed. `count` includes the keywords. */
typedef void Watcher(PyObject *const *args, Py_ssize_t count);

/* For the life of the process, with or without install(). False means that an exception is set. */
bool watch_function(PyObject *function, Watcher *watcher);

void set_vectorcall(PyObject *function, vectorcallfunc wanted);

extern PyMethodDef patch_functions[];

#endif
