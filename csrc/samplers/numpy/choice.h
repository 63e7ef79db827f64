/* The indices that NumPy's choice picks, where they are more than integers or a shuffle. */
#ifndef XT_CHOICE_H
#define XT_CHOICE_H
#include "sampling/distribution.h"
#include "sampling/job.h"
#include "sampling/pick_set.h"

/* Writes the running sums of p, and says whether none of it is negative or NaN. */
bool xt_running_sums(const double *p, double *sums, size_t population);

/* Prepares the draw of `count` indices with replacement. The sums must outlive it. With a count of
 * 0 it builds no table, and gives indices whatever the sums are. */
void xt_prepare_weighted(xt_draw *draw, const double *sums, size_t population, size_t count);

/* With replacement, where each trial has its own p as the fill's first parameter. Another thread
 * may change that after its check, and the draws then still give indices.
 *
 * xt_error_of_sums is that check. It returns the largest distance of a row's sum from 1, which the
 * draw takes as its `error`. If any p is negative or NaN, the result is at least 1, or NaN. */
double xt_error_of_sums(const double *p, size_t population, size_t rows);
void xt_start_weighted_for_trials(xt_draw *draw, size_t population, double error);
bool xt_prepare_weighted_trial(xt_draw *own, xt_source *source, const xt_column *parameters,
                               size_t count);

/* Without replacement. The job counts picks. */
typedef struct {
    xt_job job;
    int64_t *picks;
    size_t population;
    /* With weights: a copy of p in which picks become 0, and the draws left on the present sums. */
    double *p, *sums;
    size_t left_in_round;
    xt_pick_set set; /* without weights; it starts empty */
} xt_distinct_picks;

void xt_start_weighted_picks(xt_distinct_picks *picks, size_t count);
void xt_start_floyds_picks(xt_distinct_picks *picks, size_t count);

#endif
