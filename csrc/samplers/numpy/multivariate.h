/* Draws whose value is a row of numbers: dirichlet, multinomial and multivariate_hypergeometric. */
#ifndef XT_MULTIVARIATE_H
#define XT_MULTIVARIATE_H
#include "sampler.h"

/* The constants of such a draw. */
typedef struct {
    size_t width, count;      /* of a row, and of the rows */
    const xt_number *weights; /* alpha, pvals or colors */
    size_t weights_stride;    /* from one row's to the next: 0 or width */
    xt_column trials;
    const xt_number *out; /* where the rows go, which tells a step whose parameters it needs */
} xt_rows;

XT_INLINE const xt_rows *xt_rows_of(const xt_draw *draw) {
    return (const xt_rows *)draw->constants;
}

/* Each prepares the draw, or returns false for unusual parameters or a lack of memory. The
 * caller frees its table either way. The last two are the hypergeometric, by either method. */
typedef bool xt_rows_preparer(xt_draw *draw, const xt_rows *rows, xt_dialect dialect);
xt_rows_preparer xt_prepare_dirichlet, xt_prepare_multinomial, xt_prepare_marginals,
    xt_prepare_counting;

XT_INLINE void xt_start_rows(xt_draw *draw, const xt_distribution *distribution,
                             const xt_rows *rows, xt_dialect dialect) {
    xt_start_draw(draw, distribution, dialect);
    draw->value_size = rows->width * sizeof(xt_number);
    *(xt_rows *)draw->constants = *rows;
}

XT_INLINE size_t xt_rows_for_step(const xt_rows *rows, size_t wanted) {
    return xt_min(wanted, 1 + 4 * XT_BLOCK / rows->width);
}

/* Each column of a row of counts is drawn from what the earlier ones left, which varies little. So
 * a long draw keeps its prepared constants in slots, each of which starts with this key. */
typedef struct {
    int64_t left;
    size_t column; /* from 1, so that a new slot matches nothing */
} xt_slot_key;

/* A power of two. Few rows would not repay clearing many. */
XT_INLINE size_t xt_slot_count(const xt_rows *rows) { return rows->count < 500 ? 256 : 2048; }

/* Returns this thread's slots, or NULL if the draw does without. They start zeroed. `more` bytes
 * follow them, of which only the first size_t is zeroed. */
XT_INLINE void *xt_slots_of(xt_source *source, const xt_rows *rows, size_t slot_size, size_t more) {
    const size_t size = xt_slot_count(rows) * slot_size;
    if (!source->scratch && rows->count >= 32 && !rows->weights_stride &&
        rows->width <= xt_slot_count(rows) / 32 && (source->scratch = xt_allocate(size + more)))
        memset(source->scratch, 0, size + xt_min(more, sizeof(size_t)));
    return source->scratch;
}

/* Sets `slot` to the one for this key, or without slots leaves it. Says whether to prepare it. */
XT_INLINE bool xt_claim_slot(void *slots, const xt_rows *rows, xt_slot_key **slot, size_t slot_size,
                             size_t column, int64_t left) {
    if (!slots)
        return true;
    const size_t place = ((size_t)left + 269 * column) & (xt_slot_count(rows) - 1);
    *slot = (xt_slot_key *)((char *)slots + place * slot_size);
    if ((*slot)->left == left && (*slot)->column == column + 1)
        return false;
    **slot = (xt_slot_key){left, column + 1};
    return true;
}

#endif
