/* The fast methods of stdlib.Random that return numbers or bytes. Each does CPython's arithmetic
 * in CPython's order, with the platform's libm. */
#include "arguments.h"
#include "cpython.h"
#include "stdlib_bits.h"
#include "stdlib_overrides.h"
#include <math.h>

#define TWO_PI 0x1.921fb54442d18p+2
#define KINDERMAN_MONAHAN 0x1.b72cd3f331398p+0 /* 4 exp(-1/2) / sqrt 2, as CPython rounds it */

/* Not a draw: it notes when an instance gets a method of its own. */
NAMED_METHOD(setattr_method, "__setattr__", "name, value, /") {
    if (!arg[1] || !PyUnicode_CheckExact(arg[0]) || overridden(self, CALLS_NEXT_SETATTR) ||
        is_hook(arg[0]))
        return PASS;
    return PyObject_GenericSetAttr(self, arg[0], arg[1]) == 0 ? Py_NewRef(Py_None) : NULL;
}

METHOD(random, "") { return deliver_uniform(core); }

/* The bits after the last whole word. */
XT_INLINE void put_last_bits(xt_engine *engine, uint8_t *out, uint64_t bits) {
    uint64_t top = bits % 32 ? next_bits(engine, bits % 32) : 0;
    for (size_t i = (size_t)(bits / 32 * 4); i < (bits + 7) / 8; i++, top >>= 8)
        out[i] = (uint8_t)top;
}

#define FEW_BITS 2048

/* Writes getrandbits(bits) as little-endian bytes. */
static bool fill_bits(Core *core, uint8_t *out, uint64_t bits) {
    if (bits <= FEW_BITS) {
        if (!core_enter(core))
            return false;
        for (size_t i = 0; i < bits / 32; i++) {
            uint32_t word = xt_next_u32(&core->engine);
            for (size_t k = 0; k < 4; k++)
                out[4 * i + k] = (uint8_t)(word >> 8 * k);
        }
        put_last_bits(&core->engine, out, bits);
        core_leave(core);
        return true;
    }
    xt_draw draw = xt_plain_draw(XT_U32_BYTES, 1);
    if (!core_acquire(core))
        return false;
    bool filled = core_fill(core, &draw, out, (size_t)(bits / 32 * 4));
    if (filled)
        put_last_bits(&core->engine, out, bits);
    core_release(core);
    return filled;
}

static PyObject *many_bits(Core *core, uint64_t bits) {
    size_t length = (size_t)((bits + 7) / 8);
    uint8_t few[FEW_BITS / 8], *bytes = bits <= FEW_BITS ? few : PyMem_Malloc(length);
    if (!bytes)
        return PyErr_NoMemory();
    PyObject *value = fill_bits(core, bytes, bits) ? int_from_little_endian(bytes, length) : NULL;
    if (bytes != few)
        PyMem_Free(bytes);
    return value;
}

METHOD(getrandbits, "k, /") {
    int64_t bits;
    if (!read_int(arg[0], &bits) || bits < 0)
        return PASS;
    if (bits > 64)
        return many_bits(core, (uint64_t)bits);
    if (!core_enter(core))
        return NULL;
    uint64_t value = bits ? next_bits(&core->engine, (int)bits) : 0;
    core_leave(core);
    return PyLong_FromUnsignedLongLong(value);
}

METHOD(randbytes, "n") {
    int64_t length;
    if (!read_int(arg[0], &length) || length < 0 || length > INT64_MAX / 8 ||
        overridden(self, CALLS_GETRANDBITS))
        return PASS;
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)length);
    if (bytes && !fill_bits(core, (uint8_t *)PyBytes_AsString(bytes), 8 * (uint64_t)length))
        Py_CLEAR(bytes);
    return bytes;
}

/* One of start, start + step, ...: `count` numbers that all fit 64 signed bits. */
XT_INLINE PyObject *pick_from_range(Core *core, int64_t start, int64_t step, uint64_t count) {
    uint64_t index;
    if (!core_randbelow(core, count, &index))
        return NULL;
    return PyLong_FromLongLong((int64_t)((uint64_t)start + (uint64_t)step * index));
}

