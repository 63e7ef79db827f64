#include "distribution.h"

double xt_nanoseconds_of(const xt_draw *draw) {
    const double stated = draw->distribution->nanoseconds * (double)xt_max(draw->value_size / 8, 1);
    if (!draw->step)
        return fmax(2 * stated, 10);
    return stated ? stated : (double)xt_max(draw->least_bits, 2) / (draw->fixed_width ? 80 : 40);
}

bool xt_plan_sharing(const xt_draw *draw, const xt_source *source, xt_sharing *plan) {
    const xt_distribution *row = draw->distribution;
    *plan = (xt_sharing){
        *draw,    1,
        NULL,     row->lead_in ? row->lead_in : 64,
        SIZE_MAX, 12 * xt_max(draw->least_bits / 64, 1)}; /* attempts take 1 to 4 words */
    return (!row->adjust_sharing || row->adjust_sharing(draw, source, plan)) &&
           plan->unit.least_bits;
}
