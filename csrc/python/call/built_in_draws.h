/* Lets the observers see CPython's built-in methods of Random, which are otherwise left alone. */
#ifndef XT_BUILT_IN_DRAWS_H
#define XT_BUILT_IN_DRAWS_H
#include "native.h"

PyObject *watch_built_in_draws(PyObject *module, PyObject *cls);
void unwatch_built_in_draws(void);

#endif
