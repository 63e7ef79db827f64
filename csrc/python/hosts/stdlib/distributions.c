/* The distributions of Random. Each does CPython's arithmetic in CPython's order, with the
 * platform's libm. Where that arithmetic could raise, it is handed to CPython. */
#include "spare.h"

#define TWO_PI (2 * XT_PI)
#define E 0x1.5bf0a8b145769p+1

static PyObject *call_math(const char *function, double x) {
    return PyObject_CallMethod(math_module, function, "d", x);
}

/* The result of `operation`, which takes over both operands. Either may be NULL for an error. */
static PyObject *combine(binaryfunc operation, PyObject *a, PyObject *b) {
    PyObject *result = a && b ? operation(a, b) : NULL;
    Py_XDECREF(a);
    Py_XDECREF(b);
    return result;
}

static PyObject *to_the_power(PyObject *base, PyObject *exponent) {
    return PyNumber_Power(base, exponent, Py_None);
}

static PyObject *scaled_power(double scale, double base, double exponent, bool as_numpys) {
    double power = pow(base, exponent);
    if (as_numpys || (base > 0 && isnormal(power)))
        return new_real(scale * power, as_numpys);
    return combine(PyNumber_Multiply, PyFloat_FromDouble(scale),
                   combine(to_the_power, PyFloat_FromDouble(base), PyFloat_FromDouble(exponent)));
}

/* Evaluates `sampler`, which reads from `from`. It is false if an exception is set. */
#define SAMPLE(call, result, sampler) \
    (begin_short_draw(&(call)->access) && \
     (from = xt_read_singly(&(call)->access.source), result = sampler, \
      end_short_draw(&(call)->access), !(call)->access.source.stopped))

XT_INLINE bool read_real_argument(const Call *call, int place, double *value) {
    double numpys; /* or the caller's could not stay in a register */
    return read_float(call->arg[place], value) ||
           (read_numpy_number(call->arg[place], &numpys) && has_only_moderate_numbers(call) &&
            (*value = numpys, true));
}

XT_INLINE bool read_optional(const Call *call, int place, double missing, double *value) {
    *value = missing;
    return !call->arg[place] || read_real_argument(call, place, value);
}

XT_INLINE bool read_at(Call *call, int place, double *value) {
    return expect_argument(call, place, read_real_argument(call, place, value));
}

XT_INLINE bool read_optional_at(Call *call, int place, double missing, double *value) {
    return expect_argument(call, place, read_optional(call, place, missing, value));
}

/* Of the first two arguments. */
XT_INLINE bool either_is_numpys(const Call *call) {
    return is_numpys(call->arg[0]) || is_numpys(call->arg[1]);
}

XT_INLINE bool read_between(Call *call, int place, double low, double high, double *value) {
    return read_at(call, place, value) &&
           expect_argument(call, place, *value >= low && *value <= high);
}

static PyObject *uniform(Call *call) {
    double a, b, u;
    if (!read_at(call, 0, &a) || !read_at(call, 1, &b))
        return PASS;
    return draw_uniform(call, &u) ? new_real(a + (b - a) * u, either_is_numpys(call)) : NULL;
}

static PyObject *triangular(Call *call) {
    double low, high, mode, peak = 0.5, u;
    if (!read_optional_at(call, 0, 0, &low) || !read_optional_at(call, 1, 1, &high))
        return PASS;
    if (!absent(call->arg[2]) &&
        (!read_at(call, 2, &mode) || !expect(call, UNUSUAL_COMBINATION, NO_PLACE,
                                             isfinite(peak = (mode - low) / (high - low)))))
        return PASS;
    if (!draw_uniform(call, &u))
        return NULL;
    const double ends[] = {low, high, low}, areas[] = {u * peak, (1.0 - u) * (1.0 - peak)};
    const size_t side = u > peak; /* a branch on it could not be predicted */
    return new_real(ends[side] + (ends[side + 1] - ends[side]) * sqrt(areas[side]),
                    either_is_numpys(call));
}

/* mu + z sigma, for arguments of any type. */
XT_INLINE PyObject *located(const Call *call, double z) {
    PyObject *mu = call->arg[0], *sigma = call->arg[1];
    double shift, scale;
    if (read_optional(call, 0, 0, &shift) && read_optional(call, 1, 1, &scale))
        return new_real(shift + z * scale, either_is_numpys(call));
    return combine(PyNumber_Add, mu ? Py_NewRef(mu) : PyFloat_FromDouble(0),
                   combine(PyNumber_Multiply, PyFloat_FromDouble(z),
                           sigma ? Py_NewRef(sigma) : PyFloat_FromDouble(1)));
}

