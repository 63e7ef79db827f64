# Cython's declarations of include/xotwist.h, which describes them.
# A module calls xotwist_import() once, and is compiled with xotwist.get_include() on its path.

from libc.stdint cimport int64_t, uint32_t, uint64_t


cdef extern from "xotwist.h":
    enum: XOTWIST_API_VERSION

    ctypedef struct xotwist_rng:
        const char *error

    ctypedef struct xotwist_complex:
        double real
        double imag

    int xotwist_import() except -1
    xotwist_rng *xotwist_borrow(object engine) except NULL
    int xotwist_release(object engine) except -1


cdef extern from "xotwist.h" nogil:
    xotwist_rng xotwist_seed(uint64_t seed)
    xotwist_rng xotwist_stream(
        uint64_t base, const char *experiment, uint64_t condition, uint64_t trial
    )

    # The engine's own methods
    uint64_t xotwist_next_u64(xotwist_rng *rng)
    int xotwist_fill_next_u64(xotwist_rng *rng, uint64_t *out, size_t count)
    uint32_t xotwist_next_u32(xotwist_rng *rng)
    int xotwist_fill_next_u32(xotwist_rng *rng, uint32_t *out, size_t count)
    double xotwist_uniform(xotwist_rng *rng)
    int xotwist_fill_uniform(xotwist_rng *rng, double *out, size_t count)
    int64_t xotwist_bit(xotwist_rng *rng)
    int xotwist_fill_bit(xotwist_rng *rng, int64_t *out, size_t count)
    int64_t xotwist_below(xotwist_rng *rng, int64_t n)
    int xotwist_fill_below(xotwist_rng *rng, int64_t n, int64_t *out, size_t count)
    double xotwist_phase(xotwist_rng *rng)
    int xotwist_fill_phase(xotwist_rng *rng, double *out, size_t count)
    double xotwist_gaussian(xotwist_rng *rng)
    int xotwist_fill_gaussian(xotwist_rng *rng, double *out, size_t count)
    xotwist_complex xotwist_complex_gaussian(xotwist_rng *rng, double variance)
    int xotwist_fill_complex_gaussian(xotwist_rng *rng, double variance, double *out, size_t count)
    double xotwist_gamma(xotwist_rng *rng, double shape, double scale)
    int xotwist_fill_gamma(xotwist_rng *rng, double shape, double scale, double *out, size_t count)

    # The methods of the engine's generator(), which are NumPy's
    int64_t xotwist_integers(xotwist_rng *rng, int64_t low, int64_t high)
    int xotwist_fill_integers(
        xotwist_rng *rng, int64_t low, int64_t high, int64_t *out, size_t count
    )
    double xotwist_generator_uniform(xotwist_rng *rng, double low, double high)
    int xotwist_fill_generator_uniform(
        xotwist_rng *rng, double low, double high, double *out, size_t count
    )
    double xotwist_standard_normal(xotwist_rng *rng)
    int xotwist_fill_standard_normal(xotwist_rng *rng, double *out, size_t count)
    double xotwist_normal(xotwist_rng *rng, double loc, double scale)
    int xotwist_fill_normal(xotwist_rng *rng, double loc, double scale, double *out, size_t count)
    double xotwist_lognormal(xotwist_rng *rng, double mean, double sigma)
    int xotwist_fill_lognormal(
        xotwist_rng *rng, double mean, double sigma, double *out, size_t count
    )
    double xotwist_standard_exponential(xotwist_rng *rng)
    int xotwist_fill_standard_exponential(xotwist_rng *rng, double *out, size_t count)
    double xotwist_exponential(xotwist_rng *rng, double scale)
    int xotwist_fill_exponential(xotwist_rng *rng, double scale, double *out, size_t count)
    double xotwist_standard_gamma(xotwist_rng *rng, double shape)
    int xotwist_fill_standard_gamma(xotwist_rng *rng, double shape, double *out, size_t count)
    double xotwist_generator_gamma(xotwist_rng *rng, double shape, double scale)
    int xotwist_fill_generator_gamma(
        xotwist_rng *rng, double shape, double scale, double *out, size_t count
    )
    double xotwist_beta(xotwist_rng *rng, double a, double b)
    int xotwist_fill_beta(xotwist_rng *rng, double a, double b, double *out, size_t count)
    double xotwist_chisquare(xotwist_rng *rng, double df)
    int xotwist_fill_chisquare(xotwist_rng *rng, double df, double *out, size_t count)
    double xotwist_standard_t(xotwist_rng *rng, double df)
    int xotwist_fill_standard_t(xotwist_rng *rng, double df, double *out, size_t count)
    int64_t xotwist_binomial(xotwist_rng *rng, int64_t n, double p)
    int xotwist_fill_binomial(xotwist_rng *rng, int64_t n, double p, int64_t *out, size_t count)
    int64_t xotwist_poisson(xotwist_rng *rng, double lam)
    int xotwist_fill_poisson(xotwist_rng *rng, double lam, int64_t *out, size_t count)
    int64_t xotwist_geometric(xotwist_rng *rng, double p)
    int xotwist_fill_geometric(xotwist_rng *rng, double p, int64_t *out, size_t count)
