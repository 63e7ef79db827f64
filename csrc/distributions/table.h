/* Every distribution, by the class that has it as a method. */
#ifndef XT_TABLE_H
#define XT_TABLE_H
#include "distribution.h"

// clang-format off
#define XT_OUR_DISTRIBUTIONS(ROW) \
    ROW(next_u32) ROW(next_u64) ROW(uniform) ROW(gaussian) ROW(complex_gaussian) ROW(phase) \
    ROW(gamma) ROW(below) ROW(bit)

/* Both of NumPy's classes have these, as xt_generator_NAME and xt_random_state_NAME. */
#define XT_NUMPY_DISTRIBUTIONS(ROW) \
    ROW(beta) ROW(binomial) ROW(chisquare) ROW(exponential) ROW(f) ROW(gamma) ROW(geometric) \
    ROW(gumbel) ROW(hypergeometric) ROW(laplace) ROW(logistic) ROW(lognormal) ROW(logseries) \
    ROW(negative_binomial) ROW(noncentral_chisquare) ROW(noncentral_f) ROW(normal) ROW(pareto) \
    ROW(poisson) ROW(power) ROW(random) ROW(rayleigh) ROW(standard_cauchy) \
    ROW(standard_exponential) ROW(standard_gamma) ROW(standard_normal) ROW(standard_t) \
    ROW(triangular) ROW(uniform) ROW(vonmises) ROW(wald) ROW(weibull) ROW(zipf)
// clang-format on

#define XT_DECLARE_OURS(name) extern const xt_distribution xt_our_##name;
#define XT_DECLARE_NUMPYS(name) \
    extern const xt_distribution xt_generator_##name, xt_random_state_##name;
XT_OUR_DISTRIBUTIONS(XT_DECLARE_OURS)
XT_NUMPY_DISTRIBUTIONS(XT_DECLARE_NUMPYS)

/* These serve hand-written methods. Bytes come from the engine's own words, or from next_u32. */
extern const xt_distribution xt_our_bytes, xt_u32_bytes;

#endif
