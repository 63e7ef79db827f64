#include "beta.h"
#include "multivariate.h"

/* A Dirichlet is gammas over their sum. */
XT_INLINE size_t gamma_rows(xt_multivariate *draw, xt_source *source, xt_dialect dialect) {
    const xt_gamma *gammas = draw->constants;
    const size_t width = draw->width, most = xt_rows_for_a_while(draw);
    size_t drawing = 0, rows = 0;
    for (size_t i = 0; i < width; i++)
        drawing += gammas[i].shape > 0;
    double *row = &xt_next_row(draw)->real;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, most * drawing, XT_WHOLE_WORDS);
    xt_polar_pairs pairs;
    xt_look_ahead_for_pairs(&from, &pairs);
    for (; xt_words_ahead(&from); rows++, row += width) {
        double sum = 0;
        for (size_t i = 0; i < width; i++)
            sum += row[i] = xt_read_gamma(&from, &gammas[i], dialect);
        const double inverse = 1 / sum;
        for (size_t i = 0; i < width; i++)
            row[i] *= inverse;
    }
    xt_stop_reading(&from, &buffer);
    return rows;
}

static size_t advance_gammas(xt_job *job, xt_source *source) {
    xt_multivariate *draw = (xt_multivariate *)job;
    return draw->dialect.legacy ? gamma_rows(draw, source, (xt_dialect){true, 0})
                                : gamma_rows(draw, source, (xt_dialect){false, 0});
}

/* Where every gamma could underflow, Generator breaks a stick by betas instead. */
static size_t advance_sticks(xt_job *job, xt_source *source) {
    const xt_multivariate *draw = (xt_multivariate *)job;
    const xt_beta *betas = draw->constants;
    const size_t width = draw->width, rows = xt_rows_for_a_while(draw);
    xt_reader from = xt_read_singly(source);
    for (xt_number *row = xt_next_row(draw), *end = row + rows * width; row < end; row += width) {
        double rest = 1;
        for (size_t i = 0; i + 1 < width; i++) {
            double share =
                xt_read_beta(&from, &betas[i], (xt_dialect){false, draw->dialect.variant});
            row[i].real = rest * share;
            rest *= 1 - share;
            if (betas[i].b.shape == 0)
                break;
        }
        row[width - 1].real = rest;
    }
    return rows;
}

bool xt_start_dirichlet(xt_multivariate *draw, size_t rows) {
    const xt_number *alpha = draw->weights;
    const xt_limit limit = XT_REALS(XT_SMALLEST_BETA, DBL_MAX);
    double largest = 0, later = 0;
    for (size_t i = 0; i < draw->width; i++) {
        if (!xt_within(&limit, alpha[i]) && (draw->dialect.legacy || alpha[i].bits != 0))
            return false;
        largest = xt_greater(largest, alpha[i].real);
    }
    const bool sticks = !draw->dialect.legacy && largest < 0.1;
    if (largest == 0 ||
        !(draw->constants = malloc(draw->width * (sticks ? sizeof(xt_beta) : sizeof(xt_gamma)))))
        return false;
    for (size_t i = draw->width; i--; later += alpha[i].real)
        if (sticks)
            xt_prepare_beta((xt_beta *)draw->constants + i, (xt_number[]){alpha[i], {later}},
                            draw->dialect);
        else
            xt_prepare_gamma((xt_gamma *)draw->constants + i, alpha[i].real, draw->dialect);
    draw->job = xt_new_job(sticks ? advance_sticks : advance_gammas, rows, 32 * draw->width);
    return true;
}
