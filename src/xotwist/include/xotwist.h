/* xotwist's engines for extension modules in C99 or C++11. The manual's page "C and Cython" has
 * the details. There is nothing to link.
 *
 *     if (xotwist_import() < 0) return NULL;
 *     xotwist_rng rng = xotwist_stream(1, "ber", 3, trial);
 *     double z = xotwist_standard_normal(&rng);
 *
 * Only xotwist_import, xotwist_borrow and xotwist_release need the GIL. Names that end in an
 * underscore are private. Built extensions have them compiled in, so they can only be added to. */
#ifndef XOTWIST_H
#define XOTWIST_H
#include <Python.h>

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It goes up when a release adds functions. */
#define XOTWIST_API_VERSION 1

/* An engine, for one thread at a time. A copy draws what the original would, unless that is a
 * borrowed MT19937, whose state the two then share. */
typedef struct {
    uint64_t s_[4];
    int32_t has_half_;
    uint32_t half_;
    void *twister_;    /* the state of a borrowed MT19937, which then stands in for the above */
    const char *error; /* NULL, or why the first failed draw failed. You may reset it. */
} xotwist_rng;

typedef struct {
    double real, imag;
} xotwist_complex;

/* The way into the installed xotwist */

typedef enum {
    XOTWIST_NEXT_U64_,
    XOTWIST_NEXT_U32_,
    XOTWIST_UNIFORM_,
    XOTWIST_BIT_,
    XOTWIST_BELOW_,
    XOTWIST_PHASE_,
    XOTWIST_GAUSSIAN_,
    XOTWIST_COMPLEX_GAUSSIAN_,
    XOTWIST_GAMMA_,
    XOTWIST_INTEGERS_,
    XOTWIST_GENERATOR_UNIFORM_,
    XOTWIST_STANDARD_NORMAL_,
    XOTWIST_NORMAL_,
    XOTWIST_LOGNORMAL_,
    XOTWIST_STANDARD_EXPONENTIAL_,
    XOTWIST_EXPONENTIAL_,
    XOTWIST_STANDARD_GAMMA_,
    XOTWIST_GENERATOR_GAMMA_,
    XOTWIST_BETA_,
    XOTWIST_CHISQUARE_,
    XOTWIST_STANDARD_T_,
    XOTWIST_BINOMIAL_,
    XOTWIST_POISSON_,
    XOTWIST_GEOMETRIC_
} xotwist_draw_;

typedef struct {
    int version;
    /* Each parameter is a double or an int64_t. */
    int (*fill)(xotwist_rng *rng, int draw, const void *parameters, void *out, size_t count);
    uint64_t (*twister_u64)(void *twister);
    uint32_t (*twister_u32)(void *twister);
    double (*twister_uniform)(void *twister);
    xotwist_rng *(*borrow)(PyObject *engine);
    int (*release)(PyObject *engine);
    /* For each draw, whether the inline code below gives the installed NumPy's values. */
    const unsigned char *inlines;
    /* NumPy's two ziggurats, by layer. */
    const uint64_t *normal_edges, *exponential_edges;
    const double *normal_widths, *exponential_widths;
} xotwist_table_;

#define XOTWIST_CAPSULE_ "xotwist.h"

/* The linker keeps one of these for all the files of an extension. */
#if defined(_WIN32) || defined(__CYGWIN__)
#define XOTWIST_SHARED_ __declspec(selectany)
#else
#define XOTWIST_SHARED_ __attribute__((weak, visibility("hidden")))
#endif
extern const xotwist_table_ *xotwist_imported_;
XOTWIST_SHARED_ const xotwist_table_ *xotwist_imported_ = NULL;

#if defined(__GNUC__) || defined(__clang__)
#define XOTWIST_UNLIKELY_(condition) __builtin_expect(!!(condition), 0)
#else
#define XOTWIST_UNLIKELY_(condition) (condition)
#endif

