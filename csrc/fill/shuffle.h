/* Fisher-Yates shuffles, by the rule of each library. */
#ifndef XT_SHUFFLE_H
#define XT_SHUFFLE_H
#include "layout.h"
#include "sampling/distribution.h"
#include "sampling/job.h"

/* How item i gets a partner from 0 to i. */
typedef enum {
    XT_PARTNER_BELOW,    /* ours: below(i + 1) */
    XT_PARTNER_LOW_BITS, /* NumPy's: the low bits of a word, redrawn while too large */
    XT_PARTNER_TOP_BITS, /* CPython's: the top bits of a word, likewise */
    XT_PARTNER_LEMIRE    /* that of Generator.choice */
} xt_partner_rule;

#define XT_MOST_PARTNERS 1024

/* Picks up to `count` partners, of items last, last - 1 and so on, and says how many. It needs
 * count <= last. The top-bits rule also serves item 0, and needs last < 2^32 - 1. */
size_t xt_pick_partners(xt_source *source, xt_partner_rule rule, uint32_t last, uint32_t *partners,
                        size_t count);

void xt_swap_pointers(void **items, size_t last, const uint32_t *partners, size_t count);

/* Prepares a draw for streams, whose values are swaps: it shuffles each row of `length` int64 items
 * by the engines' rule. */
void xt_prepare_row_shuffle(xt_draw *draw, const int64_t *rows, size_t length);

/* A lane is `length` items, at most 2^32, that lie `stride` bytes apart. */
typedef struct {
    xt_job job;
    xt_partner_rule rule;
    char *items;
    size_t length, item_size;
    ptrdiff_t stride;
    xt_layout lanes;
} xt_shuffle;

/* These start the job: one order for all lanes, ending after `swaps` swaps; or one for each. */
void xt_shuffle_lanes_together(xt_shuffle *shuffle, size_t swaps);
void xt_shuffle_lanes_apart(xt_shuffle *shuffle);

#endif
