/* multinomial with replacement: a sample is the number of borders below a 53-bit uniform. A border
 * is a running sum of the weights over their total, in float32 unless the weights are float64. */
#include "draws.h"
#include "sampling/guide.h"

/* PyTorch's own limit. */
#define MOST_CATEGORIES (1 << 24)

/* Floats that are not negative order as their bits do, and all others have larger bits. */
XT_INLINE uint64_t largest_bits(xt_dtype dtype, const void *weights, size_t first, size_t end) {
    uint64_t wide = 0;
    uint32_t narrow = 0;
    if (dtype == XT_T_FLOAT64)
        for (const uint64_t *bits = weights; first < end; first++)
            wide = bits[first] > wide ? bits[first] : wide;
    else if (dtype == XT_T_FLOAT32)
        for (const uint32_t *bits = weights; first < end; first++)
            narrow = bits[first] > narrow ? bits[first] : narrow;
    else
        for (const uint16_t *bits = weights; first < end; first++)
            narrow = bits[first] > narrow ? bits[first] : narrow;
    return wide | narrow;
}

bool xt_are_weights(xt_dtype dtype, const void *weights, size_t rows, size_t categories) {
    /* The bits of 2^-100 and 2^100, or of all of float16. No total is then 0 or infinite. */
    static const uint64_t LEAST[] = {0x0D800000, UINT64_C(0x39B0000000000000), 0x0D80, 0x0001};
    static const uint64_t MOST[] = {0x71800000, UINT64_C(0x4630000000000000), 0x7180, 0x7BFF};
    for (size_t first = 0; first < rows * categories; first += categories) {
        const uint64_t largest = largest_bits(dtype, weights, first, first + categories);
        if (largest < LEAST[dtype] || largest > MOST[dtype])
            return false;
    }
    return categories <= MOST_CATEGORIES;
}

XT_INLINE double sum_floats(xt_dtype dtype, const void *weights, size_t count,
                            double *restrict sums) {
    float total = 0;
    XT_UNROLL_BY(4)
    for (size_t i = 0; i < count; i++)
        sums[i] = total += xt_float_at(dtype, weights, i);
    return total;
}

static double sum_weights(xt_dtype dtype, const void *weights, size_t count,
                          double *restrict sums) {
    if (dtype == XT_T_FLOAT32)
        return sum_floats(XT_T_FLOAT32, weights, count, sums);
    if (dtype != XT_T_FLOAT64)
        return sum_floats(dtype, weights, count, sums);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        sums[i] = total += ((const double *)weights)[i];
    return total;
}

typedef struct {
    const double *sums;
    size_t count;
    double total; /* 1 once the sums are the borders themselves */
    bool is_float64;
} row_of_sums;

XT_INLINE double border_at(const row_of_sums *row, size_t i) {
    return row->is_float64 ? row->sums[i] / row->total : (float)row->sums[i] / (float)row->total;
}

/* The answer is from `first` to `last`. A branch on a border would be mispredicted. */
XT_INLINE int64_t search(const row_of_sums *row, size_t first, size_t last, double u) {
    for (size_t length = last - first + 1; length > 1; length -= length / 2) {
        const size_t middle = first + length / 2 - 1;
        const double border = row->total == 1 ? row->sums[middle] : border_at(row, middle);
        first += border < u ? length / 2 : 0;
    }
    return (int64_t)first;
}

XT_HOT_STEP(step) {
    const row_of_sums row = *(const row_of_sums *)draw->constants;
    const xt_guide *guide = draw->table;
    int64_t *samples = out;
    xt_buffer buffer;
    const size_t total = xt_take_words_of(source, draw, &buffer, wanted);
    for (size_t done = 0, count; (count = xt_min(total - done, XT_CHUNK)); done += count) {
        const uint32_t *words = (const uint32_t *)buffer.words + 2 * done;
        uint32_t doubtful[XT_CHUNK], doubts = 0;
        if (!guide) {
            for (size_t i = 0; i < count; i++)
                samples[done + i] = search(&row, 0, row.count - 1, xt_low53(words + 2 * i));
            continue;
        }
        /* A uniform's first 21 bits are the low ones of its first word. */
        const int shift = guide->shift - 32;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t cell = guide->cells[words[2 * i] << 11 >> shift];
            samples[done + i] = cell / 2;
            doubtful[doubts] = i;
            doubts += cell & 1;
        }
        for (size_t k = 0; k < doubts; k++) {
            const uint32_t i = doubtful[k], *cell = &guide->cells[words[2 * i] << 11 >> shift];
            samples[done + i] = search(&row, cell[0] / 2, xt_min(cell[1] / 2, row.count - 1),
                                       xt_low53(words + 2 * i));
        }
    }
    xt_close_buffer(&buffer);
    return total;
}

void xt_prepare_torch_multinomial(xt_draw *draw, xt_dtype dtype, const void *weights,
                                  size_t categories, double *sums, size_t samples) {
    static const xt_distribution ROW = {.nanoseconds = 3};
    row_of_sums row = {sums, categories, sum_weights(dtype, weights, categories, sums),
                       dtype == XT_T_FLOAT64};
    xt_start_torch_draw(draw, &ROW, XT_T_INT64, step, 2);
    /* A few searches meet so few sums that it is quicker to divide only those. */
    if (samples >= categories / 256) {
        for (size_t i = 0; i < categories; i++)
            sums[i] = border_at(&row, i);
        /* The last is 1 already, unless another thread spoilt the weights after their check. */
        sums[categories - 1] = row.total = 1;
        draw->table = xt_make_guide(sums, 1, categories, 0, samples);
    }
    *(row_of_sums *)draw->constants = row;
}