/* Returns NULL with an exception set, or without one if this xotwist has no table. */
static inline const xotwist_table_ *xotwist_table_of_(PyObject *package) {
    const xotwist_table_ *table = NULL;
    PyObject *function = PyObject_GetAttrString(package, "_c_table");
    PyObject *capsule = function ? PyObject_CallObject(function, NULL) : NULL;
    if (capsule)
        table = (const xotwist_table_ *)PyCapsule_GetPointer(capsule, XOTWIST_CAPSULE_);
    else if (!function && PyErr_ExceptionMatches(PyExc_AttributeError))
        PyErr_Clear();
    Py_XDECREF(capsule);
    Py_XDECREF(function);
    return table;
}

/* Call this once, in any file of the extension. Returns 0, or -1 with an exception set. */
static inline int xotwist_import(void) {
    PyObject *package = PyImport_ImportModule("xotwist");
    const xotwist_table_ *table = package ? xotwist_table_of_(package) : NULL;
    const int version = table ? table->version : 0;
    if (version < XOTWIST_API_VERSION && !PyErr_Occurred())
        PyErr_Format(PyExc_ImportError,
                     "this extension needs version %d of xotwist's C interface, but %R has %s: "
                     "upgrade xotwist",
                     XOTWIST_API_VERSION, package, table ? "an older one" : "none");
    Py_XDECREF(package);
    if (version < XOTWIST_API_VERSION)
        return -1;
    if (!xotwist_imported_) /* at a later call, other threads may be reading it */
        xotwist_imported_ = table;
    return 0;
}

static inline int xotwist_fill_(xotwist_rng *rng, xotwist_draw_ draw, const void *parameters,
                                void *out, size_t count) {
    if (!XOTWIST_UNLIKELY_(!xotwist_imported_))
        return xotwist_imported_->fill(rng, (int)draw, parameters, out, count);
    if (!rng->error)
        rng->error = "xotwist_import() must come before this draw";
    return -1;
}

static inline int xotwist_fill_with_(xotwist_rng *rng, xotwist_draw_ draw, double first,
                                     double second, void *out, size_t count) {
    const double parameters[2] = {first, second};
    return xotwist_fill_(rng, draw, parameters, out, count);
}

static inline double xotwist_real_(xotwist_rng *rng, xotwist_draw_ draw, double first,
                                   double second) {
    double value;
    memset(&value, 0xFF, sizeof value); /* a NaN, which -ffast-math would not let us name */
    xotwist_fill_with_(rng, draw, first, second, &value, 1);
    return value;
}

/* Engines */

static inline uint64_t xotwist_splitmix_(uint64_t seed, uint64_t outputs) {
    uint64_t z = seed + outputs * UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return z ^ (z >> 31);
}

/* As xotwist.Xoshiro256(seed). */
static inline xotwist_rng xotwist_seed(uint64_t seed) {
    const xotwist_rng rng = {{xotwist_splitmix_(seed, 1), xotwist_splitmix_(seed, 2),
                              xotwist_splitmix_(seed, 3), xotwist_splitmix_(seed, 4)},
                             0,
                             0,
                             NULL,
                             NULL};
    return rng;
}

/* As xotwist.stream, for a name in UTF-8. */
static inline xotwist_rng xotwist_stream(uint64_t base, const char *experiment, uint64_t condition,
                                         uint64_t trial) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (; *experiment; experiment++)
        hash = (hash ^ (unsigned char)*experiment) * UINT64_C(0x100000001B3);
    hash = xotwist_splitmix_(base ^ hash, 1);
    hash = xotwist_splitmix_(hash ^ condition, 1);
    return xotwist_seed(xotwist_splitmix_(hash ^ trial, 1));
}

/* Takes the lock of a Python Xoshiro256 or MT19937, and returns that very engine, or NULL with an
 * exception set. Keep your reference to `engine` until the same thread releases it. */
static inline xotwist_rng *xotwist_borrow(PyObject *engine) {
    return xotwist_imported_ || xotwist_import() == 0 ? xotwist_imported_->borrow(engine) : NULL;
}

/* Gives the lock back. Returns 0, or -1 with ValueError set if the engine has an `error`. */
static inline int xotwist_release(PyObject *engine) {
    return xotwist_imported_ || xotwist_import() == 0 ? xotwist_imported_->release(engine) : -1;
}

