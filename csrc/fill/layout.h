/* The places of an array's items, counted in C order. */
#ifndef XT_LAYOUT_H
#define XT_LAYOUT_H
#include "common.h"

#define XT_MOST_AXES 8 /* after those that follow on from each other are merged */

typedef struct {
    int axes;
    size_t lengths[XT_MOST_AXES];
    ptrdiff_t strides[XT_MOST_AXES];
} xt_layout;

/* Adds an innermost axis. Returns false if there is no room for it. */
XT_INLINE bool xt_add_axis(xt_layout *layout, size_t length, ptrdiff_t stride) {
    int last = layout->axes - 1;
    if (length == 1)
        return true;
    if (last < 0 || layout->strides[last] != stride * (ptrdiff_t)length) {
        if (++last == XT_MOST_AXES)
            return false;
        layout->axes++;
        layout->lengths[last] = 1;
    }
    layout->lengths[last] *= length;
    layout->strides[last] = stride;
    return true;
}

XT_INLINE size_t xt_layout_size(const xt_layout *layout) {
    size_t size = 1;
    for (int axis = 0; axis < layout->axes; axis++)
        size *= layout->lengths[axis];
    return size;
}

XT_INLINE ptrdiff_t xt_offset_of(const xt_layout *layout, size_t index) {
    ptrdiff_t offset = 0;
    for (int axis = layout->axes - 1; axis > 0; index /= layout->lengths[axis--])
        offset += (ptrdiff_t)(index % layout->lengths[axis]) * layout->strides[axis];
    return layout->axes ? offset + (ptrdiff_t)index * layout->strides[0] : 0;
}

#endif
