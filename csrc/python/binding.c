/* Binds methods to classes.
 *
 * The interpreter calls a plain C method faster than any other object, but gives it no data of its
 * own. So there is a pool of tiny functions, and each knows one Binding. */
#include "binding.h"

static Binding bindings[512];
static PyObject *numbers_by_key; /* so that a second import reuses the bindings of the first */

// clang-format off
#define EIGHT(MAKE, n) MAKE(n##0) MAKE(n##1) MAKE(n##2) MAKE(n##3) MAKE(n##4) MAKE(n##5) MAKE(n##6) MAKE(n##7)
#define SIXTY_FOUR(MAKE, n) EIGHT(MAKE, n##0) EIGHT(MAKE, n##1) EIGHT(MAKE, n##2) EIGHT(MAKE, n##3) \
                            EIGHT(MAKE, n##4) EIGHT(MAKE, n##5) EIGHT(MAKE, n##6) EIGHT(MAKE, n##7)
#define EVERY_OCTAL(MAKE) SIXTY_FOUR(MAKE, 00) SIXTY_FOUR(MAKE, 01) SIXTY_FOUR(MAKE, 02) SIXTY_FOUR(MAKE, 03) \
                          SIXTY_FOUR(MAKE, 04) SIXTY_FOUR(MAKE, 05) SIXTY_FOUR(MAKE, 06) SIXTY_FOUR(MAKE, 07)

#define DEFINE(n) \
    static PyObject *call_##n(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords) { \
        return bindings[n].call(self, args, count, keywords, &bindings[n]); \
    }
#define LIST(n) AS_CFUNCTION(call_##n),

EVERY_OCTAL(DEFINE)
static const PyCFunction POOL[XT_COUNT(bindings)] = {EVERY_OCTAL(LIST)};
// clang-format on

static const Family *const FAMILIES[] = {&engine_family,
                                         &streams_family,
                                         &mtwist_family,
                                         &generator_family,
                                         &random_state_family,
                                         &stdlib_number_family,
                                         &stdlib_distribution_family,
                                         &stdlib_sequence_family};

static Method method_of(const Family *family, const xt_distribution *row) {
    bool is_uniform = row->prepare == xt_prepare_uniform && !row->finish && family->uniform_entry;
    Method method = {row->name,
                     row->doc,
                     row->examples,
                     row->later_variants,
                     .distribution = row,
                     .entry = is_uniform ? family->uniform_entry : family->distribution_entry};
    memcpy(method.signature, row->signature, sizeof method.signature);
    return method;
}

static bool find_method(const char *family_name, Py_ssize_t index, Method *found) {
    for (size_t i = 0; i < XT_COUNT(FAMILIES); i++) {
        const Family *family = FAMILIES[i];
        if (strcmp(family->name, family_name) != 0)
            continue;
        for (const xt_distribution *const *row = family->distributions; row && *row; row++)
            if (index-- == 0)
                return *found = method_of(family, *row), true;
        for (const Method *const *method = family->methods; method && *method; method++)
            if (index-- == 0)
                return *found = **method, true;
    }
    return false;
}

/* Each parameter's lowest and highest value, and those in words. */
static PyObject *describe_limits(const xt_distribution *row) {
    PyObject *limits = PyTuple_New(row ? row->parameter_count : 0);
    for (int i = 0; limits && i < PyTuple_GET_SIZE(limits); i++) {
        const xt_limit *limit = &row->limits[i];
        PyObject *described =
            limit->whole
                ? Py_BuildValue("LLz", (long long)limit->low.whole, (long long)limit->high.whole,
                                limit->text)
                : Py_BuildValue("ddz", limit->either_sign ? -limit->high.real : limit->low.real,
                                limit->high.real, limit->text);
        PyTuple_SET_ITEM(limits, i, described);
        if (!described)
            Py_CLEAR(limits);
    }
    return limits;
}

