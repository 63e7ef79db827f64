/* The three forms of rvs. A common distribution with plain numbers is drawn directly, by its row in
 * _hosts/scipy/rows.py. Any other call goes on in SciPy's own code. */
#include "methods.h"
#include "python/call/overrides.h"

/* The items of a payload, and of a row. Their Python classes explain them. */
enum { ROWS, OTHERWISE };
enum {
    ROW_GUARDS,
    ROW_SKIPPED,
    PARSER,
    NAMES,
    DOMAINS,
    DRAWS,
    ARGUMENTS,
    THEN,
    SEEDER,
    IS_DISCRETE,
    IS_ORDERED
};
#define ITEM PyTuple_GET_ITEM

#define MOST_SHAPES 3
/* A row's values lie within 1e-200 and 1e200, or are 0 or infinite. With these limits, then,
 * neither the product nor the sum can give NumPy anything to warn of. */
#define LARGEST 1e100
#define SMALLEST_SCALE 1e-100
/* Such integers are exact as doubles, and their sums with a count fit 64 bits. */
#define LARGEST_WHOLE 0x1p53

static PyObject *size_keyword, *random_state_name, *own_state_name, *parser_name, *dist_name,
    *args_name, *kwds_name;

bool name_what_rvs_reads(PyObject *module) {
    return (size_keyword = Py_BuildValue("(N)", PyUnicode_InternFromString("size"))) &&
           (random_state_name = PyUnicode_InternFromString("random_state")) &&
           (own_state_name = PyUnicode_InternFromString("_random_state")) &&
           (parser_name = PyUnicode_InternFromString("_parse_args_rvs")) &&
           (dist_name = PyUnicode_InternFromString("dist")) &&
           (args_name = PyUnicode_InternFromString("args")) &&
           (kwds_name = PyUnicode_InternFromString("kwds"));
}

/* `given` follows the row's names: the shapes, loc, scale unless it is discrete, and size. */
typedef struct {
    PyObject *dist, *row, *given[MOST_SHAPES + 3], *random_state;
    Py_ssize_t names;
    double shapes[MOST_SHAPES], loc, scale;
} Request;

/* Each distribution has a parser of its own, which a program may replace. */
static bool has_usual_parser(PyObject *dist, PyObject *usual) {
    PyObject *parser = PyObject_GetAttr(dist, parser_name);
    if (!parser) {
        clear_conversion_error();
        return false;
    }
    PyObject *function = PyMethod_Check(parser) && PyMethod_GET_SELF(parser) == dist
                             ? PyMethod_GET_FUNCTION(parser)
                             : NULL;
    const bool is_usual =
        function && PyFunction_Check(function) && PyFunction_GET_DEFAULTS(function) &&
        PyObject_RichCompareBool(PyFunction_GET_CODE(function), ITEM(usual, 0), Py_EQ) == 1 &&
        PyObject_RichCompareBool(PyFunction_GET_DEFAULTS(function), ITEM(usual, 1), Py_EQ) == 1;
    Py_DECREF(parser);
    return is_usual;
}

static bool start_request(Request *request, PyObject *dist, const Binding *binding) {
    /* No row is ever removed, so no reference is needed. */
    PyObject *row =
        PyDict_GetItemWithError(ITEM(data_of(binding, PAYLOAD), ROWS), (PyObject *)Py_TYPE(dist));
    *request = (Request){.dist = dist, .row = row, .scale = 1};
    if (row)
        request->names = PyTuple_GET_SIZE(ITEM(row, NAMES));
    return row && is_as_scipy_made_it(dist, ITEM(row, ROW_GUARDS), ITEM(row, ROW_SKIPPED)) &&
           has_usual_parser(dist, ITEM(row, PARSER));
}

static bool give_by_place(Request *request, PyObject *const *args, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count && i < request->names; i++)
        request->given[i] = args[i];
    return count <= request->names;
}

/* Names that are not interned are left to SciPy. */
static bool give_by_name(Request *request, PyObject *name, PyObject *value) {
    for (Py_ssize_t i = 0; i < request->names; i++)
        if (ITEM(ITEM(request->row, NAMES), i) == name && !request->given[i]) {
            request->given[i] = value;
            return true;
        }
    return false;
}

/* Other types would change the arithmetic. */
static bool read_between(PyObject *arg, double low, double high, bool is_whole, double *value) {
    int64_t whole;
    if (arg && !is_whole && (PyFloat_CheckExact(arg) || Py_IS_TYPE(arg, &PyDoubleArrType_Type))) {
        *value = PyFloat_AS_DOUBLE(arg);
    } else if (arg && (PyLong_CheckExact(arg) || Py_IS_TYPE(arg, &PyInt64ArrType_Type)) &&
               read_integer(arg, &whole) && fabs((double)whole) < LARGEST_WHOLE) {
        *value = (double)whole;
    } else {
        return false;
    }
    return *value >= low && *value <= high;
}