/* Box and Muller's pair: the cosine part now, and the sine part next time. */
static PyObject *gauss(Call *call) {
    PyObject *spare = exchange_spare(call, Py_None);
    if (!spare)
        return decline(call, UNKNOWN_STATE, NO_PLACE);
    const bool was_waiting = spare != Py_None;
    const double z = was_waiting ? PyFloat_AS_DOUBLE(spare) : 0;
    Py_DECREF(spare);
    if (was_waiting)
        return located(call, z);
    if (!begin_short_draw(&call->access))
        return NULL;
    const double u1 = xt_next_uniform(&call->access.source.engine);
    const double u2 = xt_next_uniform(&call->access.source.engine);
    end_short_draw(&call->access);
    volatile double angle = u1 * TWO_PI; /* or the compiler calls sincos, which may round apart */
    double radius = sqrt(-2.0 * log(1.0 - u2)), cosine = cos(angle);
    if (!(spare = PyFloat_FromDouble(sin(angle) * radius)))
        return NULL;
    PyObject *replaced = exchange_spare(call, spare);
    Py_DECREF(spare);
    Py_XDECREF(replaced);
    return !replaced && PyErr_Occurred() ? NULL : located(call, cosine * radius);
}

/* Kinderman and Monahan's ratio of uniforms (1977). */
XT_INLINE double read_normal(xt_reader *from) {
    const double width = 0x1.b72cd3f331398p+0; /* 4 exp(-1/2) / sqrt 2, as CPython rounds it */
    for (;;) {
        double u1 = xt_read_uniform(from), u2 = 1.0 - xt_read_uniform(from),
               z = width * (u1 - 0.5) / u2;
        if (z * z / 4.0 <= -log(u2))
            return z;
    }
}

static PyObject *normalvariate(Call *call) {
    xt_reader from;
    double z;
    return SAMPLE(call, z, read_normal(&from)) ? located(call, z) : NULL;
}

static PyObject *lognormvariate(Call *call) {
    xt_reader from;
    double mu, sigma, z;
    if (!read_at(call, 0, &mu) || !read_at(call, 1, &sigma))
        return PASS;
    if (!SAMPLE(call, z, read_normal(&from)))
        return NULL;
    double exponent = mu + z * sigma;
    return exponent < 700 ? PyFloat_FromDouble(exp(exponent)) : call_math("exp", exponent);
}

static PyObject *expovariate(Call *call) {
    double rate, u;
    if (!read_optional_at(call, 0, PY_VERSION_HEX >= 0x030C0000, &rate) ||
        !expect_argument(call, 0, rate != 0))
        return PASS;
    return draw_uniform(call, &u) ? new_real(-log(1.0 - u) / rate, is_numpys(call->arg[0])) : NULL;
}

/* The base of the power is 0 or lies between 2^-53 and 37. With NumPy's scalars the exponent stays
 * within 10, so that the result is far from any limit that NumPy would warn of. */
XT_INLINE bool read_inverse_exponent(Call *call, int place, double *value) {
    return read_at(call, place, value) &&
           expect_argument(call, place, either_is_numpys(call) ? *value >= 0.1 : *value != 0);
}

static PyObject *paretovariate(Call *call) {
    double alpha, u;
    if (!read_inverse_exponent(call, 0, &alpha))
        return PASS;
    return draw_uniform(call, &u) ? scaled_power(1, 1.0 - u, -1.0 / alpha, either_is_numpys(call))
                                  : NULL;
}

static PyObject *weibullvariate(Call *call) {
    double alpha, beta, u;
    if (!read_at(call, 0, &alpha) || !read_inverse_exponent(call, 1, &beta))
        return PASS;
    return draw_uniform(call, &u)
               ? scaled_power(alpha, -log(1.0 - u), 1.0 / beta, either_is_numpys(call))
               : NULL;
}

/* Best and Fisher (1979). Returns the cosine of the angle, and which way it turns. */
static double read_vonmises(xt_reader *from, double kappa, bool *forwards) {
    const double s = 0.5 / kappa, r = s + sqrt(1.0 + s * s), q = 1.0 / r;
    for (;;) {
        double z = cos(XT_PI * xt_read_uniform(from)), d = z / (r + z), u = xt_read_uniform(from);
        if (u < 1.0 - d * d || u <= (1.0 - d) * exp(d)) {
            *forwards = xt_read_uniform(from) > 0.5;
            return (q + z) / (1.0 + q * z);
        }
    }
}

