/* SciPy as a host. Its functions have no generator as self, and take any arguments. */
#include "methods.h"
#include "python/call/binding.h"
#include "python/call/overrides.h"

bool is_as_scipy_made_it(PyObject *self, PyObject *guards, PyObject *skipped_methods) {
    PyObject *attributes = PyTuple_GET_SIZE(skipped_methods) ? attributes_of(self) : NULL;
    if (attributes && hides_any(attributes, skipped_methods))
        return false;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(guards); i += 3) {
        PyObject *home = PyTuple_GET_ITEM(guards, i), *name = PyTuple_GET_ITEM(guards, i + 1);
        /* Only the address is compared, so no reference is needed. */
        const PyObject *found = PyDict_CheckExact(home)
                                    ? PyDict_GetItemWithError(home, name)
                                    : _PyType_Lookup((PyTypeObject *)home, name);
        if (found != PyTuple_GET_ITEM(guards, i + 2))
            return false;
    }
    return true;
}

/* The payload is a Python function of ours. It runs no code of the program's, and before it draws
 * it returns NotImplemented for a call that it does not take. */
static PyObject *in_python(PyObject *self, PyObject *const *args, Py_ssize_t count,
                           PyObject *keywords, Binding *binding) {
    if (!is_as_scipy_made_it(self, data_of(binding, GUARDS), data_of(binding, SKIPPED_METHODS)))
        return PASS_ON(OVERRIDDEN);
    if (!is_fit_for_our_python())
        return PASS_ON(UNCHECKED);
    PyThreadState *thread = PyThreadState_Get();
    PyThreadState_EnterTracing(thread); /* which keeps tracers and profilers from running */
    PyObject *result = call_with_self(data_of(binding, PAYLOAD), self, args, count, keywords);
    PyThreadState_LeaveTracing(thread);
    if (!result) {
        clear_conversion_error(); /* SciPy words the error of arguments that do not fit */
        return PASS_ON(WRONG_ARGUMENTS);
    }
    if (result != Py_NotImplemented)
        return result;
    Py_DECREF(result);
    return PASS_ON(UNUSUAL_CALL);
}

static const Family family = {.name = "scipy"};

#define ANY_ARGUMENTS NULL, NO_ARGUMENTS, .examples = ""

static const Method methods[] = {
    {&family, "in_python", ANY_ARGUMENTS, .entry = in_python},
    {&family, "rvs", ANY_ARGUMENTS, .entry = rvs},
    {&family, "discrete_rvs", ANY_ARGUMENTS, .entry = discrete_rvs},
    {&family, "frozen_rvs", ANY_ARGUMENTS, .entry = frozen_rvs},
    {&family, "argcheck_rvs", ANY_ARGUMENTS, .entry = argcheck_rvs, .later_variants = 2},
    {0},
};

const Host scipy_host = {
    .families = (const Family *const[]){&family, NULL},
    .method_tables = (const Method *const[]){methods, NULL},
    .function_tables =
        (PyMethodDef *const[]){lean_functions, parameter_functions, class_version_functions, NULL},
    .start = intern_rvs_names,
};
