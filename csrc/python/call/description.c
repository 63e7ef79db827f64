/* Gives Python the rows of the fast methods, for FastMethod in _binding/methods.py. */
#include "binding.h"

static PyObject *describe_argument(const xt_argument *argument) {
    const char *name = argument->name;
    const int passing = argument->passing;
    switch (argument->by_default) {
    case XT_IS_NONE:
        return Py_BuildValue("siO", name, passing, Py_None);
    case XT_IS_REAL:
        return Py_BuildValue("sid", name, passing, argument->number);
    case XT_IS_WHOLE:
        return Py_BuildValue("sii", name, passing, (int)argument->number);
    case XT_IS_FLAG:
        return Py_BuildValue("siO", name, passing, argument->number ? Py_True : Py_False);
    case XT_IS_TEXT:
        return Py_BuildValue("sis", name, passing, argument->text);
    default:
        return Py_BuildValue("siO", name, passing, Py_Ellipsis);
    }
}

static PyObject *describe_limit(const xt_limit *limit) {
    if (limit->whole)
        return Py_BuildValue("LLz", (long long)limit->low.whole, (long long)limit->high.whole,
                             limit->text);
    return Py_BuildValue("ddz", limit->either_sign ? -limit->high.real : limit->low.real,
                         limit->high.real, limit->text);
}

/* Takes over the item. If that is NULL, or cannot be added, the list is given up. */
static void append(PyObject **list, PyObject *item) {
    if (*list && (!item || PyList_Append(*list, item) < 0))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

static PyObject *describe_method(const Method *method) {
    static const char *const DTYPES[] = {
        [XT_FLOAT64] = "float64",     [XT_FLOAT32] = "float32", [XT_COMPLEX128] = "complex128",
        [XT_COMPLEX64] = "complex64", [XT_INT64] = "int64",     [XT_UINT64] = "uint64",
        [XT_UINT32] = "uint32",       [XT_UINT8] = "uint8"};
    const xt_distribution *row = method->distribution;
    PyObject *arguments = PyList_New(0), *limits = PyList_New(0);
    for (int i = 0; arguments && i < XT_MOST_ARGUMENTS && method->signature[i].name; i++)
        append(&arguments, describe_argument(&method->signature[i]));
    for (int i = 0; limits && row && i < row->parameter_count; i++)
        append(&limits, describe_limit(&row->limits[i]));
    return Py_BuildValue("sNzzizNz", method->name, arguments, method->doc, method->examples,
                         method->later_variants, row ? DTYPES[row->type] : NULL, limits,
                         method->builds_on);
}

static PyObject *describe_family(PyObject *module, PyObject *name) {
    const char *family = PyUnicode_AsUTF8(name);
    PyObject *methods = family ? PyList_New(0) : NULL;
    for (Method method; methods && find_method(family, PyList_GET_SIZE(methods), &method);)
        append(&methods, describe_method(&method));
    return methods;
}

PyMethodDef description_functions[] = {
    {"describe_family", describe_family, METH_O,
     "describe_family(family, /)\n--\n\nThe fields of each of its methods."},
    {0},
};
