#include "hypergeometric.h"
#include "integers.h"
#include "multivariate.h"

typedef struct {
    xt_slot_key key;
    xt_urn urn;
} slot;

static int64_t sum_of_colors(const xt_rows *rows) {
    int64_t total = 0;
    for (size_t i = 0; i < rows->width; i++)
        total += rows->weights[i].whole;
    return total;
}

/* By marginals: a hypergeometric for each colour, on the smaller of the sample and the rest. Those
 * take words of both widths, so none can be drawn ahead. */
static size_t step_marginals(xt_source *source, const xt_draw *draw, void *out, size_t most) {
    const xt_dialect dialect = draw->dialect;
    const xt_rows *given = xt_rows_of(draw);
    const xt_number *colors = given->weights;
    const size_t width = given->width;
    const int64_t total = sum_of_colors(given), sample = given->trials.at->whole;
    const bool draws_the_rest = sample > total / 2;
    void *slots = xt_slots_of(source, given, sizeof(slot), 0);
    most = xt_rows_for_step(given, most);
    const uint64_t end =
        draw->least_bits ? source->bits_drawn + most * draw->least_bits : UINT64_MAX;
    size_t rows = 0;
    for (xt_number *row = out; rows < most && source->bits_drawn < end; rows++, row += width) {
        int64_t wanted = draws_the_rest ? total - sample : sample, later = total;
        for (size_t i = 0; i + 1 < width; i++) {
            later -= colors[i].whole;
            slot own;
            xt_slot_key *key = &own.key;
            if (wanted > 0 && xt_claim_slot(slots, given, &key, sizeof(slot), i, wanted))
                xt_prepare_urn(&((slot *)key)->urn, colors[i].whole, later, wanted, draw->table,
                               dialect);
            wanted -= row[i].whole =
                wanted > 0 ? xt_sample_urn(source, &((slot *)key)->urn, dialect) : 0;
        }
        row[width - 1].whole = wanted;
        for (size_t i = 0; draws_the_rest && i < width; i++)
            row[i].whole = colors[i].whole - row[i].whole;
    }
    return rows;
}

/* By counting: the front of a list of every item's colour is shuffled. The list is never reset, so
 * this stays on one thread. */
static size_t step_counting(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const xt_rows *given = xt_rows_of(draw);
    const size_t total = (size_t)sum_of_colors(given), sample = (size_t)given->trials.at->whole;
    const size_t width = given->width, part = xt_min(sample, total - sample);
    const size_t rows = xt_min(xt_rows_for_step(given, wanted), 1 + XT_BLOCK / (part + 1));
    uint32_t *items = draw->table;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, rows * part, XT_HALF_WORDS);
    memset(out, 0, rows * draw->value_size);
    for (xt_number *row = out, *end = row + rows * width; row < end; row += width) {
        for (size_t i = 0; i < part; i++) {
            uint32_t *picked = items + i + xt_read_bounded(&from, total - i - 1, true),
                     color = *picked;
            *picked = items[i];
            items[i] = color;
            row[color].whole++;
        }
        for (size_t i = 0; part < sample && i < width; i++)
            row[i].whole = given->weights[i].whole - row[i].whole;
    }
    xt_stop_reading(&from, &buffer);
    return rows;
}

static bool holds_sample(const xt_rows *rows, int64_t most_items) {
    if (!xt_all_within(&(xt_limit)XT_WHOLES(0, most_items), rows->weights, rows->width))
        return false;
    const int64_t total = sum_of_colors(rows), sample = rows->trials.at->whole;
    return total <= most_items && sample >= 0 && sample <= total;
}

static bool pace_by_columns(const xt_draw *draw, const xt_source *source, xt_sharing *plan) {
    const xt_rows *rows = xt_rows_of(draw);
    const int64_t sample = rows->trials.at->whole;
    plan->unit.least_bits = 64 * (rows->width - 1);
    return sample > 0 && sample < sum_of_colors(rows);
}

bool xt_prepare_marginals(xt_draw *draw, const xt_rows *rows, xt_dialect dialect) {
    static const xt_distribution ROW = {
        .nanoseconds = 20, .lead_in = 128, .adjust_sharing = pace_by_columns};
    xt_start_rows(draw, &ROW, rows, dialect);
    xt_use_step(draw, step_marginals, 0);
    if (!holds_sample(rows, XT_LARGEST_URN))
        return false;
    const size_t total = (size_t)sum_of_colors(rows);
    if (total <= 1 << 16 && total < 2 * rows->count * rows->width)
        draw->table = xt_new_log_factorials(total, dialect);
    return true;
}

bool xt_prepare_counting(xt_draw *draw, const xt_rows *rows, xt_dialect dialect) {
    enum { MOST_ITEMS = 1 << 22 }; /* a row cannot be interrupted */
    static const xt_distribution ROW = {.nanoseconds = 5};
    xt_start_rows(draw, &ROW, rows, dialect);
    xt_use_step(draw, step_counting, 0);
    if (!holds_sample(rows, MOST_ITEMS) || rows->width > MOST_ITEMS)
        return false;
    uint32_t *item = draw->table = xt_allocate(((size_t)sum_of_colors(rows) + 1) * sizeof *item);
    for (uint32_t color = 0; item && color < rows->width; color++)
        for (int64_t left = rows->weights[color].whole; left > 0; left--)
            *item++ = color;
    return item != NULL;
}
