/* Fisher-Yates shuffles. Partners are picked a batch ahead, so that their memory can be fetched. */
#include "samplers.h"

static void pick_below(xt_engine *engine, uint32_t last, uint32_t *partners, size_t count) {
    double uniforms[XT_MOST_PARTNERS];
    xt_fill_uniform(engine, uniforms, count);
    for (size_t i = 0; i < count; i++)
        partners[i] = (uint32_t)xt_below(uniforms[i], (int64_t)(last - i) + 1);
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

XT_INLINE void pick_by_rejection(xt_engine *engine, bool top_bits, int64_t last, uint32_t *partners,
                                 ptrdiff_t count) {
    uint32_t words[XT_MOST_PARTNERS], ahead[XT_READ_AHEAD];
    for (ptrdiff_t made = 0; made < count;) {
        ptrdiff_t drawn = count - made;
        xt_fill_u32(engine, words, (size_t)drawn);
        for (ptrdiff_t i = 0; i < drawn;) {
            /* Items are taken in bands that use the same number of bits. */
            int bits = xt_bit_length((uint64_t)(last - made + top_bits));
            int shift = top_bits ? 32 - bits : 0;
            uint32_t mask = UINT32_MAX >> (32 - bits);
            int64_t band_end = last + top_bits + 1 - (INT64_C(1) << (bits - 1));
            while (i + XT_READ_AHEAD <= drawn && made + XT_READ_AHEAD <= band_end) {
                XT_UNROLL
                for (size_t k = 0; k < XT_READ_AHEAD; k++)
                    ahead[k] = words[i++] >> shift & mask;
                XT_UNROLL
                for (size_t k = 0; k < XT_READ_AHEAD; k++)
                    made = keep_if_accepted(ahead[k], last, partners, made);
            }
            while (i < drawn && made < band_end)
                made = keep_if_accepted(words[i++] >> shift & mask, last, partners, made);
        }
    }
}

void xt_pick_partners(xt_engine *engine, xt_partner_rule rule, uint32_t last, uint32_t *partners,
                      size_t count) {
    if (rule == XT_PARTNER_BELOW)
        pick_below(engine, last, partners, count);
    else if (rule == XT_PARTNER_LOW_BITS)
        pick_by_rejection(engine, false, last, partners, (ptrdiff_t)count);
    else
        pick_by_rejection(engine, true, last, partners, (ptrdiff_t)count);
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

size_t xt_step_shuffle(xt_engine *engine, const xt_draw *draw, void *out, size_t wanted) {
    uint32_t partners[XT_MOST_PARTNERS];
    size_t size = draw->item_size, last = draw->postponed + wanted;
    size_t most = size > 1024 ? 1 + (1 << 19) / size : XT_MOST_PARTNERS;
    size_t count = xt_min(wanted, most);
    xt_pick_partners(engine, draw->sampler == XT_SHUFFLE ? XT_PARTNER_BELOW : XT_PARTNER_LOW_BITS,
                     (uint32_t)last, partners, count);
    if (size == 8)
        swap_items(out, draw->stride, 8, last, partners, count);
    else if (size == 4)
        swap_items(out, draw->stride, 4, last, partners, count);
    else if (size == 1)
        swap_items(out, draw->stride, 1, last, partners, count);
    else
        swap_items(out, draw->stride, size, last, partners, count);
    return count;
}
