/* Draws that give a row of `width` numbers: dirichlet, multinomial and multivariate_hypergeometric.
 */
#ifndef XT_MULTIVARIATE_H
#define XT_MULTIVARIATE_H
#include "fill/job.h"
#include "sampler.h"

/* The job counts rows. The output starts as zeros. */
typedef struct {
    xt_job job;
    xt_dialect dialect;
    size_t width;
    xt_number *out;
    const xt_number *weights; /* alpha, pvals or colors */
    size_t weights_stride;    /* from one row's to the next: 0 or width */
    xt_column trials;
    void *constants; /* from malloc */
} xt_multivariate;

/* Each starts the job, or returns false if the parameters or the memory are not to be had. */
bool xt_start_dirichlet(xt_multivariate *draw, size_t rows);
bool xt_start_multinomial(xt_multivariate *draw, size_t rows);
bool xt_start_multivariate_hypergeometric(xt_multivariate *draw, size_t rows);

#endif
