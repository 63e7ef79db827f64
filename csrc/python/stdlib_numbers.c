/* The fast methods of stdlib.Random that return numbers or bytes. Each does CPython's arithmetic
 * in CPython's order, with the platform's libm. */
#include "arguments.h"
#include "stdlib_overrides.h"
#include <math.h>

#define TWO_PI 0x1.921fb54442d18p+2
#define KINDERMAN_MONAHAN 0x1.b72cd3f331398p+0 /* 4 exp(-1/2) / sqrt 2, as CPython rounds it */

METHOD(random, "") { return deliver_uniform(core); }

/* getrandbits(bits) as little-endian bytes. */
static PyObject *bits_as_bytes(Core *core, uint64_t bits) {
    xt_draw draw = xt_plain_draw(XT_U32_BYTES, 1);
    size_t whole = (size_t)(bits / 32 * 4), length = (size_t)((bits + 7) / 8);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)length);
    if (!bytes || !core_acquire(core)) {
        Py_XDECREF(bytes);
        return NULL;
    }
    uint8_t *out = (uint8_t *)PyBytes_AsString(bytes);
    if (!core_fill(core, &draw, out, whole))
        Py_CLEAR(bytes);
    else if (bits % 32)
        for (uint64_t top = next_bits(&core->engine, bits % 32); whole < length; top >>= 8)
            out[whole++] = (uint8_t)top;
    core_release(core);
    return bytes;
}

/* Parsing hexadecimal is the limited API's cheapest way to a long integer. */
#define MOST_HEX_WORDS 8

static PyObject *bits_by_hex(Core *core, int bits) {
    char text[8 * MOST_HEX_WORDS + 1], *digit = text + sizeof text - 1;
    *digit = '\0';
    if (!core_enter(core))
        return NULL;
    for (; bits > 0; bits -= 32) {
        uint64_t word = next_bits(&core->engine, bits < 32 ? bits : 32);
        for (int i = 0; i < 8; i++, word >>= 4)
            *--digit = "0123456789abcdef"[word & 15];
    }
    core_leave(core);
    return PyLong_FromString(digit, NULL, 16);
}

METHOD(getrandbits, "k, /") {
    int64_t bits;
    if (!read_int(arg[0], &bits) || bits < 0)
        return PASS;
    if (bits <= 64) {
        if (!core_enter(core))
            return NULL;
        uint64_t value = bits ? next_bits(&core->engine, (int)bits) : 0;
        core_leave(core);
        return PyLong_FromUnsignedLongLong(value);
    }
    if (bits <= 32 * MOST_HEX_WORDS)
        return bits_by_hex(core, (int)bits);
    PyObject *bytes = bits_as_bytes(core, (uint64_t)bits);
    if (!bytes)
        return NULL;
    PyObject *value =
        PyObject_CallMethod((PyObject *)&PyLong_Type, "from_bytes", "Os", bytes, "little");
    Py_DECREF(bytes);
    return value;
}

METHOD(randbytes, "n") {
    int64_t length;
    if (!read_int(arg[0], &length) || length < 0 || length > INT64_MAX / 8 ||
        overridden(self, CALLS_GETRANDBITS))
        return PASS;
    return bits_as_bytes(core, 8 * (uint64_t)length);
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

/* Box and Muller's pair: returns the cosine part, and keeps the sine part in gauss_next. */
static bool draw_gauss_pair(Core *core, PyObject *self, double *z) {
    double u1, u2;
    if (!core_next_uniform(core, &u1) || !core_next_uniform(core, &u2))
        return false;
    volatile double angle = u1 * TWO_PI; /* or the compiler calls sincos, which may round apart */
    double radius = sqrt(-2.0 * log(1.0 - u2));
    *z = cos(angle) * radius;
    PyObject *spare = PyFloat_FromDouble(sin(angle) * radius);
    bool kept = spare && PyMember_SetOne((char *)self, gauss_next_slot, spare) == 0;
    Py_XDECREF(spare);
    return kept;
}

METHOD(gauss, "mu=0.0, sigma=1.0") {
    double mu, sigma, z = 0;
    if (!read_normal(self, arg, &mu, &sigma))
        return PASS;
    PyObject *spare = PyMember_GetOne((char *)self, gauss_next_slot);
    if (!spare)
        return NULL;
    bool fresh = spare == Py_None, plain = fresh || PyFloat_CheckExact(spare);
    if (plain && !fresh)
        z = PyFloat_AsDouble(spare);
    Py_DECREF(spare);
    if (!plain)
        return PASS;
    bool ok = fresh ? draw_gauss_pair(core, self, &z)
                    : PyMember_SetOne((char *)self, gauss_next_slot, Py_None) == 0;
    return ok ? PyFloat_FromDouble(mu + z * sigma) : NULL;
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
    &random_method,      &getrandbits_method,
    &randbytes_method,   &randrange_method,
    &randint_method,     &uniform_method,
    &gauss_method,       &normalvariate_method,
    &expovariate_method, NULL,
};