static PyObject *vonmisesvariate(Call *call) {
    xt_reader from;
    double mu, kappa, cosine, u;
    bool forwards;
    if (!read_between(call, 0, -DBL_MAX, DBL_MAX, &mu) ||
        !read_between(call, 1, -DBL_MAX, 1e12, &kappa))
        return PASS;
    if (kappa <= 1e-6)
        return draw_uniform(call, &u) ? PyFloat_FromDouble(TWO_PI * u) : NULL;
    if (!SAMPLE(call, cosine, read_vonmises(&from, kappa, &forwards)))
        return NULL;
    if (fabs(cosine) > 1)
        return call_math("acos", cosine);
    double angle = mu + (forwards ? 1 : -1) * acos(cosine);
    angle = fabs(angle) < TWO_PI ? angle : fmod(angle, TWO_PI);
    angle += angle < 0 ? TWO_PI : 0.0; /* as Python's % */
    return new_real(angle, is_numpys(call->arg[0]));
}

/* Cheng (1977). */
static double read_large_gamma(xt_reader *from, double alpha) {
    const double log_4 = 0x1.62e42fefa39efp+0, squeeze = 1.0 + log(4.5),
                 root = sqrt(2.0 * alpha - 1.0);
    for (;;) {
        double u1 = xt_read_uniform(from);
        if (!(u1 > 1e-7 && u1 < 0.9999999))
            continue;
        double z = u1 * u1 * (1.0 - xt_read_uniform(from)), v = log(u1 / (1.0 - u1)) / root,
               x = alpha * exp(v);
        double r = (alpha - log_4) + (alpha + root) * v - x;
        if (r + squeeze - 4.5 * z >= 0 || r >= log(z))
            return x;
    }
}

/* Below a shape of 1 it is Ahrens and Dieter's GS (1974). */
static double read_gamma(xt_reader *from, double alpha) {
    if (alpha >= 1)
        return alpha > 1 ? read_large_gamma(from, alpha) : -log(1.0 - xt_read_uniform(from));
    for (const double b = (E + alpha) / E;;) {
        double p = b * xt_read_uniform(from),
               x = p <= 1 ? pow(p, 1.0 / alpha) : -log((b - p) / alpha);
        if (xt_read_uniform(from) <= (p <= 1 ? exp(-x) : pow(x, alpha - 1.0)))
            return x;
    }
}

/* Below a shape of 1, NumPy's scalars could underflow, and the result's type depends on chance. */
XT_INLINE bool read_shape_parameter(Call *call, int place, double *value) {
    return read_between(call, place, either_is_numpys(call) ? 1 : 1e-300, 1e100, value);
}

/* A shape of exactly 1 takes no part in the arithmetic. */
XT_INLINE bool makes_numpys_gamma(const Call *call, int place, double shape) {
    return is_numpys(call->arg[place]) && shape > 1;
}

static PyObject *gammavariate(Call *call) {
    xt_reader from;
    double alpha, beta, x;
    if (!read_shape_parameter(call, 0, &alpha) || !read_between(call, 1, DBL_MIN, DBL_MAX, &beta))
        return PASS;
    if (!SAMPLE(call, x, read_gamma(&from, alpha)))
        return NULL;
    return new_real(x * beta, makes_numpys_gamma(call, 0, alpha) || is_numpys(call->arg[1]));
}

static double read_beta(xt_reader *from, double alpha, double beta) {
    double y = read_gamma(from, alpha);
    return y ? y / (y + read_gamma(from, beta)) : 0.0;
}

static PyObject *betavariate(Call *call) {
    xt_reader from;
    double alpha, beta, x;
    if (!read_shape_parameter(call, 0, &alpha) || !read_shape_parameter(call, 1, &beta))
        return PASS;
    if (!SAMPLE(call, x, read_beta(&from, alpha, beta)))
        return NULL;
    return new_real(x, (makes_numpys_gamma(call, 0, alpha) || makes_numpys_gamma(call, 1, beta)) &&
                           x != 0);
}

#if PY_VERSION_HEX >= 0x030C0000
/* The samplers return these in place of a count where CPython raises. */
enum { LOG2_OF_ZERO = -1, LOG_OF_ZERO = -2, DIVISION_BY_ZERO = -3, ALREADY_RAISED = -4 };

