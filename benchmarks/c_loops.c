/* The loops of from_c.py: ours through xotwist.h, and NumPy's through a bitgen_t. */
#include "xotwist.h"

#include "numpy/random/distributions.h"

#define ADD_UP(draw) \
    for (size_t i = 0; i < count; i++) \
    total += draw

/* Each is called as loop(engine or capsule, out), and draws as many values as `out` holds. */
#define LOOPS(name, ours, numpys) \
    static double our_##name(xotwist_rng *rng, double *out, size_t count) { \
        double total = 0; \
        ours; \
        return total; \
    } \
    static double numpys_##name(bitgen_t *bits, double *out, size_t count) { \
        double total = 0; \
        numpys; \
        return total; \
    } \
    static PyObject *name(PyObject *module, PyObject *args) { \
        return run(args, our_##name, numpys_##name); \
    }

static PyObject *run(PyObject *args, double ours(xotwist_rng *, double *, size_t),
                     double numpys(bitgen_t *, double *, size_t)) {
    PyObject *source;
    Py_buffer out;
    if (!PyArg_ParseTuple(args, "Ow*", &source, &out))
        return NULL;
    const size_t count = (size_t)out.len / sizeof(double);
    double total = 0;
    if (PyCapsule_CheckExact(source)) {
        total = numpys(PyCapsule_GetPointer(source, "BitGenerator"), out.buf, count);
    } else {
        xotwist_rng *rng = xotwist_borrow(source);
        if (rng) {
            total = ours(rng, out.buf, count);
            xotwist_release(source);
        }
    }
    PyBuffer_Release(&out);
    return PyErr_Occurred() ? NULL : PyFloat_FromDouble(total);
}

LOOPS(uniform, ADD_UP(xotwist_uniform(rng)), ADD_UP(bits->next_double(bits->state)))
LOOPS(normal, ADD_UP(xotwist_standard_normal(rng)), ADD_UP(random_standard_normal(bits)))
LOOPS(integer, ADD_UP(xotwist_integers(rng, 0, 1000)),
      ADD_UP(random_bounded_uint64(bits, 0, 999, 0, false)))
LOOPS(poisson, ADD_UP(xotwist_poisson(rng, 4)), ADD_UP(random_poisson(bits, 4)))
LOOPS(normals, xotwist_fill_standard_normal(rng, out, count),
      random_standard_normal_fill(bits, (npy_intp)count, out))

static PyMethodDef functions[] = {
    {"uniform", uniform, METH_VARARGS, NULL}, {"normal", normal, METH_VARARGS, NULL},
    {"integer", integer, METH_VARARGS, NULL}, {"poisson", poisson, METH_VARARGS, NULL},
    {"normals", normals, METH_VARARGS, NULL}, {NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "c_loops", NULL, 0, functions};

PyMODINIT_FUNC PyInit_c_loops(void) {
    return xotwist_import() < 0 ? NULL : PyModuleDef_Init(&definition);
}
