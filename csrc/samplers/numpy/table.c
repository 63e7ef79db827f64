#include "table.h"

// clang-format off
const xt_distribution *const xt_generator_distributions[] = {
    &xt_generator_beta, &xt_generator_binomial, &xt_generator_chisquare, &xt_generator_exponential,
    &xt_generator_f, &xt_generator_gamma, &xt_generator_geometric, &xt_generator_gumbel,
    &xt_generator_hypergeometric, &xt_generator_laplace, &xt_generator_logistic,
    &xt_generator_lognormal, &xt_generator_logseries, &xt_generator_negative_binomial,
    &xt_generator_noncentral_chisquare, &xt_generator_noncentral_f, &xt_generator_normal,
    &xt_generator_pareto, &xt_generator_poisson, &xt_generator_power, &xt_generator_random,
    &xt_generator_rayleigh, &xt_generator_standard_cauchy, &xt_generator_standard_exponential,
    &xt_generator_standard_gamma, &xt_generator_standard_normal, &xt_generator_standard_t,
    &xt_generator_triangular, &xt_generator_uniform, &xt_generator_vonmises, &xt_generator_wald,
    &xt_generator_weibull, &xt_generator_zipf, NULL};

const xt_distribution *const xt_random_state_distributions[] = {
    &xt_random_state_beta, &xt_random_state_binomial, &xt_random_state_chisquare,
    &xt_random_state_exponential, &xt_random_state_f, &xt_random_state_gamma,
    &xt_random_state_geometric, &xt_random_state_gumbel, &xt_random_state_hypergeometric,
    &xt_random_state_laplace, &xt_random_state_logistic, &xt_random_state_lognormal,
    &xt_random_state_logseries, &xt_random_state_negative_binomial,
    &xt_random_state_noncentral_chisquare, &xt_random_state_noncentral_f, &xt_random_state_normal,
    &xt_random_state_pareto, &xt_random_state_poisson, &xt_random_state_power,
    &xt_random_state_random, &xt_random_state_rayleigh, &xt_random_state_standard_cauchy,
    &xt_random_state_standard_exponential, &xt_random_state_standard_gamma,
    &xt_random_state_standard_normal, &xt_random_state_standard_t, &xt_random_state_triangular,
    &xt_random_state_uniform, &xt_random_state_vonmises, &xt_random_state_wald,
    &xt_random_state_weibull, &xt_random_state_zipf, NULL};
// clang-format on
