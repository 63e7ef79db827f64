#include "beta.h"
#include "multivariate.h"

#define MOST_BORDERS 64 /* of 2 KB each */

/* A Dirichlet is gammas over their sum. `units` may be `out`. */
static void normalise(const xt_draw *draw, const void *units, void *out, size_t count) {
    const size_t width = xt_rows_of(draw)->width;
    const double *gammas = units;
    for (double *row = out; count--; row += width, gammas += width) {
        double sum = 0;
        for (size_t i = 0; i < width; i++)
            sum += gammas[i];
        const double inverse = 1 / sum;
        for (size_t i = 0; i < width; i++)
            row[i] = gammas[i] * inverse;
    }
}

XT_INLINE size_t gamma_rows(xt_source *source, const xt_draw *draw, double *out, size_t wanted,
                            xt_dialect dialect) {
    const xt_gamma *gammas = draw->table;
    const size_t width = xt_rows_of(draw)->width;
    wanted = xt_rows_for_step(xt_rows_of(draw), wanted);
    size_t rows = 0;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, wanted * draw->least_bits / 64, XT_WHOLE_WORDS);
    xt_polar_pairs pairs;
    xt_look_ahead_for_pairs(&from, &pairs);
    for (double *row = out; xt_words_ahead(&from); rows++, row += width)
        for (size_t i = 0; i < width; i++)
            row[i] = xt_start_gamma(&from, &gammas[i], dialect);
    xt_stop_reading(&from, &buffer);
    for (size_t i = 0; i < width; i++)
        for (size_t first = 0; gammas[i].border && first < rows; first += XT_CHUNK)
            xt_complete_gammas(&gammas[i], out + first * width + i, width,
                               xt_min(rows - first, XT_CHUNK), dialect);
    normalise(draw, out, out, rows);
    return rows;
}

static size_t step_gammas(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return XT_BY_CLASS(draw->dialect, gamma_rows, source, draw, out, wanted);
}

static size_t step_large(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return xt_gammas_in_passes(source, draw, draw->table, xt_rows_of(draw)->width, normalise, out,
                               wanted);
}

static bool adjust_sharing(const xt_draw *draw, const xt_source *source, xt_sharing *plan) {
    const xt_rows *rows = xt_rows_of(draw);
    bool are_equal = draw->step == step_gammas || draw->step == step_large;
    for (size_t i = 1; i < rows->width; i++)
        are_equal &= rows->weights[i].real == rows->weights[0].real;
    if (are_equal)
        xt_share_as_gammas(draw, rows->weights->real, rows->width, normalise, plan);
    return true;
}

static bool prepare_gammas(xt_draw *draw, const xt_rows *rows, xt_dialect dialect) {
    const size_t width = rows->width;
    size_t words = 0, room = rows->count < XT_FEWEST_FOR_A_BORDER ? 0 : xt_min(width, MOST_BORDERS);
    xt_gamma *gammas = draw->table = xt_allocate(width * sizeof *gammas + room * sizeof(xt_border));
    if (!gammas)
        return false;
    xt_border *borders = (xt_border *)(gammas + width);
    for (size_t i = 0; i < width; i++) {
        words += xt_prepare_gamma(&gammas[i], rows->weights[i].real, dialect);
        if (i && gammas[i].shape == gammas[i - 1].shape)
            gammas[i].border = gammas[i - 1].border;
        else if (room && xt_gamma_takes_border(&gammas[i]))
            xt_trace_gamma_border(&gammas[i], &borders[--room], dialect);
    }
    if (xt_gammas_take_passes(gammas, width, rows->count))
        xt_use_attempts(draw, step_large, width);
    else
        xt_use_step(draw, step_gammas, 64 * words);
    return true;
}

/* Where every gamma could underflow, Generator breaks a stick by betas instead. */
static size_t step_sticks(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const xt_beta *betas = draw->table;
    const size_t width = xt_rows_of(draw)->width;
    const xt_dialect dialect = xt_with_legacy(draw->dialect, false);
    wanted = xt_rows_for_step(xt_rows_of(draw), wanted);
    size_t rows = 0;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, wanted * draw->least_bits / 64, XT_WHOLE_WORDS);
    for (double *row = out; rows < wanted && (xt_words_ahead(&from) || width == 1);
         rows++, row += width) {
        double rest = 1;
        size_t i = 0;
        for (bool goes_on = true; goes_on && i + 1 < width; goes_on = betas[i++].b.shape != 0) {
            const double share = xt_read_beta(&from, &betas[i], dialect);
            row[i] = rest * share;
            rest *= 1 - share;
        }
        for (; i + 1 < width; i++)
            row[i] = 0;
        row[width - 1] = rest;
    }
    xt_stop_reading(&from, &buffer);
    return rows;
}

