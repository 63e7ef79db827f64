#include "method.h"

/* _accelerate/observers/reasons.py fills in the {name} and {value} of the argument, or of self. */
const char *const REASON_WORDS[REASONS] = {
    [NO_REASON] = "no reason was given",
    [HOST_ONLY] = "the host's own code was asked for",
    [WITHDRAWN] = "the self-check withdrew this method",
    [UNCHECKED] = "the self-check could not run yet",
    [OTHER_ROUNDING] = "the processor is not set to round to nearest",
    [NO_FAST_PATH] = "xotwist has no fast path for this method",
    [FOREIGN_SELF] = "it was called on {value}",
    [OVERRIDDEN] = "a subclass or a mock replaces something that this method uses",
    [UNKNOWN_STATE] = "the generator is of a kind that has no fast path",
    [BUSY] = "the generator's lock was not free",
    [WRONG_ARGUMENTS] = "the arguments do not fit the signature",
    [UNUSUAL_ARGUMENT] = "{name} is {value}",
    [UNUSUAL_VALUES] = "{name} holds values that are invalid, extreme or of an unusual type",
    [UNUSUAL_COMBINATION] = "the arguments are invalid or extreme in this combination",
    [UNUSUAL_CALL] = "the distribution or its arguments are unusual, or invalid",
    [UNUSUAL_SHAPES] = "the shapes are empty, do not fit together or have too many axes",
    [OVERLAP] = "{name} overlaps itself or a parameter in memory",
    [TOO_LARGE] = "the draw is larger than the fast path takes",
    [FLOATING_POINT_ERROR] = "{name} may cause a floating-point error that is set to be reported",
};

static size_t calls_passed_on;

int place_of_keyword(const Binding *binding, PyObject *keyword) {
    for (int i = 0; i < binding->arguments; i++)
        if (binding->keywords[i] == keyword)
            return i;
    for (int i = 0; i < binding->arguments; i++) /* the keys of a dict need not be interned */
        if (binding->keywords[i] && PyUnicode_Compare(binding->keywords[i], keyword) == 0)
            return i;
    return -1;
}

bool match_keywords(const Binding *binding, PyObject *const *values, PyObject *keywords,
                    PyObject **arg) {
    for (Py_ssize_t given = PyTuple_GET_SIZE(keywords); given--;) {
        int place = place_of_keyword(binding, PyTuple_GET_ITEM(keywords, given));
        if (place < 0 || arg[place])
            return false;
        arg[place] = values[given];
    }
    return true;
}

PyObject *call_with_self(PyObject *function, PyObject *self, PyObject *const *args,
                         Py_ssize_t count, PyObject *keywords) {
    const size_t total = 1 + (size_t)(count + (keywords ? PyTuple_GET_SIZE(keywords) : 0));
    PyObject *few[1 + XT_MOST_ARGUMENTS];
    PyObject **all = total <= XT_COUNT(few) ? few : PyMem_Malloc(total * sizeof *all);
    if (!all)
        return PyErr_NoMemory();
    all[0] = self;
    for (size_t i = 1; i < total; i++)
        all[i] = args[i - 1];
    PyObject *result = PyObject_Vectorcall(function, all, 1 + (size_t)count, keywords);
    if (all != few)
        PyMem_Free(all);
    return result;
}

PyObject *pass_on(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                  Binding *binding, Why why) {
    if (PyErr_Occurred())
        return NULL;
    assert(why.reason != NO_REASON);
    if (why.reason != HOST_ONLY)
        calls_passed_on++;
    const bool is_awaited = self && note_passed_on(why);
    PyObject *target = binding->fallback;
    if (!target || (binding->is_prologue && !is_awaited))
        return Py_NewRef(binding);
    const Py_ssize_t named = keywords ? PyTuple_GET_SIZE(keywords) : 0;
    for (Py_ssize_t i = 0; binding->fallback_with_additions && i < named; i++)
        if (place_of_keyword(binding, PyTuple_GET_ITEM(keywords, i)) >= binding->first_addition)
            target = binding->fallback_with_additions;
    return self ? call_with_self(target, self, args, count, keywords)
                : PyObject_Vectorcall(target, args, 0, keywords);
}

void clear_conversion_error(void) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    const bool is_complaint = !traceback && PyErr_GivenExceptionMatches(type, PyExc_Exception);
    PyErr_Restore(type, value, traceback);
    if (is_complaint)
        PyErr_Clear();
}

static PyObject *passed_on(PyObject *module, PyObject *unused) {
    return PyLong_FromSize_t(calls_passed_on);
}

PyMethodDef pass_on_functions[] = {
    {"passed_on", passed_on, METH_NOARGS,
     "passed_on()\n--\n\nHow many calls have been passed on, outside host-only mode."},
    {0},
};
