#include "hypergeometric.h"
#include "integers.h"
#include "multivariate.h"

typedef struct {
    xt_slot_key key;
    xt_urn urn;
} slot;

static int64_t sum_of_colors(const xt_multivariate *draw) {
    int64_t total = 0;
    for (size_t i = 0; i < draw->width; i++)
        total += draw->weights[i].whole;
    return total;
}

/* By marginals: a hypergeometric for each colour, on the smaller of the sample and the rest. */
static size_t advance_marginals(xt_job *job, xt_source *source) {
    const xt_multivariate *draw = (xt_multivariate *)job;
    const xt_number *colors = draw->weights;
    const size_t width = draw->width, rows = xt_rows_for_a_while(draw);
    const int64_t total = sum_of_colors(draw), sample = draw->trials.at->whole;
    const bool draws_the_rest = sample > total / 2;
    for (xt_number *row = xt_next_row(draw), *end = row + rows * width; row < end; row += width) {
        int64_t wanted = draws_the_rest ? total - sample : sample, later = total;
        for (size_t i = 0; wanted > 0 && i + 1 < width; i++) {
            later -= colors[i].whole;
            slot own;
            xt_slot_key *key = &own.key;
            if (xt_claim_slot(draw, &key, sizeof(slot), i, wanted))
                xt_prepare_urn(&((slot *)key)->urn, colors[i].whole, later, wanted);
            wanted -= row[i].whole = xt_sample_urn(source, &((slot *)key)->urn);
        }
        row[width - 1].whole = wanted;
        for (size_t i = 0; draws_the_rest && i < width; i++)
            row[i].whole = colors[i].whole - row[i].whole;
    }
    return rows;
}

/* By counting: the front of a list of every item's colour is shuffled. The list is never reset. */
static size_t advance_counting(xt_job *job, xt_source *source) {
    const xt_multivariate *draw = (xt_multivariate *)job;
    const size_t total = (size_t)sum_of_colors(draw), sample = (size_t)draw->trials.at->whole;
    const size_t width = draw->width, part = xt_min(sample, total - sample);
    const size_t rows = xt_min(xt_rows_for_a_while(draw), 1 + XT_BLOCK / (part + 1));
    uint32_t *items = draw->constants;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, rows * part, XT_HALF_WORDS);
    for (xt_number *row = xt_next_row(draw), *end = row + rows * width; row < end; row += width) {
        for (size_t i = 0; i < part; i++) {
            uint32_t *picked = items + i + xt_read_bounded(&from, total - i - 1, true),
                     color = *picked;
            *picked = items[i], items[i] = color;
            row[color].whole++;
        }
        for (size_t i = 0; part < sample && i < width; i++)
            row[i].whole = draw->weights[i].whole - row[i].whole;
    }
    xt_stop_reading(&from, &buffer);
    return rows;
}

static bool holds_sample(const xt_multivariate *draw, int64_t most_items) {
    if (!xt_all_within(&(xt_limit)XT_WHOLES(0, most_items), draw->weights, draw->width))
        return false;
    const int64_t total = sum_of_colors(draw), sample = draw->trials.at->whole;
    return total <= most_items && sample >= 0 && sample <= total;
}

bool xt_start_marginals(xt_multivariate *draw, size_t rows) {
    if (rows >= XT_ROWS_FOR_SLOTS && draw->width <= 64)
        draw->constants = calloc(XT_SLOTS, sizeof(slot));
    draw->job = xt_new_job(advance_marginals, rows, 64 * draw->width);
    return holds_sample(draw, XT_LARGEST_URN);
}

bool xt_start_counting(xt_multivariate *draw, size_t rows) {
    enum { MOST_ITEMS = 1 << 22 }; /* a row cannot be interrupted */
    if (!holds_sample(draw, MOST_ITEMS) || draw->width > MOST_ITEMS)
        return false;
    uint32_t *item = draw->constants = malloc(((size_t)sum_of_colors(draw) + 1) * sizeof *item);
    for (uint32_t color = 0; item && color < draw->width; color++)
        for (int64_t left = draw->weights[color].whole; left > 0; left--)
            *item++ = color;
    draw->job =
        xt_new_job(advance_counting, rows, 16 * (draw->width + (size_t)draw->trials.at->whole));
    return item != NULL;
}