static PyObject *describe_signature(const xt_argument *signature) {
    PyObject *arguments = PyList_New(0);
    for (int i = 0; arguments && i < MOST_ARGUMENTS && signature[i].name; i++) {
        const xt_argument *argument = &signature[i];
        PyObject *fields = Py_BuildValue("siidz", argument->name, argument->passing,
                                         argument->by_default, argument->number, argument->text);
        if (!fields || PyList_Append(arguments, fields) < 0)
            Py_CLEAR(arguments);
        Py_XDECREF(fields);
    }
    return arguments;
}

static PyObject *describe_method(PyObject *module, PyObject *args) {
    static const char *const DTYPES[] = {"float64", "float32", "complex128",
                                         "int64",   "uint64",  "uint32"};
    const char *family;
    Py_ssize_t index;
    Method method;
    if (!PyArg_ParseTuple(args, "sn", &family, &index))
        return NULL;
    if (!find_method(family, index, &method))
        Py_RETURN_NONE;
    const xt_distribution *row = method.distribution;
    return Py_BuildValue("sNzzizN", method.name, describe_signature(method.signature), method.doc,
                         method.examples, method.later_variants, row ? DTYPES[row->type] : NULL,
                         describe_limits(row));
}

static bool read_signature(Binding *binding, bool with_additions) {
    uint8_t *places[XT_ROLES] = {NULL,
                                 &binding->size_at,
                                 &binding->dtype_at,
                                 &binding->method_at,
                                 &binding->out_at,
                                 &binding->workers_at};
    for (int i = 0, parameters = 0; i < MOST_ARGUMENTS && binding->method.signature[i].name; i++) {
        const xt_argument *argument = &binding->method.signature[i];
        if (argument->passing == XT_ANY_NUMBER)
            binding->positional = MOST_ARGUMENTS;
        if (argument->passing == XT_ANY_NUMBER ||
            (argument->passing == XT_ADDED && !with_additions))
            break;
        binding->arguments++;
        binding->positional += argument->passing <= XT_BY_PLACE;
        binding->first_addition += argument->passing != XT_ADDED;
        if (argument->passing != XT_BY_PLACE &&
            !(binding->keywords[i] = PyUnicode_InternFromString(argument->name)))
            return false;
        if (argument->role) {
            *places[argument->role] = (uint8_t)i;
        } else if (binding->method.distribution) {
            binding->parameter_at[parameters] = (uint8_t)i;
            binding->required[parameters] = argument->by_default == XT_NO_DEFAULT;
            binding->defaults[parameters++].real = argument->number;
        }
    }
    return true;
}

static bool start_binding(Binding *binding, const char *family, Py_ssize_t index,
                          bool with_additions) {
    enum { NONE = MOST_ARGUMENTS };
    *binding = (Binding){.parameter_at = {NONE, NONE, NONE},
                         .size_at = NONE,
                         .dtype_at = NONE,
                         .method_at = NONE,
                         .out_at = NONE,
                         .workers_at = NONE};
    if (!find_method(family, index, &binding->method))
        return PyErr_Format(PyExc_ValueError, "no such fast method");
    return read_signature(binding, with_additions);
}

static Binding *binding_for(PyObject *key, bool *is_new) {
    if (!numbers_by_key && !(numbers_by_key = PyDict_New()))
        return NULL;
    Py_ssize_t used = PyDict_GET_SIZE(numbers_by_key);
    PyObject *next = used < (Py_ssize_t)XT_COUNT(bindings)
                         ? PyLong_FromSsize_t(used)
                         : PyErr_Format(PyExc_RuntimeError, "no binding is left");
    PyObject *number = next ? PyDict_SetDefault(numbers_by_key, key, next) : NULL;
    Binding *binding = number ? &bindings[PyLong_AsSsize_t(number)] : NULL;
    Py_XDECREF(next);
    *is_new = binding && !binding->call;
    return binding;
}

XT_INLINE PyObject *keep_unless_none(PyObject *object) {
    return object == Py_None ? NULL : Py_NewRef(object);
}

