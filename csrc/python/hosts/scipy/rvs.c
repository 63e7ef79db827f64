/* The three forms of rvs. A common distribution with plain parameters is drawn directly, by its row
 * in _hosts/scipy/rows.py. Any other call goes on in SciPy's own code. */
#include "direct_draw.h"
#include "python/call/binding.h"

enum { CHECKED_ROWS, ROW_CHECKS, OTHERWISE }; /* the items of a payload */

PyObject *size_keyword, *own_state_name;
static PyObject *random_state_name, *parser_name, *dist_name, *args_name, *kwds_name;

bool intern_rvs_names(PyObject *module) {
    return (size_keyword = Py_BuildValue("(N)", PyUnicode_InternFromString("size"))) &&
           (random_state_name = PyUnicode_InternFromString("random_state")) &&
           (own_state_name = PyUnicode_InternFromString("_random_state")) &&
           (parser_name = PyUnicode_InternFromString("_parse_args_rvs")) &&
           (dist_name = PyUnicode_InternFromString("dist")) &&
           (args_name = PyUnicode_InternFromString("args")) &&
           (kwds_name = PyUnicode_InternFromString("kwds"));
}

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

/* A row is checked at its first use. None is ever removed, so no reference is needed. */
static PyObject *row_of(PyObject *cls, PyObject *payload) {
    PyObject *row = PyDict_GetItemWithError(ITEM(payload, CHECKED_ROWS), cls), *check;
    if (!row && (check = PyDict_GetItemWithError(ITEM(payload, ROW_CHECKS), cls))) {
        Py_XDECREF(call_our_python(check));
        row = PyErr_Occurred() ? NULL : PyDict_GetItemWithError(ITEM(payload, CHECKED_ROWS), cls);
    }
    return row == Py_None ? NULL : row;
}

static bool start_request(Request *request, PyObject *dist, const Binding *binding) {
    /* A metaclass could hash it in Python. */
    PyObject *cls = (PyObject *)Py_TYPE(dist);
    PyObject *row = PyType_CheckExact(cls) ? row_of(cls, data_of(binding, PAYLOAD)) : NULL;
    *request = (Request){.dist = dist, .row = row, .scale.single = 1};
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

static PyObject *call_front_end(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                PyObject *keywords, Binding *binding) {
    PyObject *otherwise = ITEM(data_of(binding, PAYLOAD), OTHERWISE);
    if (PyErr_Occurred())
        return NULL;
    if (otherwise == Py_None) /* the self-check wants to see a row at work */
        return PASS_ON(UNUSUAL_CALL);
    if (!is_as_scipy_made_it(self, data_of(binding, GUARDS), data_of(binding, SKIPPED_METHODS)))
        return PASS_ON(OVERRIDDEN);
    if (!is_fit_for_our_python())
        return PASS_ON(UNCHECKED);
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
    return result == PASS ? call_front_end(self, args, count, keywords, binding) : result;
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
    return call_front_end(self, args, count, keywords, binding);
}