/* Words and uniforms, which cannot fail */

static inline uint64_t xotwist_rotate_(uint64_t word, int bits) {
    return (word << bits) | (word >> (64 - bits));
}

/* xoshiro256**, by David Blackman and Sebastiano Vigna: its next word, and its step. */
static inline uint64_t xotwist_peek_(const xotwist_rng *rng) {
    return xotwist_rotate_(rng->s_[1] * 5, 7) * 9;
}

static inline uint64_t xotwist_step_(xotwist_rng *rng) {
    const uint64_t word = xotwist_peek_(rng);
    const uint64_t s0 = rng->s_[0], s1 = rng->s_[1], s2 = rng->s_[2] ^ s0, s3 = rng->s_[3] ^ s1;
    rng->s_[0] = s0 ^ s3;
    rng->s_[1] = s1 ^ s2;
    rng->s_[2] = s2 ^ (s1 << 17);
    rng->s_[3] = xotwist_rotate_(s3, 45);
    return word;
}

static inline void xotwist_set_words_(xotwist_rng *rng, const xotwist_rng *from) {
    rng->s_[0] = from->s_[0];
    rng->s_[1] = from->s_[1];
    rng->s_[2] = from->s_[2];
    rng->s_[3] = from->s_[3];
}

/* For a Twister, s_ is all zeros and stays so. It is stepped all the same, since the compiler keeps
 * s_ in registers only if every path through a loop reads and writes it. */
static inline uint64_t xotwist_next_u64(xotwist_rng *rng) {
    xotwist_rng next = *rng;
    uint64_t word = xotwist_step_(&next);
    if (XOTWIST_UNLIKELY_(next.twister_))
        word = xotwist_imported_->twister_u64(next.twister_);
    xotwist_set_words_(rng, &next);
    return word;
}

static inline uint32_t xotwist_next_u32(xotwist_rng *rng) {
    uint64_t word;
    if (XOTWIST_UNLIKELY_(rng->twister_))
        return xotwist_imported_->twister_u32(rng->twister_);
    rng->has_half_ = !rng->has_half_;
    if (!rng->has_half_)
        return rng->half_;
    word = xotwist_step_(rng);
    rng->half_ = (uint32_t)(word >> 32);
    return (uint32_t)word;
}

/* In [0, 1). Nothing here rounds, so no compiler flag changes it. */
static inline double xotwist_uniform(xotwist_rng *rng) {
    xotwist_rng next = *rng;
    double value = (double)(int64_t)(xotwist_step_(&next) >> 11) * (1.0 / 9007199254740992.0);
    if (XOTWIST_UNLIKELY_(next.twister_))
        value = xotwist_imported_->twister_uniform(next.twister_);
    xotwist_set_words_(rng, &next);
    return value;
}

static inline int64_t xotwist_bit(xotwist_rng *rng) {
    return (int64_t)(xotwist_next_u64(rng) >> 63);
}

/* The usual case of NumPy's commonest draws is one word and a multiplication, which take less time
 * than a call. In any other case the word stays in the stream, and xotwist makes the draw. */

/* Hides where a number came from, so that the compiler can neither fuse nor regroup across it. */
static inline double xotwist_opaque_(double x) {
#if defined(__GNUC__) && defined(__aarch64__)
    __asm__("" : "+w"(x));
    return x;
#elif defined(__GNUC__) && defined(__x86_64__)
    __asm__("" : "+x"(x));
    return x;
#else
    volatile double kept = x;
    return kept;
#endif
}

static inline double xotwist_plus_(double a, double b) {
    return xotwist_opaque_(xotwist_opaque_(a) + xotwist_opaque_(b));
}

static inline double xotwist_times_(double a, double b) {
    return xotwist_opaque_(xotwist_opaque_(a) * xotwist_opaque_(b));
}

