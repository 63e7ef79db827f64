/* choice, with a row for each trial. */
#include "choice.h"

#include "python/engines/streams.h"
#include "samplers/numpy/choice.h"
#include "samplers/numpy/integers.h"

static bool read_p(Call *call, Choice *choice, size_t trials) {
    PyArrayObject *p = choice->p = contiguous_array_of(call, P, NPY_DOUBLE);
    if (!p || PyArray_NDIM(p) != 2)
        return p && read_probabilities(call, choice);
    choice->has_p_for_each = true;
    if (!expect(call, UNUSUAL_SHAPES, P,
                (size_t)PyArray_DIM(p, 0) == trials && PyArray_DIM(p, 1) == choice->population))
        return false;
    const double *all = PyArray_DATA(p);
    const size_t count = (size_t)PyArray_SIZE(p);
    choice->error_of_sums = xt_error_of_sums(all, (size_t)choice->population, trials);
    if (!expect(call, UNUSUAL_VALUES, P, choice->error_of_sums < tolerance_of_sum(call, choice)))
        return false;
    /* Asking NumPy takes about as long as looking through this many. */
    const bool is_safe = count > 4096 ? underflow_is_ignored() || !has_tiny_weight(all, count)
                                      : !has_tiny_weight(all, count) || underflow_is_ignored();
    return expect(call, FLOATING_POINT_ERROR, P, is_safe && !PyErr_Occurred());
}

static bool pick_with_replacement(Call *call, const Choice *choice, PyArrayObject *picks,
                                  int64_t workers) {
    const size_t population = (size_t)choice->population;
    const xt_number bounds[] = {{.whole = 0}, {.whole = choice->population}, {.whole = 1}};
    xt_draw draw;
    xt_stream_fill fill = new_stream_fill(call, &draw, bounds);
    fill.out = PyArray_DATA(picks);
    fill.row_length = (size_t)PyArray_SIZE(picks) / fill.trial_count;
    if (choice->has_p_for_each) {
        xt_start_weighted_for_trials(&draw, population, choice->error_of_sums);
        fill.parameters[0] = (xt_column){PyArray_DATA(choice->p), population};
        fill.prepare_trial = xt_prepare_weighted_trial;
    } else if (choice->p) {
        xt_prepare_weighted(&draw, choice->sums, population, (size_t)PyArray_SIZE(picks));
    } else {
        xt_start_draw(&draw, &xt_integers, XT_NO_DIALECT);
        draw.value_size = sizeof(int64_t);
        xt_prepare_for_streams(&draw, &fill);
    }
    return run_stream_fill(call, &fill, workers);
}

/* Without replacement each trial in turn runs a Generator's whole choice. The job counts trials. */
typedef struct {
    xt_job job;
    Call one; /* with no lock, since the job holds that */
    Choice *choice;
    xt_xoshiro *trials;
    int64_t *picks;
    size_t count; /* for each trial */
} DistinctPicks;

static bool take_trial(Call *call, Choice *choice, size_t trial, size_t count) {
    if (choice->p) {
        const size_t first = choice->has_p_for_each ? trial * (size_t)choice->population : 0;
        if (!take_weights(call, choice, (const double *)PyArray_DATA(choice->p) + first))
            return false;
    }
    return can_pick_distinct(call, choice, count);
}

static bool pick_for_trial(DistinctPicks *all, size_t trial) {
    take_trial(&all->one, all->choice, trial, all->count); /* pick_distinct saw that it succeeds */
    all->one.access.source.engine = xt_xoshiro_view(&all->trials[trial]);
    return pick_indices(&all->one, all->choice, all->picks + trial * all->count, all->count);
}

static size_t advance_distinct(xt_job *job, xt_source *source) {
    DistinctPicks *all = (DistinctPicks *)job;
    const size_t trials =
        xt_min(job->total - job->done, 1 + XT_BLOCK / (size_t)all->choice->population);
    for (size_t i = 0; i < trials && !source->stopped; i++)
        source->stopped = !pick_for_trial(all, job->done + i);
    return trials;
}

static PyObject *pick_distinct(Call *call, Choice *choice, PyArrayObject *picks) {
    const size_t trials = trials_of(call), count = (size_t)PyArray_SIZE(picks) / trials;
    if (choice->p) { /* a copy, which no other thread can change after the checks below */
        Py_SETREF(choice->p, (PyArrayObject *)PyArray_NewCopy(choice->p, NPY_CORDER));
        if (!choice->p)
            return NULL;
    }
    if (choice->has_p_for_each && !make_room_for_sums(call, choice))
        return PASS;
    for (size_t trial = 0; trial < (choice->has_p_for_each ? trials : 1); trial++)
        if (!take_trial(call, choice, trial, count))
            return PASS;
    DistinctPicks all = {.job = {.advance = advance_distinct, .total = trials},
                         .one = *call,
                         .choice = choice,
                         .trials = states_of(call),
                         .picks = PyArray_DATA(picks),
                         .count = count};
    open_access(&all.one.access, call->access.source.engine, call->access.owner, NULL, 0);
    return run_job(&call->access, &all.job, SHARE_GIL) ? Py_NewRef(picks) : NULL;
}

static PyObject *choose(Call *call, Choice *choice) {
    int64_t workers;
    if (!read_workers_of(call, &workers))
        return PASS;
    const Target target = target_of(call, NPY_INT64, 0);
    PyArrayObject *picks = target_array(call, &target, (npy_intp)trials_of(call), NULL);
    if (!picks || (PyObject *)picks == PASS)
        return (PyObject *)picks;
    const int axes = PyArray_NDIM(picks) + (choice->items ? PyArray_NDIM(choice->items) : 0);
    PyObject *result;
    if (PyArray_SIZE(picks) == 0 || axes > MOST_ITERATED_AXES)
        result = decline(call, UNUSUAL_SHAPES, SIZE);
    else if (!choice->replace)
        result = pick_distinct(call, choice, picks);
    else
        result = pick_with_replacement(call, choice, picks, workers) ? Py_NewRef(picks) : NULL;
    Py_DECREF(picks);
    return result && result != PASS ? items_at(choice, result) : result;
}

PyObject *choice_for_trials(Call *call) {
    Choice choice;
    const bool plain = start_choice(call, &choice) &&
                       expect_argument(call, AXIS, !choice.items || choice.axis == 0) &&
                       (absent(call->arg[P]) || read_p(call, &choice, trials_of(call)));
    PyObject *result = plain ? choose(call, &choice) : PASS;
    end_choice(&choice);
    return result;
}
