/* Fast methods: C methods of Python classes that handle common arguments, and pass on the rest.
 *
 * A body gets the engine's core and one entry of `arg` for each parameter, NULL where it was not
 * given. It returns PASS, before it draws anything, unless the arguments are plainly valid. So
 * every error message comes from the Python method or the host that the call is passed on to. */
#ifndef XT_METHOD_H
#define XT_METHOD_H
#include "core.h"

#define MOST_PARAMETERS 6
#define PASS ((PyObject *)&core_type) /* an address that no object has */

typedef struct {
    PyMethodDef definition;
    const char *signature;
    /* The rest is set by make_method. */
    Py_ssize_t core_offset;
    Py_ssize_t positional, parameters;
    PyObject *keywords[MOST_PARAMETERS]; /* interned; None where positional only */
    PyObject *general;                   /* takes any call */
    PyObject *host;                      /* takes a call without keyword-only arguments */
    PyTypeObject *owner;
} Method;

typedef PyObject *method_body(Core *core, PyObject *self, PyObject **arg);

/* NULL-terminated tables. */
extern Method *engine_methods[], *mtwist_methods[], *stdlib_number_methods[],
    *stdlib_sequence_methods[], *generator_methods[], *random_state_methods[];

/* One of the __slots__ of a class or its bases, or NULL with an exception set. */
PyMemberDef *find_slot(PyTypeObject *type, const char *name);

bool match_keywords(const Method *method, PyObject *const *values, PyObject *keywords,
                    PyObject **arg);
PyObject *pass_on(const Method *method, PyObject *self, PyObject *const *args, Py_ssize_t count,
                  PyObject *keywords, PyObject **arg);

XT_INLINE PyObject *call_method(const Method *method, method_body *body, PyObject *self,
                                PyObject *const *args, Py_ssize_t count, PyObject *keywords) {
    PyObject *arg[MOST_PARAMETERS] = {0};
    if (XT_UNLIKELY(count > method->positional))
        return pass_on(method, self, args, count, keywords, NULL);
    for (Py_ssize_t i = 0; i < MOST_PARAMETERS && i < count; i++)
        arg[i] = args[i];
    if (keywords && !match_keywords(method, args + count, keywords, arg))
        return pass_on(method, self, args, count, keywords, NULL);

    PyObject *core = *(PyObject **)((char *)self + method->core_offset), *result = PASS;
    if (core && Py_IS_TYPE(core, core_type)) {
        Py_INCREF(core); /* another thread may give self a new engine meanwhile */
        result = body((Core *)core, self, arg);
        Py_DECREF(core);
    }
    return result != PASS ? result : pass_on(method, self, args, count, keywords, arg);
}

/* Defines the Method `variable`, whose body follows the macro. */
#define NAMED_METHOD(variable, name, parameter_list) \
    static Method variable; \
    static inline method_body variable##_body; \
    static PyObject *variable##_entry(PyObject *self, PyObject *const *args, Py_ssize_t count, \
                                      PyObject *keywords) { \
        return call_method(&variable, variable##_body, self, args, count, keywords); \
    } \
    static Method variable = { \
        .definition = {name, FASTCALL(variable##_entry), METH_FASTCALL | METH_KEYWORDS, NULL}, \
        .signature = parameter_list}; \
    static inline PyObject *variable##_body(Core *core, PyObject *self, PyObject **arg)

#define METHOD(name, parameter_list) NAMED_METHOD(name##_method, #name, parameter_list)

#endif
