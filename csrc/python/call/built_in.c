/* A Binding in the form of a built-in, which the interpreter calls faster than any other object.
 *
 * A built-in method gets no data of its own. So there is a pool of tiny functions, and each knows
 * one Binding, which then lives as long as the process. */
#include "binding.h"

/* One import takes about 30. */
static struct {
    Binding *binding;
    PyMethodDef definition;
} pool[256];

/* CPython has checked the class of self. That is all that a method without a host needs. */
XT_INLINE PyObject *call_pooled(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                PyObject *keywords, Binding *binding) {
    return binding->check || XT_UNLIKELY(detours)
               ? call_binding(self, args, count, keywords, binding)
               : binding->entry(self, args, count, keywords, binding);
}

// clang-format off
#define EIGHT(MAKE, n) MAKE(n##0) MAKE(n##1) MAKE(n##2) MAKE(n##3) MAKE(n##4) MAKE(n##5) MAKE(n##6) MAKE(n##7)
#define SIXTY_FOUR(MAKE, n) EIGHT(MAKE, n##0) EIGHT(MAKE, n##1) EIGHT(MAKE, n##2) EIGHT(MAKE, n##3) \
                            EIGHT(MAKE, n##4) EIGHT(MAKE, n##5) EIGHT(MAKE, n##6) EIGHT(MAKE, n##7)
#define EVERY_OCTAL(MAKE) SIXTY_FOUR(MAKE, 00) SIXTY_FOUR(MAKE, 01) SIXTY_FOUR(MAKE, 02) SIXTY_FOUR(MAKE, 03)

#define DEFINE(n) \
    static PyObject *call_pooled_##n(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords) { \
        return call_pooled(self, args, count, keywords, pool[n].binding); \
    }
#define LIST(n) AS_CFUNCTION(call_pooled_##n),

EVERY_OCTAL(DEFINE)
static const PyCFunction FUNCTIONS[XT_COUNT(pool)] = {EVERY_OCTAL(LIST)};
// clang-format on

/* After many imports in one process the pool is used up, and the Binding itself has to do. */
PyObject *as_built_in_method(PyObject *self, PyObject *args) {
    Binding *binding = (Binding *)self;
    PyTypeObject *cls;
    PyObject *doc;
    if (!PyArg_ParseTuple(args, "O!U", &PyType_Type, &cls, &doc))
        return NULL;
    assert(PyType_IsSubtype(cls, (PyTypeObject *)binding->owner));
    size_t i = 0;
    while (i < XT_COUNT(pool) && pool[i].binding && pool[i].binding != binding)
        i++;
    if (i == XT_COUNT(pool))
        return Py_NewRef(self);
    if (!pool[i].binding) {
        const char *text = PyUnicode_AsUTF8(Py_NewRef(doc));
        if (!text)
            return NULL;
        pool[i].binding = (Binding *)Py_NewRef(self);
        pool[i].definition =
            (PyMethodDef){binding->method.name, FUNCTIONS[i], METH_FASTCALL | METH_KEYWORDS, text};
    }
    return PyDescr_NewMethod(cls, &pool[i].definition);
}

bool is_our_built_in(PyObject *function) {
    const PyMethodDef *definition =
        Py_IS_TYPE(function, &PyMethodDescr_Type) ? ((PyMethodDescrObject *)function)->d_method
        : PyCFunction_Check(function)             ? ((PyCFunctionObject *)function)->m_ml
                                                  : NULL;
    return (uintptr_t)definition - (uintptr_t)pool < sizeof pool;
}
