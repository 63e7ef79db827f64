/* A draw that our samplers decline cannot be passed on to Python, as numba's is. The caller's main
 * thread may hold the GIL while it waits for this one. So such a draw is reported. */
#include "c_draws.h"
#include "bare/api.h"
#include "fill/our_draws.h"
#include "python/call/numpy_api.h"

typedef struct {
    const xt_distribution *ours;
    const char *numpys; /* or else the name of a method of Generator */
    const char *bad_parameter, *withdrawn;
} c_draw;

#define OURS(name, rule) {.ours = &xt_our_##name, .bad_parameter = #name ": " rule}
#define NUMPYS(name, rule) \
    {.numpys = #name, \
     .bad_parameter = #name ": " rule, \
     .withdrawn = #name ": xotwist cannot match this NumPy's values; see `xotwist info`"}

static const c_draw DRAWS[] = {
    [XOTWIST_NEXT_U64_] = OURS(next_u64, ""),
    [XOTWIST_NEXT_U32_] = OURS(next_u32, ""),
    [XOTWIST_UNIFORM_] = OURS(uniform, ""),
    [XOTWIST_BIT_] = OURS(bit, ""),
    [XOTWIST_BELOW_] = OURS(below, "n must be from 1 to 2**32"),
    [XOTWIST_PHASE_] = OURS(phase, ""),
    [XOTWIST_GAUSSIAN_] = OURS(gaussian, ""),
    [XOTWIST_COMPLEX_GAUSSIAN_] = OURS(complex_gaussian, "variance must be finite and at least 0"),
    [XOTWIST_GAMMA_] = OURS(gamma, "shape must be above 0, scale at least 0, and both finite"),
    [XOTWIST_INTEGERS_] = NUMPYS(integers, "low must be below high"),
    [XOTWIST_GENERATOR_UNIFORM_] = NUMPYS(uniform, "high - low must be finite and not negative"),
    [XOTWIST_STANDARD_NORMAL_] = NUMPYS(standard_normal, ""),
    [XOTWIST_NORMAL_] = NUMPYS(normal, "scale must be finite and not negative"),
    [XOTWIST_LOGNORMAL_] = NUMPYS(lognormal, "sigma must not be negative, and both must be finite"),
    [XOTWIST_STANDARD_EXPONENTIAL_] = NUMPYS(standard_exponential, ""),
    [XOTWIST_EXPONENTIAL_] = NUMPYS(exponential, "scale must be finite and not negative"),
    [XOTWIST_STANDARD_GAMMA_] = NUMPYS(standard_gamma, "shape must be finite and not negative"),
    [XOTWIST_GENERATOR_GAMMA_] = NUMPYS(gamma, "shape and scale must be finite and not negative"),
    [XOTWIST_BETA_] = NUMPYS(beta, "a and b must be finite and at least 1e-100"),
    [XOTWIST_CHISQUARE_] = NUMPYS(chisquare, "df must be finite and at least DBL_MIN"),
    [XOTWIST_STANDARD_T_] = NUMPYS(standard_t, "df must be finite and at least DBL_MIN"),
    [XOTWIST_BINOMIAL_] = NUMPYS(binomial, "n must be at least 0, and p from 0 to 1"),
    [XOTWIST_POISSON_] = NUMPYS(poisson, "lam must be from 0 to 9.2e18"),
    [XOTWIST_GEOMETRIC_] = NUMPYS(geometric, "p must be from DBL_MIN to 1"),
};

static const xt_bare_method *methods[XT_COUNT(DRAWS)];
unsigned char c_inlines[XT_COUNT(DRAWS)];

PyObject *numpys_c_draws(PyObject *module, PyObject *unused) {
    PyObject *names = PyList_New(0);
    for (size_t i = 0; names && i < XT_COUNT(DRAWS); i++) {
        if (!DRAWS[i].numpys)
            continue;
        PyObject *name = PyUnicode_FromString(DRAWS[i].numpys);
        if (!name || PyList_Append(names, name) < 0)
            Py_CLEAR(names);
        Py_XDECREF(name);
    }
    return names;
}

/* Another extension's threads may be drawing, so this writes only what is new. */
void prepare_c_draws(void) {
    for (size_t i = 0; i < XT_COUNT(DRAWS); i++) {
        if (!DRAWS[i].numpys)
            continue;
        if (!methods[i])
            methods[i] = xt_bare_method_named(DRAWS[i].numpys);
        /* The header's inline code never fuses a multiplication with an addition. */
        const bool fuses =
            xt_numpy.fuses && (i == XOTWIST_NORMAL_ || i == XOTWIST_GENERATOR_UNIFORM_);
        if (!c_inlines[i] && xt_is_bare_method_enabled(methods[i]) && !fuses)
            c_inlines[i] = true;
    }
}

XT_INLINE xt_xoshiro *xoshiro_in(xotwist_rng *rng) {
    _Static_assert(offsetof(xotwist_rng, has_half_) == offsetof(xt_xoshiro, half) &&
                       offsetof(xotwist_rng, twister_) == sizeof(xt_xoshiro),
                   "built extensions rely on this layout");
    return (xt_xoshiro *)rng;
}

XT_INLINE xt_engine view_of(xotwist_rng *rng) {
    return rng->twister_ ? xt_mt_view(rng->twister_) : xt_xoshiro_view(xoshiro_in(rng));
}

static XT_NOINLINE bool fill_ours(xotwist_rng *rng, int draw, const xt_number *given, void *out,
                                  size_t count) {
    if (count == 1 && draw == XOTWIST_BELOW_)
        return xt_one_below(view_of(rng), given->whole, out) == 0;
    if (count == 1 && draw == XOTWIST_PHASE_)
        *(double *)out = xt_one_phase(view_of(rng));
    else if (count == 1 && draw == XOTWIST_GAUSSIAN_ && !rng->twister_)
        *(double *)out = xt_one_gaussian(xoshiro_in(rng));
    else
        return xt_fill_ours(DRAWS[draw].ours, view_of(rng), given, out, count) == 0;
    return true;
}

XT_INLINE bool fill_numpys(xotwist_rng *rng, int draw, const xt_number *given, void *out,
                           size_t count) {
    xt_number bounds[2];
    int form = 0;
    if (draw == XOTWIST_INTEGERS_) {
        if (given[0].whole >= given[1].whole)
            return false;
        bounds[0] = given[0];
        bounds[1].whole = given[1].whole - 1;
        given = bounds;
        form = sizeof(int64_t);
    }
    return rng->twister_
               ? xt_bare_draw_on_twister(methods[draw], rng->twister_, form, given, out, count)
               : xt_bare_draw(methods[draw], xoshiro_in(rng), form, given, out, count);
}

typedef int64_t poisson_sampler(bitgen_t *bits, double rate);
typedef int64_t binomial_sampler(bitgen_t *bits, double p, int64_t n, void *cache);

/* Our samplers leave huge counts and -0.0 to NumPy, which exports these two of its own. */
static bool count_by_numpy(xotwist_rng *rng, int draw, const xt_number *given, int64_t *out,
                           size_t count) {
    const double largest_rate = 0x1p63 - 10 * sqrt(0x1p63);
    bitgen_t bits = callbacks_of(view_of(rng));
    if (draw == XOTWIST_POISSON_ && given[0].real >= 0 && given[0].real <= largest_rate) {
        for (size_t i = 0; i < count; i++)
            out[i] = ((poisson_sampler *)xt_numpy.random_poisson)(&bits, given[0].real);
        return true;
    }
    if (draw == XOTWIST_BINOMIAL_ && given[0].whole >= 0 && given[1].real >= 0 &&
        given[1].real <= 1) {
        double cache[64] = {0}; /* an empty binomial_t, with room to grow */
        for (size_t i = 0; i < count; i++)
            out[i] = ((binomial_sampler *)xt_numpy.random_binomial)(&bits, given[1].real,
                                                                    given[0].whole, cache);
        return true;
    }
    return false;
}

static int report(xotwist_rng *rng, const char *error) {
    if (!rng->error)
        rng->error = error;
    return -1;
}

XT_COLD int after_decline(xotwist_rng *rng, int draw, const xt_number *given, void *out,
                          size_t count) {
    if (!xt_is_bare_method_enabled(methods[draw]))
        return report(rng, DRAWS[draw].withdrawn);
    return count_by_numpy(rng, draw, given, out, count) ? 0
                                                        : report(rng, DRAWS[draw].bad_parameter);
}

int fill_for_c(xotwist_rng *rng, int draw, const void *parameters, void *out, size_t count) {
    /* From a state of zeros, a sampler may reject for ever. */
    if (XT_UNLIKELY(!rng->s_[0]) && !(rng->s_[1] || rng->s_[2] || rng->s_[3] || rng->twister_))
        return report(rng, "the xotwist_rng was never seeded");
    if (XT_UNLIKELY(count > PTRDIFF_MAX))
        return report(rng, "the count of a fill must not be negative");
    if (DRAWS[draw].ours)
        return fill_ours(rng, draw, parameters, out, count)
                   ? 0
                   : report(rng, DRAWS[draw].bad_parameter);
    return fill_numpys(rng, draw, parameters, out, count)
               ? 0
               : after_decline(rng, draw, parameters, out, count);
}