/* The scale must be finite and not negative. Its bits tell, whatever -ffast-math assumes. */
static inline int xotwist_inlines_(const xotwist_rng *rng, xotwist_draw_ draw, double scale) {
    uint64_t bits;
    memcpy(&bits, &scale, sizeof bits);
    return xotwist_imported_ && xotwist_imported_->inlines[draw] && !rng->twister_ &&
           bits < UINT64_C(0x7FF0000000000000);
}

/* The ziggurat's quick test: draws a standard value if the next word falls in the part of its layer
 * that lies wholly under the curve. Otherwise it draws nothing and returns 0. */
static inline int xotwist_inside_(xotwist_rng *rng, int is_normal, double *value) {
    const xotwist_table_ *table = xotwist_imported_;
    const uint64_t word = xotwist_peek_(rng), layer = is_normal ? word & 511 : (word >> 3) & 255,
                   position = is_normal ? (word << 3) >> 12 : word >> 11;
    if (position >= (is_normal ? table->normal_edges : table->exponential_edges)[layer])
        return 0;
    xotwist_step_(rng);
    *value = xotwist_times_((double)(int64_t)position,
                            (is_normal ? table->normal_widths : table->exponential_widths)[layer]);
    return 1;
}

/* The copy lets the caller's engine stay in registers. */
static inline double xotwist_unusual_(xotwist_rng *rng, xotwist_draw_ draw, double first,
                                      double second) {
    xotwist_rng copy = *rng;
    const double value = xotwist_real_(&copy, draw, first, second);
    xotwist_set_words_(rng, &copy);
    rng->error = copy.error;
    return value;
}

/* The other draws. One that fails draws nothing and sets the engine's `error`. It then returns NaN,
 * or -1 for an integer. A fill returns 0, or fails likewise, writes nothing and returns -1. */

/* The engine's own methods */

static inline int xotwist_fill_next_u64(xotwist_rng *rng, uint64_t *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_NEXT_U64_, NULL, out, count);
}

static inline int xotwist_fill_next_u32(xotwist_rng *rng, uint32_t *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_NEXT_U32_, NULL, out, count);
}

static inline int xotwist_fill_uniform(xotwist_rng *rng, double *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_UNIFORM_, NULL, out, count);
}

static inline int xotwist_fill_bit(xotwist_rng *rng, int64_t *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_BIT_, NULL, out, count);
}

static inline int xotwist_fill_below(xotwist_rng *rng, int64_t n, int64_t *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_BELOW_, &n, out, count);
}
static inline int64_t xotwist_below(xotwist_rng *rng, int64_t n) {
    int64_t value = -1;
    xotwist_fill_below(rng, n, &value, 1);
    return value;
}

static inline int xotwist_fill_phase(xotwist_rng *rng, double *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_PHASE_, NULL, out, count);
}
static inline double xotwist_phase(xotwist_rng *rng) {
    return xotwist_real_(rng, XOTWIST_PHASE_, 0, 0);
}

static inline int xotwist_fill_gaussian(xotwist_rng *rng, double *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_GAUSSIAN_, NULL, out, count);
}
static inline double xotwist_gaussian(xotwist_rng *rng) {
    return xotwist_real_(rng, XOTWIST_GAUSSIAN_, 0, 0);
}

/* Each value takes two doubles: its real part, and then its imaginary part. */
static inline int xotwist_fill_complex_gaussian(xotwist_rng *rng, double variance, double *out,
                                                size_t count) {
    return xotwist_fill_(rng, XOTWIST_COMPLEX_GAUSSIAN_, &variance, out, count);
}
static inline xotwist_complex xotwist_complex_gaussian(xotwist_rng *rng, double variance) {
    xotwist_complex value;
    memset(&value, 0xFF, sizeof value);
    xotwist_fill_(rng, XOTWIST_COMPLEX_GAUSSIAN_, &variance, &value, 1);
    return value;
}

static inline int xotwist_fill_gamma(xotwist_rng *rng, double shape, double scale, double *out,
                                     size_t count) {
    return xotwist_fill_with_(rng, XOTWIST_GAMMA_, shape, scale, out, count);
}
static inline double xotwist_gamma(xotwist_rng *rng, double shape, double scale) {
    return xotwist_real_(rng, XOTWIST_GAMMA_, shape, scale);
}