/* CPython 3.13 and 3.14 came to draw again after a uniform of 0, where they had raised an error:
 * first for a small mean, and later for a large one. */
enum { ALWAYS_DRAWS_AGAIN, RAISES_IF_LARGE, ALWAYS_RAISES };

/* Devroye's (1980) geometric gaps between successes. */
static double read_small_binomial(xt_reader *from, double n, double p, int variant) {
    const double log_q = log2(1.0 - p);
    double successes = 0;
    for (double trials = 0; log_q != 0; successes++) {
        double u = xt_read_uniform(from);
        while (u == 0 && variant != ALWAYS_RAISES)
            u = xt_read_uniform(from);
        if (u == 0)
            return LOG2_OF_ZERO;
        if ((trials += floor(log2(u) / log_q) + 1) > n)
            break;
    }
    return successes;
}

/* By CPython's own lgamma, which is not the platform's. NaN means that an exception is set. */
static double cpython_log_factorial(double k) {
    PyObject *result = PyErr_Occurred() ? NULL : call_math("lgamma", k + 1);
    double value = result ? PyFloat_AsDouble(result) : NAN;
    Py_XDECREF(result);
    return value;
}

static double log_ratio(double (*log_factorial)(double), double n, double p, double k) {
    const double mode = floor((n + 1) * p);
    return (log_factorial(mode) + log_factorial(n - mode)) - log_factorial(k) -
           log_factorial(n - k) + (k - mode) * log(p / (1.0 - p));
}

static double libm_log_factorial(double k) { return lgamma(k + 1); }

/* Hormann's (1993) transformed rejection, BTRS. */
static double read_large_binomial(xt_reader *from, double n, double p, int variant) {
    const double deviation = sqrt(n * p * (1.0 - p)), b = 1.15 + 2.53 * deviation;
    const double a = -0.0873 + 0.0248 * b + 0.01 * p, centre = n * p + 0.5;
    for (;;) {
        double u = xt_read_uniform(from) - 0.5, edge = 0.5 - fabs(u);
        if (edge == 0 && variant == ALWAYS_DRAWS_AGAIN)
            continue;
        if (edge == 0)
            return DIVISION_BY_ZERO;
        double k = floor((2.0 * a / edge + b) * u + centre);
        if (k < 0 || k > n)
            continue;
        double v = xt_read_uniform(from);
        if (edge >= 0.07 && v <= 0.92 - 4.2 / b)
            return k;
        if (v == 0)
            return LOG_OF_ZERO;
        double height = log(v * ((2.83 + 5.1 / b) * deviation / (a / (edge * edge) + b)));
        double allowed = log_ratio(libm_log_factorial, n, p, k);
        if (fabs(height - allowed) < (n + 100) * 0x1p-40 &&
            isnan(allowed = log_ratio(cpython_log_factorial, n, p, k)))
            return ALREADY_RAISED;
        if (height <= allowed)
            return k;
    }
}

static PyObject *binomialvariate(Call *call) {
    xt_reader from;
    int64_t trials = 1;
    double p, count;
    if ((call->arg[0] && !read_int_at(call, 0, 0, INT64_C(1) << 40, &trials)) ||
        !read_optional_at(call, 1, 0.5, &p) || !expect_argument(call, 1, p > 0 && p < 1) ||
        !expect_argument(call, is_numpys(call->arg[1]), !either_is_numpys(call)))
        return PASS;
    if (trials == 1)
        return draw_uniform(call, &count) ? PyLong_FromLong(count < p) : NULL;
    const double n = (double)trials, rarer = p > 0.5 ? 1.0 - p : p;
    if (!SAMPLE(call, count,
                n * rarer < 10 ? read_small_binomial(&from, n, rarer, call->binding->variant)
                               : read_large_binomial(&from, n, rarer, call->binding->variant)))
        return NULL;
    if (count >= 0)
        return PyLong_FromDouble(p > 0.5 ? n - count : count);
    if (count == DIVISION_BY_ZERO)
        return combine(PyNumber_TrueDivide, PyFloat_FromDouble(1), PyFloat_FromDouble(0));
    return count == ALREADY_RAISED ? NULL : call_math(count == LOG2_OF_ZERO ? "log2" : "log", 0);
}
#endif

