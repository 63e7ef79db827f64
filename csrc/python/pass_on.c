#include "patch.h"

/* _binding/reasons.py fills in the argument's {name} and its {value}, or else self's. */
static const char *const WORDS[REASONS] = {
    [NO_REASON] = "no reason was given",
    [HOST_ONLY] = "the host's own code was asked for",
    [WITHDRAWN] = "the self-check withdrew this method",
    [UNCHECKED] = "the self-check ran out of stack or memory",
    [FOREIGN_SELF] = "it was called on {value}",
    [OVERRIDDEN] = "a subclass or a mock replaces something that this method uses",
    [UNKNOWN_STATE] = "the generator is of a kind that has no fast path",
    [WRONG_ARGUMENTS] = "the arguments do not fit the signature",
    [UNUSUAL_ARGUMENT] = "{name} is {value}",
    [UNUSUAL_VALUES] = "{name} holds values that are invalid, extreme or of an unusual type",
    [UNUSUAL_COMBINATION] = "the arguments are invalid or extreme in this combination",
    [UNUSUAL_SHAPES] = "the shapes are empty, do not fit together or have too many axes",
    [OVERLAP] = "{name} overlaps itself or a parameter in memory",
    [TOO_LARGE] = "the draw is larger than the fast path takes",
    [FLOATING_POINT_ERROR] = "{name} may cause a floating-point error that is set to be reported",
    [NARROW_LONG] = "this platform counts in 32 bits",
};

static size_t calls_passed_on;
static PyObject *listener;

static int place_of_keyword(const Binding *binding, PyObject *keyword) {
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

static bool tell_listener(PyObject *self, PyObject *const *args, Py_ssize_t count,
                          PyObject *keywords, Binding *binding, Why why) {
    const char *name = why.place == NO_PLACE ? NULL : binding->method.signature[why.place].name;
    PyObject *culprit = !name ? self : why.place < count ? args[why.place] : NULL;
    for (Py_ssize_t i = 0; name && keywords && i < PyTuple_GET_SIZE(keywords); i++)
        if (place_of_keyword(binding, PyTuple_GET_ITEM(keywords, i)) == why.place)
            culprit = args[count + i];
    PyObject *result =
        PyObject_CallFunction(listener, culprit ? "szO" : "sz", WORDS[why.reason], name, culprit);
    Py_XDECREF(result);
    return result != NULL;
}

PyObject *pass_on(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                  Binding *binding, Why why) {
    if (PyErr_Occurred())
        return NULL;
    assert(why.reason != NO_REASON);
    calls_passed_on += why.reason != HOST_ONLY;
    if (listener && !tell_listener(self, args, count, keywords, binding, why))
        return NULL;
    PyObject *target = binding->fallback;
    if (!target)
        return Py_NewRef(binding);
    const Py_ssize_t named = keywords ? PyTuple_GET_SIZE(keywords) : 0;
    for (Py_ssize_t i = 0; binding->fallback_with_additions && i < named; i++)
        if (place_of_keyword(binding, PyTuple_GET_ITEM(keywords, i)) >= binding->first_addition)
            target = binding->fallback_with_additions;
    if (!self)
        return call_unpatched(target, args, 0, keywords);

    const size_t total = 1 + (size_t)(count + named);
    PyObject *few[1 + XT_MOST_ARGUMENTS];
    PyObject **all = total <= XT_COUNT(few) ? few : PyMem_Malloc(total * sizeof *all);
    if (!all)
        return PyErr_NoMemory();
    for (size_t i = 0; i < total; i++)
        all[i] = i ? args[i - 1] : self;
    PyObject *result = call_unpatched(target, all, 1 + (size_t)count, keywords);
    if (all != few)
        PyMem_Free(all);
    return result;
}

void drop_complaint(void) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    const bool is_complaint = !traceback && PyErr_GivenExceptionMatches(type, PyExc_Exception);
    PyErr_Restore(type, value, traceback);
    if (is_complaint)
        PyErr_Clear();
}

Py_ssize_t host_only_calls;
static Py_tss_t host_only_key = Py_tss_NEEDS_INIT; /* not NULL in a thread that is in the mode */

bool prepare_passing_on(void) {
    return PyThread_tss_create(&host_only_key) == 0 || PyErr_NoMemory();
}

bool is_host_only(void) { return host_only_calls && PyThread_tss_get(&host_only_key); }

void forget_other_threads_host_only_calls(void) { host_only_calls = is_host_only(); }

/* In C, so that no signal's exception can come between the call and the end of the mode. */
static PyObject *call_host_only(PyObject *module, PyObject *const *args, Py_ssize_t count,
                                PyObject *keywords) {
    if (count == 0)
        return PyErr_Format(PyExc_TypeError, "expected a function");
    if (is_host_only())
        return PyObject_Vectorcall(args[0], args + 1, (size_t)count - 1, keywords);
    if (PyThread_tss_set(&host_only_key, module) != 0)
        return PyErr_NoMemory();
    ATOMIC_ADD(host_only_calls, 1);
    PyObject *result = PyObject_Vectorcall(args[0], args + 1, (size_t)count - 1, keywords);
    ATOMIC_ADD(host_only_calls, -1);
    PyThread_tss_set(&host_only_key, NULL);
    return result;
}

static PyObject *passed_on(PyObject *module, PyObject *unused) {
    return PyLong_FromSize_t(calls_passed_on);
}

/* A listener is never released, since another thread may be calling it. */
static PyObject *listen_to_reasons(PyObject *module, PyObject *function) {
    listener = function == Py_None ? NULL : Py_NewRef(function);
    Py_RETURN_NONE;
}

PyMethodDef pass_on_functions[] = {
    {"call_host_only", AS_CFUNCTION(call_host_only), METH_FASTCALL | METH_KEYWORDS,
     "call_host_only(function, /, *args, **kwargs)\n--\n\n"
     "Calls the function. Meanwhile this thread runs no fast method in the place of a host's."},
    {"passed_on", passed_on, METH_NOARGS,
     "passed_on()\n--\n\nHow many calls have been passed on, outside host-only mode."},
    {"listen_to_reasons", listen_to_reasons, METH_O,
     "listen_to_reasons(listener, /)\n--\n\nGives it the words of each reason, the name of the "
     "argument to blame, and that argument if it was given."},
    {0},
};
