#include "border.h"

static void widen(xt_range *range, double y, double margin) {
    assert(!isnan(y));
    const double slack = isinf(y) ? 0 : margin * (1 + fabs(y));
    *range = (xt_range){xt_lesser(y - slack, range->low), xt_greater(y + slack, range->high)};
}

void xt_trace_border(xt_border *border, xt_curve *curve, const void *constants, const double *turns,
                     size_t turn_count, double margin, xt_dialect dialect) {
    double left = curve(constants, 0, dialect);
    for (size_t i = 0; i < XT_BORDER_CELLS; i++) {
        const double right = curve(constants, (double)(i + 1) / XT_BORDER_CELLS, dialect);
        border->cells[i] = (xt_range){INFINITY, -INFINITY};
        widen(&border->cells[i], left, margin);
        widen(&border->cells[i], right, margin);
        left = right;
    }
    for (size_t i = 0; i < turn_count; i++)
        if (turns[i] >= 0 && turns[i] < 1)
            widen(&border->cells[(size_t)(turns[i] * XT_BORDER_CELLS)],
                  curve(constants, turns[i], dialect), margin);
}
