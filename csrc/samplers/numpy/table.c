#include "table.h"

// clang-format off
const xt_distribution *const xt_generator_distributions[] = {
    &xt_generator_beta, &xt_generator_binomial, &xt_numpy_chisquare, &xt_generator_exponential,
    &xt_numpy_f, &xt_generator_gamma, &xt_generator_geometric, &xt_numpy_gumbel,
    &xt_generator_hypergeometric, &xt_numpy_laplace, &xt_numpy_logistic, &xt_numpy_lognormal,
    &xt_generator_logseries, &xt_generator_negative_binomial, &xt_generator_noncentral_chisquare,
    &xt_generator_noncentral_f, &xt_generator_normal, &xt_numpy_pareto, &xt_generator_poisson,
    &xt_numpy_power, &xt_generator_random, &xt_generator_rayleigh, &xt_numpy_standard_cauchy,
    &xt_generator_standard_exponential, &xt_generator_standard_gamma, &xt_generator_standard_normal,
    &xt_numpy_standard_t, &xt_numpy_triangular, &xt_generator_uniform, &xt_generator_vonmises,
    &xt_generator_wald, &xt_numpy_weibull, &xt_generator_zipf, NULL};

const xt_distribution *const xt_random_state_distributions[] = {
    &xt_random_state_beta, &xt_random_state_binomial, &xt_numpy_chisquare,
    &xt_random_state_exponential, &xt_numpy_f, &xt_random_state_gamma, &xt_random_state_geometric,
    &xt_numpy_gumbel, &xt_random_state_hypergeometric, &xt_numpy_laplace, &xt_numpy_logistic,
    &xt_numpy_lognormal, &xt_random_state_logseries, &xt_random_state_negative_binomial,
    &xt_random_state_noncentral_chisquare, &xt_random_state_noncentral_f, &xt_random_state_normal,
    &xt_numpy_pareto, &xt_random_state_poisson, &xt_numpy_power, &xt_random_state_random,
    &xt_random_state_rayleigh, &xt_numpy_standard_cauchy, &xt_random_state_standard_exponential,
    &xt_random_state_standard_gamma, &xt_random_state_standard_normal, &xt_numpy_standard_t,
    &xt_numpy_triangular, &xt_random_state_uniform, &xt_random_state_vonmises,
    &xt_random_state_wald, &xt_numpy_weibull, &xt_random_state_zipf, NULL};
// clang-format on