const Method stdlib_distribution_methods[] = {
    {&stdlib_family, "uniform", uniform, SIGNATURE({"a", XT_REQUIRED}, {"b", XT_REQUIRED}),
     .examples = "1.3, 4; -sweep(1e-30, 1e30), sweep(1e-30, 1e30)", .calls = {"random"}},
    {&stdlib_family, "triangular", triangular,
     SIGNATURE({"low", XT_REAL(0.0)}, {"high", XT_REAL(1.0)}, {"mode", XT_NONE}),
     .examples = "; -1.3, 4, 0.2; -sweep(1e-30, 1e30), sweep(1e-30, 1e30), 0", .calls = {"random"}},
    {&stdlib_family, "gauss", gauss, SIGNATURE({"mu", XT_REAL(0.0)}, {"sigma", XT_REAL(1.0)}),
     .examples = "1.3, 3; sweep(1e-30, 1e30) - 9, sweep(1e-30, 1e30)", .calls = {"random"},
     .stores = "gauss_next"},
    {&stdlib_family, "normalvariate", normalvariate,
     SIGNATURE({"mu", XT_REAL(0.0)}, {"sigma", XT_REAL(1.0)}),
     .examples = "1.3, 3; sweep(1e-30, 1e30) - 9, sweep(1e-30, 1e30)", .calls = {"random"}},
    {&stdlib_family, "lognormvariate", lognormvariate,
     SIGNATURE({"mu", XT_REQUIRED}, {"sigma", XT_REQUIRED}),
     .examples = "0.3, 1.1; 709, 1; sweep(1e-9, 1e3) - 9, sweep(1e-9, 1e9)",
     .builds_on = "normalvariate", .calls = {"random", "normalvariate"}},
    {&stdlib_family, "expovariate", expovariate,
     SIGNATURE({"lambd", .by_default = PY_VERSION_HEX >= 0x030C0000 ? XT_IS_REAL : XT_NO_DEFAULT,
                .number = 1}),
     .examples = "3.1; sweep(1e-30, 1e30)", .calls = {"random"}},
    {&stdlib_family, "paretovariate", paretovariate, SIGNATURE({"alpha", XT_REQUIRED}),
     .examples = "2.3; 0.001; sweep(1e-30, 1e30)", .calls = {"random"}},
    {&stdlib_family, "weibullvariate", weibullvariate,
     SIGNATURE({"alpha", XT_REQUIRED}, {"beta", XT_REQUIRED}),
     .examples = "3.1, 2.3; sweep(1e-30, 1e30), sweep(1e-30, 1e30)", .calls = {"random"}},
    {&stdlib_family, "vonmisesvariate", vonmisesvariate,
     SIGNATURE({"mu", XT_REQUIRED}, {"kappa", XT_REQUIRED}),
     .examples = "0.3, 1e-6; 0.3, above(1e-6); 0.3, 1.7; -13, 31; "
                 "sweep(1e-3, 1e6) - 9, sweep(1e-12, 9e11)",
     .calls = {"random"}},
    {&stdlib_family, "gammavariate", gammavariate,
     SIGNATURE({"alpha", XT_REQUIRED}, {"beta", XT_REQUIRED}),
     .examples = "0.3, 3.1; below(1), 2; 1, 3.1; above(1), 2; 2.3, 3; "
                 "sweep(1e-30, 1e30), sweep(1e-30, 1e30)",
     .calls = {"random"}},
    {&stdlib_family, "betavariate", betavariate,
     SIGNATURE({"alpha", XT_REQUIRED}, {"beta", XT_REQUIRED}),
     .examples = "0.3, 2.3; 1, below(1); above(1), 1; 0.0005, 3; "
                 "sweep(1e-9, 1e9), sweep(1e-9, 1e9)",
     .builds_on = "gammavariate", .calls = {"random", "gammavariate"}},
#if PY_VERSION_HEX >= 0x030C0000
    {&stdlib_family, "binomialvariate", binomialvariate,
     SIGNATURE({"n", XT_WHOLE(1)}, {"p", XT_REAL(0.5)}),
     .examples = "; 2, 0.5; 2, above(0.5); 9, 1e-17; 32, below(10 / 32); 32, 10 / 32; "
                 "1000, 0.3; 10**12, 0.7; sweep(1, 10**12), 1 / (1 + sweep(1e-12, 1e12))",
     .later_variants = ALWAYS_RAISES, .calls = {"random", "binomialvariate"}},
#endif
    {0},
};
