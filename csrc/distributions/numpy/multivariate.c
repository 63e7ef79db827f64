#include "multivariate.h"
#include "beta.h"
#include "binomial.h"
#include "hypergeometric.h"
#include <stdlib.h>

XT_INLINE size_t rows_for_a_while(const xt_multivariate *draw) {
    return xt_min(draw->job.total - draw->job.done, 1 + XT_BLOCK / draw->width);
}

XT_INLINE xt_number *next_row(const xt_multivariate *draw) {
    return draw->out + draw->job.done * draw->width;
}

/* A Dirichlet is gammas over their sum. */
XT_INLINE size_t gamma_rows(xt_multivariate *draw, xt_source *source, xt_dialect dialect) {
    const xt_gamma *gammas = draw->constants;
    const size_t width = draw->width, most = rows_for_a_while(draw);
    size_t drawing = 0, rows = 0;
    for (size_t i = 0; i < width; i++)
        drawing += gammas[i].shape > 0;
    uint64_t words[XT_BLOCK];
    double *row = &next_row(draw)->real;
    xt_reader from = xt_read_ahead(source, words, most * drawing, 8);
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
    const size_t width = draw->width, rows = rows_for_a_while(draw);
    xt_reader from = xt_read_singly(source);
    for (xt_number *row = next_row(draw), *end = row + rows * width; row < end; row += width) {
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

/* A multinomial is a binomial for each outcome, among the trials and the probability left. */
static size_t advance_multinomial(xt_job *job, xt_source *source) {
    const xt_multivariate *draw = (xt_multivariate *)job;
    const size_t width = draw->width, rows = rows_for_a_while(draw);
    /* Until NumPy 2.5, RandomState took these binomials from Generator. */
    const xt_dialect dialect = {draw->dialect.legacy && draw->dialect.variant == 0, 0};
    xt_reader from = xt_read_singly(source);
    for (size_t row = job->done; row < job->done + rows; row++) {
        const xt_number *pvals = draw->weights + row * draw->weights_stride;
        xt_number *counts = draw->out + row * width;
        int64_t trials = xt_whole(draw->trials, row);
        double rest = 1;
        for (size_t i = 0; i + 1 < width; rest -= pvals[i++].real) {
            xt_binomial binomial;
            xt_prepare_binomial(&binomial, trials, pvals[i].real / rest, dialect);
            if ((trials -= counts[i].whole = xt_read_binomial(&from, &binomial, dialect)) <= 0)
                break;
        }
        counts[width - 1].whole = trials;
    }
    return rows;
}

/* With Kahan's compensation, as NumPy sums them. */
static bool leave_room_for_the_last(const xt_number *pvals, size_t width) {
    double sum = 0, lost = 0;
    for (size_t i = 0; i + 1 < width; i++) {
        double term = pvals[i].real - lost, before = sum;
        sum += term;
        lost = (sum - before) - term;
    }
    return sum <= 1.0 + 1e-12;
}

bool xt_start_multinomial(xt_multivariate *draw, size_t rows) {
    const size_t width = draw->width;
    for (size_t row = 0; row < (draw->weights_stride ? rows : 1); row++) {
        const xt_number *pvals = draw->weights + row * width;
        if (!xt_all_within(&(xt_limit)XT_REALS(0.0, 1), pvals, width) ||
            !leave_room_for_the_last(pvals, width))
            return false;
    }
    draw->job = xt_new_job(advance_multinomial, rows, 64 * width);
    return xt_all_within(&(xt_limit)XT_WHOLES(0, XT_MOST_TRIALS), draw->trials.at,
                         draw->trials.stride ? rows : 1);
}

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
    const size_t width = draw->width, rows = rows_for_a_while(draw);
    const int64_t total = sum_of_colors(draw), sample = draw->trials.at->whole;
    const bool draws_the_rest = sample > total / 2;
    for (xt_number *row = next_row(draw), *end = row + rows * width; row < end; row += width) {
        int64_t wanted = draws_the_rest ? total - sample : sample, later = total;
        for (size_t i = 0; wanted > 0 && i + 1 < width; i++) {
            later -= colors[i].whole;
            wanted -= row[i].whole =
                xt_single_hypergeometric(source, colors[i].whole, later, wanted);
        }
        row[width - 1].whole = wanted;
        for (size_t i = 0; draws_the_rest && i < width; i++)
            row[i].whole = colors[i].whole - row[i].whole;
    }
    return rows;
}

bool xt_start_multivariate_hypergeometric(xt_multivariate *draw, size_t rows) {
    if (!xt_all_within(&(xt_limit)XT_WHOLES(0, XT_LARGEST_URN), draw->weights, draw->width))
        return false;
    const int64_t total = sum_of_colors(draw), sample = draw->trials.at->whole;
    draw->job = xt_new_job(advance_marginals, rows, 64 * draw->width);
    return total <= XT_LARGEST_URN && sample >= 0 && sample <= total;
}
