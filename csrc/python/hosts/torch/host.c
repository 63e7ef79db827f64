/* PyTorch as a host: the way from its dispatcher to a fast method, and back to its own kernel.
 *
 * The dispatcher passes the generator by keyword, and a fast method has it as `self`. Both ways are
 * in C, since torch.compile would trace a Python function, and tiny draws would pay for it. */
#include "generator.h"
#include "tensors.h"

static PyObject *entry(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                       Binding *binding) {
    return run_body(in_torch_generator, self, args, count, keywords, binding);
}

const Family torch_family = {"torch", .entry = entry};

/* What each of the two functions below is bound to. */
enum { TARGET, DEFAULT_GENERATOR, KEYS };

/* Indexed by whether there is a generator, and whether there is an `out`. */
static PyObject *keyword_names[2][2];

static PyObject *to_fast_method(PyObject *bound, PyObject *const *args, Py_ssize_t count,
                                PyObject *keywords) {
    PyObject *generator = NULL, *out = NULL, *all[XT_MOST_ARGUMENTS + 1];
    for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); i++)
        *(PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, i), "out") ? &generator
                                                                                 : &out) =
            args[count + i];
    if (count > XT_MOST_ARGUMENTS)
        return PyErr_Format(PyExc_TypeError, "too many arguments");
    memcpy(all, args, (size_t)count * sizeof *all);
    all[count] = out;
    return call_binding(absent(generator) ? PyTuple_GET_ITEM(bound, DEFAULT_GENERATOR) : generator,
                        all, count, keyword_names[false][out != NULL],
                        (Binding *)PyTuple_GET_ITEM(bound, TARGET));
}

static PyObject *to_own_kernel(PyObject *bound, PyObject *const *args, Py_ssize_t count,
                               PyObject *keywords) {
    PyObject *all[XT_MOST_ARGUMENTS + 3];
    if (count < 1 || count > XT_MOST_ARGUMENTS + 1)
        return PyErr_Format(PyExc_TypeError, "expected a generator and an operator's arguments");
    const bool has_out = keywords && PyTuple_GET_SIZE(keywords);
    const bool is_default = args[0] == PyTuple_GET_ITEM(bound, DEFAULT_GENERATOR);
    memcpy(all, args, (size_t)count * sizeof *all);
    all[0] = PyTuple_GET_ITEM(bound, KEYS), all[count] = is_default ? Py_None : args[0];
    all[count + 1] = has_out ? args[count] : NULL;
    return PyObject_Vectorcall(PyTuple_GET_ITEM(bound, TARGET), all, (size_t)count,
                               keyword_names[has_out || !is_default][has_out]);
}

static PyObject *new_kernel(PyObject *module, PyObject *args) {
    static PyMethodDef kernel = {"kernel", AS_CFUNCTION(to_fast_method),
                                 METH_FASTCALL | METH_KEYWORDS, NULL};
    PyObject *binding, *generator;
    return PyArg_ParseTuple(args, "O!O", &binding_type, &binding, &generator)
               ? PyCFunction_New(&kernel, args)
               : NULL;
}

static PyObject *new_method(PyObject *module, PyObject *args) {
    static PyMethodDef method = {"method", AS_CFUNCTION(to_own_kernel),
                                 METH_FASTCALL | METH_KEYWORDS, NULL};
    PyObject *call_boxed, *generator, *keys;
    return PyArg_ParseTuple(args, "OOO", &call_boxed, &generator, &keys)
               ? PyCFunction_New(&method, args)
               : NULL;
}

static bool name_keywords(PyObject *module) {
    PyObject *generator = PyUnicode_InternFromString("generator");
    PyObject *out = generator ? PyUnicode_InternFromString("out") : NULL;
    const bool ok = out && (keyword_names[false][true] = PyTuple_Pack(1, out)) &&
                    (keyword_names[true][false] = PyTuple_Pack(1, generator)) &&
                    (keyword_names[true][true] = PyTuple_Pack(2, generator, out));
    Py_XDECREF(generator);
    Py_XDECREF(out);
    return ok;
}

static PyMethodDef functions[] = {
    {"as_torch_kernel", new_kernel, METH_VARARGS,
     "as_torch_kernel(binding, default_generator, /)\n--\n\nThe fast method, as PyTorch's "
     "dispatcher calls it."},
    {"as_torch_method", new_method, METH_VARARGS,
     "as_torch_method(call_boxed, default_generator, keys, /)\n--\n\nPyTorch's own kernel, with "
     "the generator first."},
    {0},
};

const Host torch_host = {
    .families = (const Family *const[]){&torch_family, NULL},
    .method_tables = (const Method *const[]){torch_methods, NULL},
    .function_tables =
        (PyMethodDef *const[]){functions, torch_generator_functions, torch_tensor_functions, NULL},
    .start = name_keywords,
};