/* The methods of the engine's generator(), which are NumPy's */

/* From low to high - 1. */
static inline int xotwist_fill_integers(xotwist_rng *rng, int64_t low, int64_t high, int64_t *out,
                                        size_t count) {
    const int64_t bounds[2] = {low, high};
    return xotwist_fill_(rng, XOTWIST_INTEGERS_, bounds, out, count);
}
static inline int64_t xotwist_integers(xotwist_rng *rng, int64_t low, int64_t high) {
    /* Lemire's method on half a word. It can reject only a remainder below the span. */
    const uint64_t span = (uint64_t)high - (uint64_t)low;
    const uint64_t product = span * (rng->has_half_ ? rng->half_ : (uint32_t)xotwist_peek_(rng));
    int64_t value = -1;
    if (xotwist_inlines_(rng, XOTWIST_INTEGERS_, 1) && low < high && span > 1 &&
        (uint32_t)product >= span) {
        xotwist_next_u32(rng);
        return low + (int64_t)(product >> 32);
    }
    xotwist_fill_integers(rng, low, high, &value, 1);
    return value;
}

static inline int xotwist_fill_generator_uniform(xotwist_rng *rng, double low, double high,
                                                 double *out, size_t count) {
    return xotwist_fill_with_(rng, XOTWIST_GENERATOR_UNIFORM_, low, high, out, count);
}
static inline double xotwist_generator_uniform(xotwist_rng *rng, double low, double high) {
    const double width = xotwist_opaque_(xotwist_opaque_(high) - xotwist_opaque_(low));
    if (XOTWIST_UNLIKELY_(!xotwist_inlines_(rng, XOTWIST_GENERATOR_UNIFORM_, width)))
        return xotwist_unusual_(rng, XOTWIST_GENERATOR_UNIFORM_, low, high);
    return xotwist_plus_(low, xotwist_times_(width, xotwist_uniform(rng)));
}

static inline int xotwist_fill_standard_normal(xotwist_rng *rng, double *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_STANDARD_NORMAL_, NULL, out, count);
}
static inline double xotwist_standard_normal(xotwist_rng *rng) {
    double x;
    if (XOTWIST_UNLIKELY_(!xotwist_inlines_(rng, XOTWIST_STANDARD_NORMAL_, 1) ||
                          !xotwist_inside_(rng, 1, &x)))
        return xotwist_unusual_(rng, XOTWIST_STANDARD_NORMAL_, 0, 0);
    return x;
}

static inline int xotwist_fill_normal(xotwist_rng *rng, double loc, double scale, double *out,
                                      size_t count) {
    return xotwist_fill_with_(rng, XOTWIST_NORMAL_, loc, scale, out, count);
}
static inline double xotwist_normal(xotwist_rng *rng, double loc, double scale) {
    double x;
    if (XOTWIST_UNLIKELY_(!xotwist_inlines_(rng, XOTWIST_NORMAL_, scale) ||
                          !xotwist_inside_(rng, 1, &x)))
        return xotwist_unusual_(rng, XOTWIST_NORMAL_, loc, scale);
    return xotwist_plus_(loc, xotwist_times_(scale, x));
}

static inline int xotwist_fill_lognormal(xotwist_rng *rng, double mean, double sigma, double *out,
                                         size_t count) {
    return xotwist_fill_with_(rng, XOTWIST_LOGNORMAL_, mean, sigma, out, count);
}
static inline double xotwist_lognormal(xotwist_rng *rng, double mean, double sigma) {
    return xotwist_real_(rng, XOTWIST_LOGNORMAL_, mean, sigma);
}

static inline int xotwist_fill_standard_exponential(xotwist_rng *rng, double *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_STANDARD_EXPONENTIAL_, NULL, out, count);
}
static inline double xotwist_standard_exponential(xotwist_rng *rng) {
    double x;
    if (XOTWIST_UNLIKELY_(!xotwist_inlines_(rng, XOTWIST_STANDARD_EXPONENTIAL_, 1) ||
                          !xotwist_inside_(rng, 0, &x)))
        return xotwist_unusual_(rng, XOTWIST_STANDARD_EXPONENTIAL_, 0, 0);
    return x;
}

