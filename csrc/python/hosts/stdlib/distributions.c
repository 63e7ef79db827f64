/* The distributions of Random. Each reads its arguments first, and passes the call on if CPython's
 * arithmetic could raise or warn with them, so that the error comes from CPython's own line. */
#include "spare.h"

#include "samplers/stdlib/binomial.h"
#include "samplers/stdlib/continuous.h"

#define TWO_PI (2 * XT_PI)

/* These two enclose a draw that reads single words. False means that an exception is set. */
XT_INLINE bool start_reading(Call *call, xt_reader *from) {
    *from = xt_read_singly(&call->access.source);
    return begin_short_draw(&call->access);
}

XT_INLINE bool stop_reading(Call *call) {
    end_short_draw(&call->access);
    return !call->access.source.stopped;
}

XT_INLINE bool read_real_argument(const Call *call, int place, double *value) {
    if (read_float(call->arg[place], value))
        return true;
    double numpys; /* A temporary lets the caller's variable stay in a register. */
    if (!read_numpy_number(call->arg[place], &numpys) || !has_only_moderate_numbers(call))
        return false;
    *value = numpys;
    return true;
}

XT_INLINE bool read_at(Call *call, int place, double *value) {
    return expect_argument(call, place, read_real_argument(call, place, value));
}

XT_INLINE bool read_optional_at(Call *call, int place, double missing, double *value) {
    *value = missing;
    return !call->arg[place] || read_at(call, place, value);
}

/* Whether one of the first two arguments is NumPy's scalar. */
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

/* The cosine part of a pair now, and its sine part next time. */
static PyObject *gauss(Call *call) {
    double mu, sigma;
    if (!read_optional_at(call, 0, 0, &mu) || !read_optional_at(call, 1, 1, &sigma))
        return PASS;
    PyObject *spare = exchange_spare(call, Py_None);
    if (!spare)
        return decline(call, UNKNOWN_STATE, NO_PLACE);
    const bool was_waiting = spare != Py_None;
    const double z = was_waiting ? PyFloat_AS_DOUBLE(spare) : 0;
    Py_DECREF(spare);
    if (was_waiting)
        return new_real(mu + z * sigma, either_is_numpys(call));
    if (!begin_short_draw(&call->access))
        return NULL;
    const double u1 = xt_next_uniform(&call->access.source.engine);
    const double u2 = xt_next_uniform(&call->access.source.engine);
    end_short_draw(&call->access);
    const xt_gauss_pair pair = xt_stdlib_gauss(u1, u2);
    if (!(spare = PyFloat_FromDouble(pair.sine_part)))
        return NULL;
    PyObject *replaced = exchange_spare(call, spare);
    Py_DECREF(spare);
    Py_XDECREF(replaced);
    if (!replaced && PyErr_Occurred())
        return NULL;
    return new_real(mu + pair.cosine_part * sigma, either_is_numpys(call));
}

static PyObject *normalvariate(Call *call) {
    xt_reader from;
    double mu, sigma;
    if (!read_optional_at(call, 0, 0, &mu) || !read_optional_at(call, 1, 1, &sigma))
        return PASS;
    if (!start_reading(call, &from))
        return NULL;
    const double z = xt_stdlib_normal(&from);
    return stop_reading(call) ? new_real(mu + z * sigma, either_is_numpys(call)) : NULL;
}

static PyObject *lognormvariate(Call *call) {
    const double largest_exponent = 709; /* exp overflows from 709.78 */
    xt_reader from;
    double mu, sigma;
    if (!read_at(call, 0, &mu) || !read_at(call, 1, &sigma) ||
        !expect(call, UNUSUAL_COMBINATION, NO_PLACE,
                mu + XT_LARGEST_STDLIB_NORMAL * fabs(sigma) <= largest_exponent))
        return PASS;
    if (!start_reading(call, &from))
        return NULL;
    const double z = xt_stdlib_normal(&from);
    return stop_reading(call) ? PyFloat_FromDouble(exp(mu + z * sigma)) : NULL;
}

/* The rate has a default of 1 from CPython 3.12 on. Before that, a missing one reads as 0. */
#define DEFAULT_RATE (PY_VERSION_HEX >= 0x030C0000 ? 1.0 : 0.0)

static PyObject *expovariate(Call *call) {
    double rate, u;
    if (!read_optional_at(call, 0, DEFAULT_RATE, &rate) || !expect_argument(call, 0, rate != 0))
        return PASS;
    return draw_uniform(call, &u) ? new_real(-log(1.0 - u) / rate, is_numpys(call->arg[0])) : NULL;
}

/* The base of the power is 0 or lies between 2^-53 and 37. So from this shape on, the power lies
 * within 1e266 either way, and neither it nor a moderate multiple overflows or underflows. */
#define SMALLEST_POWER_SHAPE 0.06

static PyObject *paretovariate(Call *call) {
    double alpha, u;
    if (!read_between(call, 0, SMALLEST_POWER_SHAPE, INFINITY, &alpha))
        return PASS;
    if (!draw_uniform(call, &u))
        return NULL;
    return new_real(pow(1.0 - u, -1.0 / alpha), is_numpys(call->arg[0]));
}

static PyObject *weibullvariate(Call *call) {
    double alpha, beta, u;
    if (!read_at(call, 0, &alpha) || !read_between(call, 1, SMALLEST_POWER_SHAPE, INFINITY, &beta))
        return PASS;
    if (!draw_uniform(call, &u))
        return NULL;
    return new_real(alpha * pow(-log(1.0 - u), 1.0 / beta), either_is_numpys(call));
}

