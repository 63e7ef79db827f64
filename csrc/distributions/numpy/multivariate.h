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

XT_INLINE size_t xt_rows_for_a_while(const xt_multivariate *draw) {
    return xt_min(draw->job.total - draw->job.done, 1 + XT_BLOCK / draw->width);
}

XT_INLINE xt_number *xt_next_row(const xt_multivariate *draw) {
    return draw->out + draw->job.done * draw->width;
}

/* Each column of a row of counts is drawn from what the earlier ones left, which varies little. So
 * a long draw keeps its prepared constants in slots, each of which starts with this key. */
typedef struct {
    int64_t left;
    size_t column; /* from 1, so that a new slot matches nothing */
} xt_slot_key;

#define XT_SLOTS 2048
#define XT_ROWS_FOR_SLOTS 500

/* Sets `slot` to the one for this key, or without slots leaves it. Says whether to prepare it. */
XT_INLINE bool xt_claim_slot(const xt_multivariate *draw, xt_slot_key **slot, size_t slot_size,
                             size_t column, int64_t left) {
    if (!draw->constants)
        return true;
    const size_t place = ((size_t)left + 269 * column) % XT_SLOTS;
    *slot = (xt_slot_key *)((char *)draw->constants + place * slot_size);
    const bool is_new = (*slot)->left != left || (*slot)->column != column + 1;
    **slot = (xt_slot_key){left, column + 1};
    return is_new;
}

/* Each starts the job, or returns false if the parameters or the memory are not to be had. */
bool xt_start_dirichlet(xt_multivariate *draw, size_t rows);
bool xt_start_multinomial(xt_multivariate *draw, size_t rows);
bool xt_start_marginals(xt_multivariate *draw,
                        size_t rows); /* the hypergeometric, by either method */
bool xt_start_counting(xt_multivariate *draw, size_t rows);

#endif
