/* Fisher-Yates shuffles. Partners are picked a batch ahead, so that their memory can be fetched. */
#include "shuffle.h"
#include "samplers/numpy/integers.h"
#include "samplers/ours/below.h"

static void pick_below(xt_source *source, xt_buffer *buffer, uint32_t last, uint32_t *partners,
                       size_t total) {
    for (size_t made = 0, count; made < total; made += count) {
        count = xt_draw_ahead(source, buffer, xt_min(total - made, XT_STACK_WORDS), XT_UNIFORMS);
        const double *uniforms = buffer->words;
        for (size_t i = 0; i < count; i++)
            partners[made + i] = (uint32_t)xt_below(uniforms[i], (int64_t)(last - made - i) + 1);
        xt_close_buffer(buffer);
    }
}

/* Up to half of the words are rejected, unpredictably, so acceptance is arithmetic. Comparing
 * `made`, and not the item that follows from it, leaves two instructions on the critical path. */
XT_INLINE ptrdiff_t keep_if_accepted(uint32_t partner, int64_t last, uint32_t *partners,
                                     ptrdiff_t made) {
    int64_t room = last - partner;
    XT_KEEP(room);
    partners[made] = partner;
    return made + (made <= room);
}

/* One word for each partner wanted, so the rejected ones are left to the next call. */
XT_INLINE size_t pick_by_rejection(xt_source *source, xt_buffer *buffer, bool top_bits,
                                   int64_t last, uint32_t *partners, size_t wanted) {
    const ptrdiff_t count = (ptrdiff_t)xt_draw_ahead(source, buffer, wanted, XT_HALF_WORDS);
    const uint32_t *words = buffer->words;
    uint32_t ahead[XT_READ_AHEAD];
    ptrdiff_t made = 0;
    for (ptrdiff_t i = 0; i < count;) {
        /* Items are taken in bands that use the same number of bits. */
        int bits = xt_bit_length((uint64_t)(last - made + top_bits));
        int shift = top_bits ? 32 - bits : 0;
        uint32_t mask = UINT32_MAX >> (32 - bits);
        int64_t band_end = last + top_bits + 1 - (INT64_C(1) << (bits - 1));
        while (i + XT_READ_AHEAD <= count && made + XT_READ_AHEAD <= band_end) {
            XT_UNROLL
            for (size_t k = 0; k < XT_READ_AHEAD; k++)
                ahead[k] = words[i++] >> shift & mask;
            XT_UNROLL
            for (size_t k = 0; k < XT_READ_AHEAD; k++)
                made = keep_if_accepted(ahead[k], last, partners, made);
        }
        while (i < count && made < band_end)
            made = keep_if_accepted(words[i++] >> shift & mask, last, partners, made);
    }
    xt_close_buffer(buffer);
    return (size_t)made;
}

static void pick_by_multiplication(xt_source *source, xt_buffer *buffer, uint32_t last,
                                   uint32_t *partners, size_t count) {
    xt_reader from = xt_read_ahead(source, buffer, count, XT_HALF_WORDS);
    for (size_t i = 0; i < count; i++)
        partners[i] = (uint32_t)xt_read_bounded(&from, last - i, false);
    xt_stop_reading(&from, buffer);
}

size_t xt_pick_partners(xt_source *source, xt_partner_rule rule, uint32_t last, uint32_t *partners,
                        size_t count) {
    assert(count <= XT_MOST_PARTNERS && count <= (size_t)last + (rule == XT_PARTNER_TOP_BITS));
    xt_buffer buffer;
    switch (rule) {
    case XT_PARTNER_LOW_BITS:
        return pick_by_rejection(source, &buffer, false, last, partners, count);
    case XT_PARTNER_TOP_BITS:
        return pick_by_rejection(source, &buffer, true, last, partners, count);
    case XT_PARTNER_LEMIRE:
        pick_by_multiplication(source, &buffer, last, partners, count);
        return count;
    default:
        pick_below(source, &buffer, last, partners, count);
        return count;
    }
}

XT_INLINE void swap_piece(char *a, char *b, size_t size) {
    char from_a[32], from_b[32];
    memcpy(from_a, a, size);
    memcpy(from_b, b, size);
    memcpy(a, from_b, size);
    memcpy(b, from_a, size);
}

XT_INLINE void swap_items(char *items, ptrdiff_t stride, size_t size, size_t last,
                          const uint32_t *partners, size_t count) {
    enum { AHEAD = 48 };
    for (size_t i = 0; i < count; i++) {
        XT_PREFETCH(items + (ptrdiff_t)partners[xt_min(i + AHEAD, count - 1)] * stride);
        char *a = items + (ptrdiff_t)(last - i) * stride;
        char *b = items + (ptrdiff_t)partners[i] * stride;
        size_t done = 0;
        for (; done + 32 <= size; done += 32)
            swap_piece(a + done, b + done, 32);
        for (; done + 8 <= size; done += 8)
            swap_piece(a + done, b + done, 8);
        for (; done + 4 <= size; done += 4)
            swap_piece(a + done, b + done, 4);
        for (; done < size; done++)
            swap_piece(a + done, b + done, 1);
    }
}