/* Up to here the sampler's r, which is about 1 + 0.5 / kappa, is clear of 1. At 1 it could divide
 * by 0. */
#define LARGEST_KAPPA 1e12

static PyObject *vonmisesvariate(Call *call) {
    xt_reader from;
    double mu, kappa, u;
    bool forwards;
    if (!read_between(call, 0, -DBL_MAX, DBL_MAX, &mu) ||
        !read_between(call, 1, -DBL_MAX, LARGEST_KAPPA, &kappa))
        return PASS;
    if (kappa <= 1e-6)
        return draw_uniform(call, &u) ? PyFloat_FromDouble(TWO_PI * u) : NULL;
    if (!start_reading(call, &from))
        return NULL;
    const double cosine = xt_stdlib_vonmises(&from, kappa, &forwards);
    if (!stop_reading(call))
        return NULL;
    double angle = mu + (forwards ? 1 : -1) * acos(cosine);
    angle = fabs(angle) < TWO_PI ? angle : fmod(angle, TWO_PI);
    angle += angle < 0 ? TWO_PI : 0.0; /* as Python's % */
    return new_real(angle, is_numpys(call->arg[0]));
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
    double alpha, beta;
    if (!read_shape_parameter(call, 0, &alpha) || !read_between(call, 1, DBL_MIN, DBL_MAX, &beta))
        return PASS;
    if (!start_reading(call, &from))
        return NULL;
    const double x = xt_stdlib_gamma(&from, alpha);
    if (!stop_reading(call))
        return NULL;
    return new_real(x * beta, makes_numpys_gamma(call, 0, alpha) || is_numpys(call->arg[1]));
}

static PyObject *betavariate(Call *call) {
    xt_reader from;
    double alpha, beta;
    if (!read_shape_parameter(call, 0, &alpha) || !read_shape_parameter(call, 1, &beta))
        return PASS;
    if (!start_reading(call, &from))
        return NULL;
    const double x = xt_stdlib_beta(&from, alpha, beta);
    if (!stop_reading(call))
        return NULL;
    return new_real(x, (makes_numpys_gamma(call, 0, alpha) || makes_numpys_gamma(call, 1, beta)) &&
                           x != 0);
}

#if PY_VERSION_HEX >= 0x030C0000
static PyObject *call_math(const char *function, double x) {
    return PyObject_CallMethod(xt_random_layout.math, function, "d", x);
}

/* Only a uniform of 0 leads here, which no argument foretells. So this one error is raised after
 * the draw, by the operation with which CPython would raise it. */
static PyObject *raise_for_zero(int fault) {
    if (fault == XT_ALREADY_RAISED)
        return NULL;
    if (fault == XT_DIVISION_BY_ZERO)
        return PyObject_CallMethod((PyObject *)&PyFloat_Type, "__truediv__", "dd", 1.0, 0.0);
    return call_math(fault == XT_LOG2_OF_ZERO ? "log2" : "log", 0);
}

/* By CPython's own lgamma, which is not the platform's. NaN means that an exception is set. */
static double cpython_log_factorial(double k) {
    PyObject *result = PyErr_Occurred() ? NULL : call_math("lgamma", k + 1);
    double value = result ? PyFloat_AsDouble(result) : NAN;
    Py_XDECREF(result);
    return value;
}

static PyObject *binomialvariate(Call *call) {
    xt_reader from;
    int64_t trials = 1;
    double p, u;
    if ((call->arg[0] && !read_int_at(call, 0, 0, INT64_C(1) << 40, &trials)) ||
        !read_optional_at(call, 1, 0.5, &p) || !expect_argument(call, 1, p > 0 && p < 1) ||
        !expect_argument(call, 1, !is_numpys(call->arg[1])) ||
        !expect_argument(call, 0, !is_numpys(call->arg[0])))
        return PASS;
    if (trials == 1)
        return draw_uniform(call, &u) ? PyLong_FromLong(u < p) : NULL;
    const double n = (double)trials, rarer = p > 0.5 ? 1.0 - p : p;
    if (!start_reading(call, &from))
        return NULL;
    const double count =
        xt_stdlib_binomial(&from, n, rarer, call->binding->variant, cpython_log_factorial);
    if (!stop_reading(call))
        return NULL;
    if (count < 0)
        return raise_for_zero((int)count);
    return PyLong_FromDouble(p > 0.5 ? n - count : count);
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
     .examples = "0.3, 1.1; 696, 1; -745, 1; 9 - sweep(1e-9, 1e3), sweep(1e-9, 50)",
     .builds_on = "normalvariate", .calls = {"random", "normalvariate"}},
    {&stdlib_family, "expovariate", expovariate,
     SIGNATURE({"lambd", .by_default = PY_VERSION_HEX >= 0x030C0000 ? XT_IS_REAL : XT_NO_DEFAULT,
                .number = 1}),
     .examples = "3.1; sweep(1e-30, 1e30)", .calls = {"random"}},
    {&stdlib_family, "paretovariate", paretovariate, SIGNATURE({"alpha", XT_REQUIRED}),
     .examples = "2.3; 0.06; sweep(0.07, 1e30)", .calls = {"random"}},
    {&stdlib_family, "weibullvariate", weibullvariate,
     SIGNATURE({"alpha", XT_REQUIRED}, {"beta", XT_REQUIRED}),
     .examples = "3.1, 2.3; 3.1, 0.06; sweep(1e-30, 1e30), sweep(0.07, 1e30)", .calls = {"random"}},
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
     .later_variants = XT_ALWAYS_RAISES, .calls = {"random", "binomialvariate"}},
#endif
    {0},
};
