/* Changes what a host's function, constructor or property runs, and leaves it the object that it
 * was. Every patch stands in the one table of table.c. */
#ifndef XT_PATCH_H
#define XT_PATCH_H
#include "python/call/method.h"

/* Is told of each call that the host's own code has completed. `count` includes the keywords. */
typedef void Watcher(PyObject *const *args, Py_ssize_t count);

/* With or without install(). False means that an exception is set. */
bool watch(PyObject *target, Watcher *watcher);

extern PyTypeObject patch_type;
extern PyMethodDef patch_functions[];

#endif