/* What a binding refers to is never released, since another thread may be using it. */
static PyObject *bind(PyObject *module, PyObject *args) {
    PyTypeObject *owner;
    PyObject *key, *doc, *host, *general, *check;
    const char *family, *slot;
    Py_ssize_t index;
    int is_global;
    bool is_new = false;
    if (!PyArg_ParseTuple(args, "OO!snUzOOOp", &key, &PyType_Type, &owner, &family, &index, &doc,
                          &slot, &host, &general, &check, &is_global))
        return NULL;
    Binding *binding = binding_for(key, &is_new);
    const char *text = PyUnicode_AsUTF8(Py_NewRef(doc));
    if (!binding || !text ||
        (is_new && !start_binding(binding, family, index, general != Py_None)) ||
        (slot && !(binding->offset = slot_offset(owner, slot))))
        return NULL;
    binding->hooks =
        binding->method.hooks ? binding->method.hooks | (slot ? 0 : KEEPS_STATE_INSIDE) : 0;
    binding->host = Py_NewRef(host);
    binding->general = keep_unless_none(general);
    binding->check = keep_unless_none(check);
    binding->call = is_global ? call_on_global_generator : NULL;
    route(binding, binding->check ? check_then_call : binding->method.entry);
    binding->definition = (PyMethodDef){binding->method.name, POOL[binding - bindings],
                                        METH_FASTCALL | METH_KEYWORDS, text};
    return PyDescr_NewMethod(owner, &binding->definition);
}

/* The arguments are the family, the index, the variant, self, and those of the call. */
static PyObject *try_method(PyObject *module, PyObject *const *args, Py_ssize_t count,
                            PyObject *keywords) {
    int64_t index, variant;
    Binding binding;
    const char *family = count >= 4 && read_int(args[1], &index) && read_int(args[2], &variant)
                             ? PyUnicode_AsUTF8(args[0])
                             : NULL;
    if (!family)
        return PyErr_Format(PyExc_TypeError,
                            "expected a family, an index, a variant and a generator");
    if (!start_binding(&binding, family, (Py_ssize_t)index, false))
        return NULL;
    binding.variant = (int)variant;
    PyObject *result = binding.method.entry(args[3], args + 4, count - 4, keywords, &binding);
    for (int i = 0; i < binding.arguments; i++)
        Py_XDECREF(binding.keywords[i]);
    return result;
}

static PyObject *is_fast(PyObject *module, PyObject *method) {
    uintptr_t definition = Py_IS_TYPE(method, &PyMethodDescr_Type)
                               ? (uintptr_t)((PyMethodDescrObject *)method)->d_method
                           : PyCFunction_Check(method)
                               ? (uintptr_t)((PyCFunctionObject *)method)->m_ml
                               : 0;
    return PyBool_FromLong(definition - (uintptr_t)bindings < sizeof bindings);
}

static PyObject *passed_on(PyObject *module, PyObject *unused) {
    return PyLong_FromSize_t(calls_passed_on);
}

PyMethodDef binding_functions[] = {
    {"describe_method", describe_method, METH_VARARGS,
     "describe_method(family, index, /)\n--\n\nThe fields of a FastMethod, or None past the last."},
    {"bind", bind, METH_VARARGS,
     "bind(key, owner, family, index, doc, slot, host, general, check, is_global, /)\n--\n\n"
     "A fast method for the class owner. csrc/python/method.h describes the rest."},
    {"try_method", AS_CFUNCTION(try_method), METH_FASTCALL | METH_KEYWORDS,
     "try_method(family, index, variant, generator, /, *args, **kwargs)\n--\n\n"
     "Calls an unchecked method on a generator of its host's class. NotImplemented means passed "
     "on."},
    {"is_fast", is_fast, METH_O, "is_fast(method, /)\n--\n\nWhether bind made this method."},
    {"passed_on", passed_on, METH_NOARGS, "passed_on()\n--\n\nHow many calls have been passed on."},
    {0},
};