METHOD(randrange, "start, stop=None, step=1") {
    int64_t start = 0, stop, step = 1;
    bool plain = absent(arg[1]) ? !arg[2] && read_int(arg[0], &stop)
                                : read_int(arg[0], &start) && read_int(arg[1], &stop) &&
                                      (!arg[2] || read_int(arg[2], &step));
    if (!plain || !(step > 0 ? start < stop : step < 0 && start > stop) ||
        overridden(self, CALLS_RANDBELOW))
        return PASS;
    uint64_t count = step > 0 ? (uint64_t)stop - (uint64_t)start : (uint64_t)start - (uint64_t)stop;
    if (step != 1)
        count = (count - 1) / (step > 0 ? (uint64_t)step : 0 - (uint64_t)step) + 1;
    return pick_from_range(core, start, step, count);
}

METHOD(randint, "a, b") {
    int64_t low, high;
    if (!read_int(arg[0], &low) || !read_int(arg[1], &high) || low > high || high == INT64_MAX ||
        overridden(self, CALLS_RANDRANGE))
        return PASS;
    return pick_from_range(core, low, 1, (uint64_t)high - (uint64_t)low + 1);
}

METHOD(uniform, "a, b") {
    double a, b, u;
    if (!read_float(arg[0], &a) || !read_float(arg[1], &b) || overridden(self, CALLS_RANDOM))
        return PASS;
    return core_next_uniform(core, &u) ? PyFloat_FromDouble(a + (b - a) * u) : NULL;
}

XT_INLINE bool read_normal(PyObject *self, PyObject **arg, double *mu, double *sigma) {
    *mu = 0, *sigma = 1;
    return (!arg[0] || read_float(arg[0], mu)) && (!arg[1] || read_float(arg[1], sigma)) &&
           !overridden(self, CALLS_RANDOM);
}

/* Puts `value`, a new reference, into gauss_next, and returns what was there: NULL if nothing. */
XT_INLINE PyObject *exchange_spare(PyObject *self, PyObject *value) {
    PyObject **slot = (PyObject **)((char *)self + gauss_next_offset), *previous;
#ifdef Py_GIL_DISABLED
    Py_BEGIN_CRITICAL_SECTION(self);
    previous = *slot, *slot = value;
    Py_END_CRITICAL_SECTION();
#else
    previous = *slot, *slot = value;
#endif
    return previous;
}

/* Box and Muller's pair: the cosine part now, and the sine part next time. */
METHOD(gauss, "mu=0.0, sigma=1.0") {
    double mu, sigma, u1, u2;
    if (!read_normal(self, arg, &mu, &sigma))
        return PASS;
    PyObject *spare = exchange_spare(self, Py_NewRef(Py_None));
    if (spare && PyFloat_CheckExact(spare)) {
        double z = PyFloat_AsDouble(spare);
        Py_DECREF(spare);
        return PyFloat_FromDouble(mu + z * sigma);
    }
    if (spare != Py_None) {
        Py_XDECREF(exchange_spare(self, spare));
        return PASS;
    }
    Py_DECREF(spare);
    if (!core_next_uniform(core, &u1) || !core_next_uniform(core, &u2))
        return NULL;
    volatile double angle = u1 * TWO_PI; /* or the compiler calls sincos, which may round apart */
    double radius = sqrt(-2.0 * log(1.0 - u2)), cosine = cos(angle);
    if (!(spare = PyFloat_FromDouble(sin(angle) * radius)))
        return NULL;
    Py_XDECREF(exchange_spare(self, spare));
    return PyFloat_FromDouble(mu + cosine * radius * sigma);
}

/* Kinderman and Monahan's ratio of uniforms (1977). */
METHOD(normalvariate, "mu=0.0, sigma=1.0") {
    double mu, sigma, u1, u2;
    if (!read_normal(self, arg, &mu, &sigma))
        return PASS;
    while (core_next_uniform(core, &u1) && core_next_uniform(core, &u2)) {
        double z = KINDERMAN_MONAHAN * (u1 - 0.5) / (1.0 - u2);
        if (z * z / 4.0 <= -log(1.0 - u2))
            return PyFloat_FromDouble(mu + z * sigma);
    }
    return NULL;
}

METHOD(expovariate, "lambd=1.0") {
    double rate = 1, u;
    bool plain = arg[0] ? read_float(arg[0], &rate) : Py_Version >= 0x030C0000;
    if (!plain || rate == 0 || overridden(self, CALLS_RANDOM))
        return PASS;
    return core_next_uniform(core, &u) ? PyFloat_FromDouble(-log(1.0 - u) / rate) : NULL;
}

Method *stdlib_number_methods[] = {
    &random_method,
    &getrandbits_method,
    &randbytes_method,
    &randrange_method,
    &randint_method,
    &uniform_method,
    &gauss_method,
    &normalvariate_method,
    &expovariate_method,
    &setattr_method,
    NULL,
};
