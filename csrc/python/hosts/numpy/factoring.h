/* Factors a covariance with NumPy's own routines, and judges it as NumPy would. */
#ifndef XT_FACTORING_H
#define XT_FACTORING_H
#include "covariance.h"

/* All that a factor depends on. */
typedef struct {
    double tol;
    uint64_t digest; /* of the covariance */
    int32_t dimensions, method, is_legacy, blas_threads;
} Key;

/* From _hosts/numpy/linear_algebra.py. */
extern PyObject *decompose[DECOMPOSITIONS], *gives_back;

/* `cov` is a C-contiguous array that nobody else has. False means that an exception is set. */
bool compute_factor(const Key *key, PyObject *cov, Factor *factor);

#endif
