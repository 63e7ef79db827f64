/* The factor of a covariance matrix, with NumPy's bits, and whether the matrix is valid. */
#ifndef XT_COVARIANCE_H
#define XT_COVARIANCE_H
#include "methods.h"

/* Up to FEW_DIMENSIONS no BLAS shares out the work, so a factor does not depend on its threads. */
#define FEW_DIMENSIONS 32
#define MOST_DIMENSIONS 512

/* Products of three numbers between these neither overflow nor underflow. */
#define SMALLEST_MODERATE 1e-90
#define LARGEST_MODERATE 1e90

#define DEFAULT_TOL 1e-8 /* of NumPy's multivariate_normal */

typedef enum { BY_SVD, BY_EIGH, BY_CHOLESKY, DECOMPOSITIONS } Decomposition;
extern const char *const DECOMPOSITION_NAMES[DECOMPOSITIONS];

typedef struct {
    PyObject *matrix; /* by which rows of normals are multiplied; NULL if NumPy must do it all */
    bool is_semidefinite;
    bool may_underflow; /* in NumPy's own way to the matrix or the verdict */
    /* Whether svd shows it to be semidefinite, but for 1e-11 times its largest singular value. */
    bool is_clearly_semidefinite;
} Factor;

/* Whether numpy.linalg has its own function for this, and no mock. */
bool is_numpys_decomposition(Decomposition method);

/* Whether NumPy's multivariate_normal returns a view of its rows, as the later releases do. */
bool numpy_gives_a_view(bool is_legacy);

/* MOST_DIMENSIONS if we can read the number of BLAS threads, and else FEW_DIMENSIONS. */
npy_intp most_dimensions(void);

/* `cov` is square and C-contiguous. The matrix is a new reference. False means an exception. */
bool factor_of(PyArrayObject *cov, Decomposition method, bool is_legacy, double tol,
               Factor *factor);

#endif