static bool read_numbers(Request *request) {
    PyObject *domains = ITEM(request->row, DOMAINS), **given = request->given;
    const Py_ssize_t shapes = PyTuple_GET_SIZE(domains);
    for (Py_ssize_t i = 0; i < shapes; i++) {
        PyObject *domain = ITEM(domains, i);
        if (!read_between(given[i], PyFloat_AS_DOUBLE(ITEM(domain, 0)),
                          PyFloat_AS_DOUBLE(ITEM(domain, 1)), ITEM(domain, 2) == Py_True,
                          &request->shapes[i]))
            return false;
    }
    const bool is_discrete = ITEM(request->row, IS_DISCRETE) == Py_True;
    PyObject *loc = given[shapes], *scale = is_discrete ? NULL : given[shapes + 1];
    PyObject *size = given[request->names - 1];
    Shape shape;
    return (ITEM(request->row, IS_ORDERED) != Py_True || request->shapes[0] < request->shapes[1]) &&
           (!loc || read_between(loc, -LARGEST, LARGEST, is_discrete, &request->loc)) &&
           (!scale || read_between(scale, SMALLEST_SCALE, LARGEST, false, &request->scale)) &&
           (absent(size) || (read_shape(size, &shape) && shape.axes));
}

static PyObject *find_generator(const Request *request) {
    PyObject *given = request->random_state;
    int64_t seed;
    if (absent(given))
        return PyObject_GetAttr(request->dist, own_state_name);
    if (read_int(given, &seed) && seed >= 0 && seed <= UINT32_MAX)
        return PyObject_CallOneArg(ITEM(request->row, SEEDER), given);
    return Py_NewRef(given);
}

/* The generator's method for this row, if that is NumPy's own or our drop-in's. Otherwise NULL. */
static PyObject *method_of(PyObject *generator, PyObject *draws) {
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(draws); i += 3) {
        if (!PyObject_TypeCheck(generator, (PyTypeObject *)ITEM(draws, i)) ||
            attributes_of(generator))
            continue;
        PyObject *method = _PyType_LookupRef(Py_TYPE(generator), ITEM(draws, i + 1));
        if (method && (method == ITEM(draws, i + 2) || Py_IS_TYPE(method, &binding_type)))
            return method;
        Py_XDECREF(method);
    }
    return NULL;
}

/* Takes over a float or a new array. It rounds twice, as SciPy's two ufuncs do. */
static PyObject *scale_and_shift(PyObject *drawn, double scale, double loc) {
    if (!drawn)
        return NULL;
    if (!PyArray_Check(drawn)) {
        PyObject *scalar = PyArrayScalar_New(Double);
        if (scalar)
            PyArrayScalar_ASSIGN(scalar, Double, PyFloat_AS_DOUBLE(drawn) * scale + loc);
        Py_DECREF(drawn);
        return scalar;
    }
    double *values = PyArray_DATA((PyArrayObject *)drawn);
    const npy_intp count = PyArray_SIZE((PyArrayObject *)drawn);
    NPY_BEGIN_THREADS_DEF;
    NPY_BEGIN_THREADS_THRESHOLDED(count);
    for (npy_intp i = 0; i < count; i++)
        values[i] = values[i] * scale + loc;
    NPY_END_THREADS;
    return drawn;
}

/* Takes over an integer or a new array. On Windows, RandomState's counts have 32 bits. */
static PyObject *shift_counts(PyObject *drawn, int64_t loc) {
    int64_t single;
    if (drawn && read_integer(drawn, &single)) {
        Py_SETREF(drawn, PyLong_FromLongLong(single + loc));
        return drawn;
    }
    if (drawn)
        Py_SETREF(drawn, PyArray_FROM_OT(drawn, NPY_INT64));
    if (drawn && loc) {
        int64_t *values = PyArray_DATA((PyArrayObject *)drawn);
        for (npy_intp i = 0, count = PyArray_SIZE((PyArrayObject *)drawn); i < count; i++)
            values[i] += loc;
    }
    return drawn;
}

static PyObject *draw(const Request *request, PyObject *generator, PyObject *method) {
    PyObject *arguments = ITEM(request->row, ARGUMENTS), *then = ITEM(request->row, THEN);
    PyObject *all[2 + MOST_SHAPES] = {generator}, *size = request->given[request->names - 1];
    const Py_ssize_t count = PyTuple_GET_SIZE(arguments);
    for (Py_ssize_t i = 0, shape = 0; i < count; i++)
        all[1 + i] =
            ITEM(arguments, i) == Py_Ellipsis ? request->given[shape++] : ITEM(arguments, i);
    all[1 + count] = size;
    PyObject *drawn =
        PyObject_Vectorcall(method, all, 1 + (size_t)count, absent(size) ? NULL : size_keyword);
    if (ITEM(request->row, IS_DISCRETE) == Py_True)
        return shift_counts(drawn, (int64_t)request->loc);
    /* Adding -0.0 changes nothing. */
    if (then != Py_None && (drawn = scale_and_shift(drawn, request->shapes[0], -0.0)))
        Py_SETREF(drawn, PyObject_CallOneArg(then, drawn));
    return scale_and_shift(drawn, request->scale, request->loc);
}

