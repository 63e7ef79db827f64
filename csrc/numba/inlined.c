/* The tables and the function that a kernel's inline draws need from C. */
#include "numba/api.h"
#include "samplers/numpy/generator/ziggurat64.h"

const uint64_t *xt_numba_normal_edges = NORMAL_INSIDE;
const double *xt_numba_normal_widths = NORMAL_WIDTH;
const uint64_t *xt_numba_exponential_edges = EXPONENTIAL_INSIDE;
const double *xt_numba_exponential_widths = EXPONENTIAL_WIDTH;

double xt_numba_fused(double a, double b, double c) { return fma(a, b, c); }
