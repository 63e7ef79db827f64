/* CPython's binomialvariate, from 3.12 on. */
#ifndef XT_STDLIB_BINOMIAL_H
#define XT_STDLIB_BINOMIAL_H
#include "sampling/reader.h"

/* The sampler returns these in place of a count where CPython raises. */
enum {
    XT_LOG2_OF_ZERO = -1,
    XT_LOG_OF_ZERO = -2,
    XT_DIVISION_BY_ZERO = -3,
    XT_ALREADY_RAISED = -4
};

/* A uniform of 0 used to raise an error. Releases of CPython 3.13 and 3.14 draw again instead: the
 * earlier ones only for a small mean, and the later ones for any. */
enum { XT_ALWAYS_DRAWS_AGAIN, XT_RAISES_IF_LARGE, XT_ALWAYS_RAISES };

/* ln k!, or NaN if it has raised an exception. */
typedef double xt_log_factorial(double k);

/* For p up to 1/2. CPython has an lgamma of its own, so `exact` must call that. It decides the
 * close attempts. */
double xt_stdlib_binomial(xt_reader *from, double n, double p, int variant,
                          xt_log_factorial *exact);

#endif
