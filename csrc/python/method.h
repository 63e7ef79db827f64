/* Fast methods: C methods of Python classes that handle valid arguments, and pass on the rest.
 *
 * A body returns PASS, before it draws anything, unless its arguments are plainly valid. So every
 * error message comes from the host, or from the Python function that the call is passed on to. */
#ifndef XT_METHOD_H
#define XT_METHOD_H
#include "access.h"
#include "distributions/distribution.h"
#include "overrides.h"

#define MOST_ARGUMENTS XT_MOST_ARGUMENTS
#define PASS ((PyObject *)&host_locks) /* an address that no object has */

typedef struct Binding Binding;
typedef PyObject *Entry(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                        Binding *binding);

/* What a method is, for any class. The first five fields are as in xt_distribution. The examples of
 * a hand-written method are whole argument lists. */
typedef struct {
    const char *name, *doc, *examples;
    int later_variants;
    unsigned hooks; /* the methods that the host's would call through self */
    const xt_distribution *distribution;
    Entry *entry;
    xt_signature signature;
} Method;

/* A set of methods. The lists end with NULL. */
typedef struct {
    const char *name;
    const Method *const *methods;
    const xt_distribution *const *distributions;
    Entry *distribution_entry, *uniform_entry;
} Family;

extern const Family engine_family, streams_family, mtwist_family, generator_family,
    random_state_family, stdlib_number_family, stdlib_distribution_family, stdlib_sequence_family;

/* A method on one class. It lives as long as the process. */
struct Binding {
    Entry *call;       /* where a call goes first */
    Entry *then;       /* the self-check, the method's entry, or pass_on */
    Py_ssize_t offset; /* of the slot that says where the state is, if the class has one */
    unsigned hooks;
    int variant;
    int arguments, positional, first_addition;
    PyObject *keywords[MOST_ARGUMENTS]; /* interned; NULL where positional only */
    /* Where a distribution's arguments are among all, or MOST_ARGUMENTS if it has no such. */
    uint8_t parameter_at[XT_MOST_PARAMETERS], size_at, dtype_at, method_at, out_at, workers_at;
    xt_number defaults[XT_MOST_PARAMETERS];
    bool required[XT_MOST_PARAMETERS];
    PyObject *host;    /* takes a call without additions */
    PyObject *general; /* takes the others, if there is one */
    PyObject *check;   /* returns the variant that equals the host's method, or None */
    Method method;
    PyMethodDef definition;
};

/* `arg` has an entry for each argument of the signature, NULL where it was not given. */
typedef struct {
    Access access;
    PyObject *self, *arg[MOST_ARGUMENTS + 1];
    const Binding *binding;
} Call;

/* Opens the access to self's state, or returns false if that is none of ours. */
typedef bool Locator(PyObject *self, const Binding *binding, Access *access);
typedef PyObject *Body(Call *call);

Entry pass_on, call_on_global_generator;
bool match_keywords(const Binding *binding, PyObject *const *values, PyObject *keywords,
                    PyObject **arg);

XT_INLINE PyObject *call_body(Locator *locate, Body *body, PyObject *self, PyObject *const *args,
                              Py_ssize_t count, PyObject *keywords, Binding *binding) {
    Call call;
    call.self = self, call.binding = binding;
    memset(call.arg, 0, sizeof call.arg);
    for (Py_ssize_t i = 0; i < MOST_ARGUMENTS && i < count; i++)
        call.arg[i] = args[i];
    PyObject *result = PASS;
    if (count <= binding->positional &&
        (!keywords || match_keywords(binding, args + count, keywords, call.arg)) &&
        !(binding->hooks && overridden(self, binding->hooks)) &&
        locate(self, binding, &call.access)) {
        result = body(&call);
        close_access(&call.access);
    }
    return XT_UNLIKELY(result == PASS) ? pass_on(self, args, count, keywords, binding) : result;
}

#define ENTRY(name, locate, body) \
    static PyObject *name(PyObject *self, PyObject *const *args, Py_ssize_t count, \
                          PyObject *keywords, Binding *binding) { \
        return call_body(locate, body, self, args, count, keywords, binding); \
    }

/* Defines the Method `variable`, with these fields. Its body follows the macro. */
#define METHOD(variable, locate, ...) \
    static inline Body variable##_body; \
    ENTRY(variable##_entry, locate, variable##_body) \
    static const Method variable = {__VA_ARGS__, .entry = variable##_entry}; \
    static inline PyObject *variable##_body(Call *call)

XT_INLINE PyObject *single_uniform(Call *call) {
    if (!enter(&call->access))
        return NULL;
    double u = xt_next_uniform(&call->access.source.engine);
    leave(&call->access);
    return PyFloat_FromDouble(u);
}

/* One uniform is the commonest call, and is little more than the cost of calling. So it has an
 * entry of its own, without a Call. `view` gives the engine of a generator that is free, if it is.
 */
#ifdef Py_GIL_DISABLED
#define UNIFORM_ENTRY(name, view, locate, otherwise) \
    ENTRY(name##_alone, locate, single_uniform) \
    static PyObject *name(PyObject *self, PyObject *const *args, Py_ssize_t count, \
                          PyObject *keywords, Binding *binding) { \
        return (count || keywords ? otherwise : name##_alone)(self, args, count, keywords, \
                                                              binding); \
    }
#else
#define UNIFORM_ENTRY(name, view, locate, otherwise) \
    static PyObject *name(PyObject *self, PyObject *const *args, Py_ssize_t count, \
                          PyObject *keywords, Binding *binding) { \
        xt_engine engine; \
        if (count || keywords || XT_UNLIKELY(!view(self, binding, &engine))) \
            return otherwise(self, args, count, keywords, binding); \
        return PyFloat_FromDouble(xt_next_uniform(&engine)); \
    }
#endif

XT_INLINE bool absent(PyObject *arg) { return !arg || arg == Py_None; }

/* An int, and no subclass. Like every reader of arguments, it leaves no exception. */
XT_INLINE bool read_int(PyObject *arg, int64_t *value) {
    int overflow;
    if (!arg || !PyLong_CheckExact(arg))
        return false;
#if PY_VERSION_HEX >= 0x030C0000
    if (PyUnstable_Long_IsCompact((PyLongObject *)arg))
        return *value = PyUnstable_Long_CompactValue((PyLongObject *)arg), true;
#else
    if (Py_SIZE(arg) >= -1 && Py_SIZE(arg) <= 1) /* the sign of one digit; a zero has one too */
        return *value = Py_SIZE(arg) * (int64_t)((PyLongObject *)arg)->ob_digit[0], true;
#endif
    *value = PyLong_AsLongLongAndOverflow(arg, &overflow);
    return !overflow;
}

#endif
