/* What the files of SciPy's methods share. _hosts/scipy/function.py makes each binding's data. */
#ifndef XT_SCIPY_METHODS_H
#define XT_SCIPY_METHODS_H
#include "python/call/arguments.h"

enum { GUARDS, SKIPPED_METHODS, PAYLOAD }; /* the items of a binding's data */

XT_INLINE PyObject *data_of(const Binding *binding, int item) {
    return PyTuple_GET_ITEM(binding->data, item);
}

/* Guards are triples in a row: a class or a module's dict, a name, and what it must still have
 * there. The instance must have no attribute of its own in the place of a method that we skip. */
bool is_as_scipy_made_it(PyObject *self, PyObject *guards, PyObject *skipped_methods);

/* What asarray makes of it, or NULL if that could run code of the program's. */
PyObject *as_array(PyObject *arg);

#define PASS_ON(reason) pass_on(self, args, count, keywords, binding, (Why){reason, NO_PLACE})

Entry rvs, discrete_rvs, frozen_rvs, argcheck_rvs;
extern PyMethodDef lean_functions[], parameter_functions[], class_version_functions[];
bool intern_rvs_names(PyObject *module);

#endif
