/* The fast methods of xotwist.random.RandomState. NumPy's randn and choice reach them
 * through self. */
#include "numpy_shared.h"

/* Below this many normals, the calls that settle NumPy's spare cost more than is gained. */
#define FEWEST_NORMALS 48

static PyObject *draw_uniforms(Core *core, PyObject *size) {
    xt_draw draw = xt_plain_draw(XT_UNIFORM, 8);
    return absent(size) ? deliver_uniform(core) : deliver(core, &draw, NPY_DOUBLE, size, NULL, 0);
}

METHOD(random_sample, "size=None") { return draw_uniforms(core, arg[0]); }

METHOD(random, "size=None") {
    return is_exactly(self, &random_method) ? draw_uniforms(core, arg[0]) : PASS;
}

METHOD(rand, "*args") {
    if (!is_exactly(self, &rand_method))
        return PASS;
    if (!arg[1] && !(arg[0] && !PyLong_CheckExact(arg[0])))
        return draw_uniforms(core, arg[0]);
    Py_ssize_t count = 1;
    while (count < MOST_PARAMETERS && arg[count])
        count++;
    PyObject *size = PyTuple_Pack(count, arg[0], arg[1], arg[2], arg[3], arg[4], arg[5]);
    PyObject *result = size ? draw_uniforms(core, size) : NULL;
    Py_XDECREF(size);
    return result;
}

METHOD(uniform, "low=0.0, high=1.0, size=None") {
    xt_draw draw = xt_plain_draw(XT_UNIFORM, 8);
    if (!read_uniform_bounds(arg[0], arg[1], &draw))
        return PASS;
    return deliver(core, &draw, NPY_DOUBLE, arg[2], NULL, 0);
}

static Method standard_normal_method;

static bool normal_from_host(PyObject *self, const xt_draw *draw, double *out) {
    PyObject *value = PyObject_CallFunctionObjArgs(standard_normal_method.host, self, NULL);
    if (!value)
        return false;
    *out = draw->shift + draw->scale * PyFloat_AsDouble(value);
    Py_DECREF(value);
    return true;
}

/* Normals come in pairs, and NumPy keeps a spare one where we cannot reach it. So NumPy draws the
 * first value, which was the spare if the engine did not move; if it did, there is a spare now,
 * for the second. NumPy also draws an odd last value, and keeps its partner. */
static bool fill_normals(Core *core, PyObject *self, const xt_draw *draw, double *out,
                         size_t count) {
    xt_engine *engine = &core->engine;
    const void *state = engine->mt ? (void *)engine->mt : (void *)&engine->xoshiro;
    size_t state_size = engine->mt ? sizeof(xt_mt) : sizeof(xt_xoshiro), made = 1;
    xt_mt before;
    memcpy(&before, state, state_size);
    if (!normal_from_host(self, draw, out))
        return false;
    if (memcmp(&before, state, state_size) != 0 && !normal_from_host(self, draw, out + made++))
        return false;
    size_t odd = (count - made) % 2;
    return core_fill(core, draw, out + made, count - made - odd) &&
           (!odd || normal_from_host(self, draw, out + count - 1));
}

static PyObject *draw_normals(Core *core, PyObject *self, const xt_draw *draw, PyObject *size) {
    npy_intp shape[NPY_MAXDIMS];
    int dimensions = absent(size) ? -1 : read_shape(size, shape);
    if (dimensions < 0 || PyArray_OverflowMultiplyList(shape, dimensions) < FEWEST_NORMALS)
        return PASS;
    PyObject *result = PyArray_SimpleNew(dimensions, shape, NPY_DOUBLE);
    if (!result || !core_acquire(core)) {
        Py_XDECREF(result);
        return NULL;
    }
    PyArrayObject *array = (PyArrayObject *)result;
    if (!fill_normals(core, self, draw, PyArray_DATA(array), (size_t)PyArray_SIZE(array)))
        Py_CLEAR(result);
    core_release(core);
    return result;
}

METHOD(standard_normal, "size=None") {
    xt_draw draw = xt_plain_draw(XT_POLAR_NORMAL, 8);
    return draw_normals(core, self, &draw, arg[0]);
}

METHOD(normal, "loc=0.0, scale=1.0, size=None") {
    xt_draw draw = xt_plain_draw(XT_POLAR_NORMAL, 8);
    return read_normal_parameters(arg[0], arg[1], &draw) ? draw_normals(core, self, &draw, arg[2])
                                                         : PASS;
}

METHOD(randint, "low, high=None, size=None, dtype='long'") {
    return numpy_integers(core, XT_MASKED_INTEGER, arg, false, NULL);
}

METHOD(bytes, "length") {
    return is_exactly(self, &bytes_method) ? numpy_bytes(core, arg[0]) : PASS;
}

METHOD(permutation, "x") {
    return is_exactly(self, &permutation_method) ? numpy_permutation(core, arg[0]) : PASS;
}

METHOD(shuffle, "x") { return deliver_shuffle(core, XT_PARTNER_LOW_BITS, arg[0]); }

Method *random_state_methods[] = {
    &random_sample_method,
    &random_method,
    &rand_method,
    &uniform_method,
    &standard_normal_method,
    &normal_method,
    &randint_method,
    &bytes_method,
    &permutation_method,
    &shuffle_method,
    NULL,
};
