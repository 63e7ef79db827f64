/* trials.generator(): Generator's distributions, with a row for each trial of a Streams. */
#include "methods.h"

#include "python/engines/streams.h"
#include "samplers/numpy/table.h"

/* Ctrl-C can stop a zipf that rejects for ever in a single generator, but not across trials. */
static Why surely_ends(const Binding *binding, const xt_column *a, size_t count, const void *row) {
    const bool ends = xt_all_within(&(xt_limit)XT_ZIPF_SURELY_ENDS, a->at, a->stride ? count : 1);
    return (Why){ends ? NO_REASON : UNUSUAL_VALUES, binding->parameter_at[0]};
}

static PyObject *draw_distribution(Call *call) {
    xt_draw draw;
    Target target;
    ParameterRules rules;
    if (!start_draw(call, false, &draw, &target) || !find_parameter_rules(call, &draw, &rules))
        return PASS;
    target.orders = NPY_ARRAY_C_CONTIGUOUS;
    if (draw.distribution == &xt_generator_zipf)
        rules.valid = surely_ends;
    return deliver_for_trials(call, &draw, &target, &rules);
}

const Family trials_generator_family = {"trials_generator", streams_entry, NULL,
                                        xt_generator_distributions, draw_distribution};