/* Returns PASS, before it draws, for a call that the row does not cover. */
static PyObject *draw_directly(Request *request) {
    if (!read_numbers(request))
        return PASS;
    PyObject *generator = find_generator(request);
    if (!generator) {
        clear_conversion_error();
        return PASS;
    }
    PyObject *method = method_of(generator, ITEM(request->row, DRAWS));
    PyObject *result = method ? draw(request, generator, method) : PASS;
    Py_XDECREF(method);
    Py_DECREF(generator);
    return result;
}

static PyObject *go_on(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                       Binding *binding) {
    PyObject *otherwise = ITEM(data_of(binding, PAYLOAD), OTHERWISE);
    if (PyErr_Occurred())
        return NULL;
    if (otherwise == Py_None) /* the self-check wants to see a row at work */
        return PASS_ON(UNUSUAL_CALL);
    if (!is_as_scipy_made_it(self, data_of(binding, GUARDS), data_of(binding, SKIPPED_METHODS)))
        return PASS_ON(OVERRIDDEN);
    return call_with_self(otherwise, self, args, count, keywords);
}

XT_INLINE PyObject *unfrozen_rvs(PyObject *is_discrete, PyObject *self, PyObject *const *args,
                                 Py_ssize_t count, PyObject *keywords, Binding *binding) {
    Request request;
    bool is_plain = start_request(&request, self, binding) &&
                    ITEM(request.row, IS_DISCRETE) == is_discrete &&
                    give_by_place(&request, args, count);
    for (Py_ssize_t i = 0; is_plain && keywords && i < PyTuple_GET_SIZE(keywords); i++)
        if (ITEM(keywords, i) == random_state_name)
            request.random_state = args[count + i];
        else
            is_plain = give_by_name(&request, ITEM(keywords, i), args[count + i]);
    PyObject *result = is_plain ? draw_directly(&request) : PASS;
    return result == PASS ? go_on(self, args, count, keywords, binding) : result;
}

PyObject *rvs(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
              Binding *binding) {
    return unfrozen_rvs(Py_False, self, args, count, keywords, binding);
}

PyObject *discrete_rvs(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                       Binding *binding) {
    return unfrozen_rvs(Py_True, self, args, count, keywords, binding);
}

/* `kwds` is a copy, which nobody else can change. */
static bool give_frozen(Request *request, PyObject *by_place, PyObject *kwds) {
    PyObject *name, *value;
    if (!PyTuple_CheckExact(by_place) ||
        !give_by_place(request, &ITEM(by_place, 0), PyTuple_GET_SIZE(by_place)))
        return false;
    for (Py_ssize_t next = 0; kwds && PyDict_Next(kwds, &next, &name, &value);)
        if (!give_by_name(request, name, value))
            return false;
    return !request->given[request->names - 1];
}

static bool give_size_and_random_state(Request *request, PyObject *const *args, Py_ssize_t count,
                                       PyObject *keywords) {
    PyObject **size = &request->given[request->names - 1];
    *size = count > 0 ? args[0] : NULL;
    request->random_state = count > 1 ? args[1] : NULL;
    for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); i++) {
        PyObject *name = ITEM(keywords, i);
        PyObject **place = name == random_state_name ? &request->random_state : size;
        if (*place || (name != random_state_name && name != ITEM(size_keyword, 0)))
            return false;
        *place = args[count + i];
    }
    return count <= 2;
}

PyObject *frozen_rvs(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                     Binding *binding) {
    Request request;
    PyObject *dist = PyObject_GetAttr(self, dist_name), *by_place = NULL, *kwds = NULL,
             *result = PASS;
    if (dist && start_request(&request, dist, binding) &&
        (by_place = PyObject_GetAttr(self, args_name)) &&
        (kwds = PyObject_GetAttr(self, kwds_name)) && PyDict_CheckExact(kwds)) {
        Py_SETREF(kwds, PyDict_GET_SIZE(kwds) ? PyDict_Copy(kwds) : NULL);
        if (!PyErr_Occurred() && give_frozen(&request, by_place, kwds) &&
            give_size_and_random_state(&request, args, count, keywords))
            result = draw_directly(&request);
    }
    Py_XDECREF(dist);
    Py_XDECREF(by_place);
    Py_XDECREF(kwds);
    if (result != PASS)
        return result;
    if (PyErr_Occurred())
        clear_conversion_error();
    return go_on(self, args, count, keywords, binding);
}