/* The same where every beta is Johnk's, and every attempt a pair of uniforms. Nearly all attempts
 * are accepted, so the powers of a batch are taken on that guess, and used as far as it holds. */
static size_t step_many_sticks(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    enum { BATCH = 24 };
    const xt_beta *betas = draw->table;
    const size_t breaks = xt_rows_of(draw)->width - 1;
    double *next = out, rest = 1;
    xt_buffer buffer;
    const size_t attempts =
        xt_draw_uniform_pairs(source, &buffer, xt_min(wanted, XT_BLOCK) * breaks);
    const double *uniforms = buffer.words, *end = uniforms + 2 * attempts;
    size_t column = 0;
    while (uniforms < end) {
        const size_t count = xt_min((size_t)(end - uniforms) / 2, BATCH);
        double powers[BATCH][2], exponents[BATCH][2], share;
        for (size_t k = 0, i = column; k < count; k++, i = i + 1 < breaks ? i + 1 : 0) {
            exponents[k][0] = 1.0 / betas[i].a.shape;
            exponents[k][1] = 1.0 / betas[i].b.shape;
        }
        memcpy(powers, uniforms, count * sizeof *powers);
        xt_raise_each((double *)powers, (double *)exponents, 2 * count);
        for (size_t k = 0; k < count; k++) {
            uniforms += 2;
            if (!xt_johnk_accepts(&betas[column], uniforms - 2, powers[k][0], powers[k][1], &share,
                                  draw->dialect))
                break;
            *next++ = rest * share;
            rest *= 1 - share;
            if (++column == breaks) {
                *next++ = rest;
                rest = 1;
                column = 0;
            }
        }
    }
    xt_close_buffer(&buffer);
    if (column) {
        for (xt_reader from = xt_read_singly(source); column < breaks; column++) {
            const double share = xt_read_beta(&from, &betas[column], draw->dialect);
            *next++ = rest * share;
            rest *= 1 - share;
        }
        *next++ = rest;
    }
    return (size_t)(next - (double *)out) / (breaks + 1);
}

static bool prepare_sticks(xt_draw *draw, const xt_rows *rows, xt_dialect dialect) {
    xt_beta *betas = draw->table = xt_allocate(rows->width * sizeof *betas);
    if (!betas)
        return false;
    double later = 0;
    size_t words = 0;
    bool all_johnk = rows->width > 1;
    for (size_t i = rows->width; i--; later += rows->weights[i].real) {
        const size_t own =
            xt_prepare_beta(&betas[i], (xt_number[]){rows->weights[i], {later}}, dialect);
        /* The last column draws nothing, and a row ends where all later weights are 0. */
        words = i + 1 == rows->width ? 0 : later == 0 ? own : words + own;
        all_johnk &= betas[i].johnk && (later > 0 || i + 1 == rows->width);
    }
    xt_use_step(draw, all_johnk && rows->count > 4 ? step_many_sticks : step_sticks, 64 * words);
    return true;
}

bool xt_prepare_dirichlet(xt_draw *draw, const xt_rows *rows, xt_dialect dialect) {
    static const xt_distribution ROWS[] = {
        {.nanoseconds = 7, .lead_in = 512, .adjust_sharing = adjust_sharing},
        {.nanoseconds = 14, .lead_in = 512, .adjust_sharing = adjust_sharing}};
    const xt_number *alpha = rows->weights;
    const xt_limit limit = XT_REALS(XT_SMALLEST_BETA, DBL_MAX);
    double largest = 0;
    xt_start_rows(draw, &ROWS[xt_is_legacy(dialect)], rows, dialect);
    for (size_t i = 0; i < rows->width; i++) {
        if (!xt_within(&limit, alpha[i]) && (xt_is_legacy(dialect) || alpha[i].bits != 0))
            return false;
        largest = xt_greater(largest, alpha[i].real);
    }
    if (largest == 0)
        return false;
    return !xt_is_legacy(dialect) && largest < 0.1 ? prepare_sticks(draw, rows, dialect)
                                                   : prepare_gammas(draw, rows, dialect);
}