void xt_swap_pointers(void **items, size_t last, const uint32_t *partners, size_t count) {
    swap_items((char *)items, sizeof *items, sizeof *items, last, partners, count);
}

static void swap_in_lane(const xt_shuffle *shuffle, char *items, size_t last,
                         const uint32_t *partners, size_t count) {
    size_t size = shuffle->item_size;
    if (size == 8)
        swap_items(items, shuffle->stride, 8, last, partners, count);
    else if (size == 4)
        swap_items(items, shuffle->stride, 4, last, partners, count);
    else if (size == 1)
        swap_items(items, shuffle->stride, 1, last, partners, count);
    else
        swap_items(items, shuffle->stride, size, last, partners, count);
}

/* The swaps of one batch, the same in every lane. */
static size_t advance_together(xt_job *job, xt_source *source) {
    const xt_shuffle *shuffle = (xt_shuffle *)job;
    uint32_t partners[XT_MOST_PARTNERS];
    size_t lanes = xt_layout_size(&shuffle->lanes), last = shuffle->length - 1 - job->done;
    size_t most = xt_min(XT_MOST_PARTNERS, 1 + (1 << 24) / (lanes * shuffle->item_size));
    size_t count = xt_pick_partners(source, shuffle->rule, (uint32_t)last, partners,
                                    xt_min(job->total - job->done, most));
    for (size_t lane = 0; lane < lanes; lane++)
        swap_in_lane(shuffle, shuffle->items + xt_offset_of(&shuffle->lanes, lane), last, partners,
                     count);
    return count;
}

/* The job counts swaps through one lane after another. */
static size_t advance_apart(xt_job *job, xt_source *source) {
    const xt_shuffle *shuffle = (xt_shuffle *)job;
    uint32_t partners[XT_MOST_PARTNERS];
    size_t swaps = shuffle->length - 1, last = swaps - job->done % swaps;
    char *items = shuffle->items + xt_offset_of(&shuffle->lanes, job->done / swaps);
    size_t count = xt_pick_partners(source, shuffle->rule, (uint32_t)last, partners,
                                    xt_min(last, XT_MOST_PARTNERS));
    swap_in_lane(shuffle, items, last, partners, count);
    return count;
}

/* Lanes so short that each would draw only a few words: they share one reader. */
#define SHORT_LANE 128

static size_t advance_short_lanes(xt_job *job, xt_source *source) {
    const xt_shuffle *shuffle = (xt_shuffle *)job;
    uint32_t partners[SHORT_LANE];
    const size_t swaps = shuffle->length - 1, first = job->done / swaps;
    size_t lane = first;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, job->total - job->done, XT_HALF_WORDS);
    for (; xt_words_ahead(&from); lane++) {
        for (uint32_t last = (uint32_t)swaps; last;) {
            uint32_t partner = xt_read_u32(&from) & (uint32_t)xt_mask_for(last);
            partners[swaps - last] = partner;
            last -= partner <= last;
        }
        swap_in_lane(shuffle, shuffle->items + xt_offset_of(&shuffle->lanes, lane), swaps, partners,
                     swaps);
    }
    xt_stop_reading(&from, &buffer);
    return (lane - first) * swaps;
}

void xt_shuffle_lanes_together(xt_shuffle *shuffle, size_t swaps) {
    size_t bytes = xt_layout_size(&shuffle->lanes) * shuffle->item_size;
    shuffle->job = xt_new_job(advance_together, swaps, xt_max(bytes, 8));
}

void xt_shuffle_lanes_apart(xt_shuffle *shuffle) {
    size_t swaps = (shuffle->length - 1) * xt_layout_size(&shuffle->lanes);
    bool is_short = shuffle->length <= SHORT_LANE && shuffle->rule == XT_PARTNER_LOW_BITS;
    shuffle->job = xt_new_job(is_short ? advance_short_lanes : advance_apart, swaps,
                              xt_max(shuffle->item_size, 8));
}

typedef struct {
    const int64_t *items;
    size_t length;
} rows;

/* The place of `out` in its row tells how many swaps are done. The last place stands for none. */
static size_t step_row(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const rows *all = (const rows *)draw->constants;
    const size_t done = (size_t)((int64_t *)out - all->items) % all->length,
                 last = all->length - 1 - done;
    const size_t count = xt_min(xt_min(wanted, last), XT_MOST_PARTNERS);
    uint32_t partners[XT_MOST_PARTNERS];
    xt_buffer buffer;
    pick_below(source, &buffer, (uint32_t)last, partners, count);
    swap_items((char *)((int64_t *)out - done), 8, 8, last, partners, count);
    return xt_max(count, 1);
}

void xt_prepare_row_shuffle(xt_draw *draw, const int64_t *items, size_t length) {
    static const xt_distribution swaps = {.type = XT_INT64};
    xt_start_draw(draw, &swaps, XT_NO_DIALECT);
    *(rows *)draw->constants = (rows){items, length};
    xt_use_step(draw, step_row, 0);
}