static inline int xotwist_fill_exponential(xotwist_rng *rng, double scale, double *out,
                                           size_t count) {
    return xotwist_fill_(rng, XOTWIST_EXPONENTIAL_, &scale, out, count);
}
static inline double xotwist_exponential(xotwist_rng *rng, double scale) {
    double x;
    if (XOTWIST_UNLIKELY_(!xotwist_inlines_(rng, XOTWIST_EXPONENTIAL_, scale) ||
                          !xotwist_inside_(rng, 0, &x)))
        return xotwist_unusual_(rng, XOTWIST_EXPONENTIAL_, scale, 0);
    return xotwist_times_(scale, x);
}

static inline int xotwist_fill_standard_gamma(xotwist_rng *rng, double shape, double *out,
                                              size_t count) {
    return xotwist_fill_(rng, XOTWIST_STANDARD_GAMMA_, &shape, out, count);
}
static inline double xotwist_standard_gamma(xotwist_rng *rng, double shape) {
    return xotwist_real_(rng, XOTWIST_STANDARD_GAMMA_, shape, 0);
}

static inline int xotwist_fill_generator_gamma(xotwist_rng *rng, double shape, double scale,
                                               double *out, size_t count) {
    return xotwist_fill_with_(rng, XOTWIST_GENERATOR_GAMMA_, shape, scale, out, count);
}
static inline double xotwist_generator_gamma(xotwist_rng *rng, double shape, double scale) {
    return xotwist_real_(rng, XOTWIST_GENERATOR_GAMMA_, shape, scale);
}

static inline int xotwist_fill_beta(xotwist_rng *rng, double a, double b, double *out,
                                    size_t count) {
    return xotwist_fill_with_(rng, XOTWIST_BETA_, a, b, out, count);
}
static inline double xotwist_beta(xotwist_rng *rng, double a, double b) {
    return xotwist_real_(rng, XOTWIST_BETA_, a, b);
}

static inline int xotwist_fill_chisquare(xotwist_rng *rng, double df, double *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_CHISQUARE_, &df, out, count);
}
static inline double xotwist_chisquare(xotwist_rng *rng, double df) {
    return xotwist_real_(rng, XOTWIST_CHISQUARE_, df, 0);
}

static inline int xotwist_fill_standard_t(xotwist_rng *rng, double df, double *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_STANDARD_T_, &df, out, count);
}
static inline double xotwist_standard_t(xotwist_rng *rng, double df) {
    return xotwist_real_(rng, XOTWIST_STANDARD_T_, df, 0);
}

static inline int xotwist_fill_binomial(xotwist_rng *rng, int64_t n, double p, int64_t *out,
                                        size_t count) {
    const struct {
        int64_t n;
        double p;
    } parameters = {n, p};
    return xotwist_fill_(rng, XOTWIST_BINOMIAL_, &parameters, out, count);
}
static inline int64_t xotwist_binomial(xotwist_rng *rng, int64_t n, double p) {
    int64_t value = -1;
    xotwist_fill_binomial(rng, n, p, &value, 1);
    return value;
}

static inline int xotwist_fill_poisson(xotwist_rng *rng, double lam, int64_t *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_POISSON_, &lam, out, count);
}
static inline int64_t xotwist_poisson(xotwist_rng *rng, double lam) {
    int64_t value = -1;
    xotwist_fill_poisson(rng, lam, &value, 1);
    return value;
}

static inline int xotwist_fill_geometric(xotwist_rng *rng, double p, int64_t *out, size_t count) {
    return xotwist_fill_(rng, XOTWIST_GEOMETRIC_, &p, out, count);
}
static inline int64_t xotwist_geometric(xotwist_rng *rng, double p) {
    int64_t value = -1;
    xotwist_fill_geometric(rng, p, &value, 1);
    return value;
}

#ifdef __cplusplus
}
#endif
#endif
