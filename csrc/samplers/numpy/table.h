/* NumPy's distributions, by the class that has it as a method. */
#ifndef XT_NUMPY_TABLE_H
#define XT_NUMPY_TABLE_H
#include "sampling/distribution.h"

/* Each ends with NULL. */
extern const xt_distribution *const xt_generator_distributions[];
extern const xt_distribution *const xt_random_state_distributions[];

/* These rows serve both classes, since a draw takes its dialect from the call. */
extern const xt_distribution xt_numpy_chisquare, xt_numpy_f, xt_numpy_gumbel, xt_numpy_laplace,
    xt_numpy_logistic, xt_numpy_lognormal, xt_numpy_pareto, xt_numpy_power,
    xt_numpy_standard_cauchy, xt_numpy_standard_t, xt_numpy_triangular, xt_numpy_weibull;

extern const xt_distribution xt_generator_beta, xt_generator_binomial, xt_generator_exponential,
    xt_generator_gamma, xt_generator_geometric, xt_generator_hypergeometric, xt_generator_logseries,
    xt_generator_negative_binomial, xt_generator_noncentral_chisquare, xt_generator_noncentral_f,
    xt_generator_normal, xt_generator_poisson, xt_generator_random, xt_generator_rayleigh,
    xt_generator_standard_exponential, xt_generator_standard_gamma, xt_generator_standard_normal,
    xt_generator_uniform, xt_generator_vonmises, xt_generator_wald, xt_generator_zipf;

extern const xt_distribution xt_random_state_beta, xt_random_state_binomial,
    xt_random_state_exponential, xt_random_state_gamma, xt_random_state_geometric,
    xt_random_state_hypergeometric, xt_random_state_logseries, xt_random_state_negative_binomial,
    xt_random_state_noncentral_chisquare, xt_random_state_noncentral_f, xt_random_state_normal,
    xt_random_state_poisson, xt_random_state_random, xt_random_state_rayleigh,
    xt_random_state_standard_exponential, xt_random_state_standard_gamma,
    xt_random_state_standard_normal, xt_random_state_uniform, xt_random_state_vonmises,
    xt_random_state_wald, xt_random_state_zipf;

/* Outside this range zipf may reject for ever, or nearly. */
#define XT_ZIPF_SURELY_ENDS XT_REALS(1.001, 1000)

#endif
