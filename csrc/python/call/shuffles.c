#include "shuffles.h"
#include "numpy_api.h"

typedef struct {
    xt_job job;
    xt_partner_rule rule;
    PyObject *list;
    bool shrank; /* another thread or a signal handler can do that between pieces */
} list_shuffle;

static size_t advance_list(xt_job *job, xt_source *source) {
    list_shuffle *shuffle = (list_shuffle *)job;
    uint32_t partners[XT_MOST_PARTNERS];
    const size_t last = job->total - job->done;
    size_t count = xt_pick_partners(source, shuffle->rule, (uint32_t)last, partners,
                                    xt_min(last, XT_MOST_PARTNERS));
    Py_BEGIN_CRITICAL_SECTION(shuffle->list);
    PyObject **items = ((PyListObject *)shuffle->list)->ob_item;
    shuffle->shrank = (size_t)PyList_GET_SIZE(shuffle->list) <= last;
    if (!shuffle->shrank)
        xt_swap_pointers((void **)items, last, partners, count);
    Py_END_CRITICAL_SECTION();
    return shuffle->shrank ? last : count;
}

PyObject *shuffle_list(Call *call, xt_partner_rule rule, GilUse gil_use) {
    PyObject *list = call->arg[0];
    if (!expect_argument(call, 0, list && PyList_CheckExact(list)) ||
        !expect(call, TOO_LARGE, 0, PyList_GET_SIZE(list) < UINT32_MAX))
        return PASS;
    size_t swaps = xt_max((size_t)PyList_GET_SIZE(list), 1) - 1;
    list_shuffle shuffle = {xt_new_job(advance_list, swaps, 8), rule, list, false};
    if (!run_job(&call->access, &shuffle.job, gil_use))
        return NULL;
    return shuffle.shrank ? PyErr_Format(PyExc_IndexError, "list index out of range")
                          : Py_NewRef(Py_None);
}

/* Whether an item is nothing but its bytes, to the shuffle that we stand in for. A view of some
 * fields of a structured array has the other fields among its bytes. NumPy moves those too in a
 * flat array and in `permuted`, and our engines never do. */
static bool moves_as_bytes(PyArrayObject *array, xt_partner_rule rule, bool apart) {
    const PyArray_Descr *descr = PyArray_DESCR(array);
    if (rule != XT_PARTNER_BELOW && (apart || PyArray_NDIM(array) == 1))
        return true;
    return !PyDataType_HASFIELDS(descr) &&
           (descr->type_num == NPY_OBJECT || !PyDataType_REFCHK(descr));
}

/* Whether two items may share a byte, as in a view of sliding windows. They do not if each axis
 * steps over all that the axes with shorter strides span. */
static bool may_overlap_itself(PyArrayObject *array) {
    const npy_intp *lengths = PyArray_DIMS(array), *strides = PyArray_STRIDES(array);
    for (int axis = 0; !PyArray_ISONESEGMENT(array) && axis < PyArray_NDIM(array); axis++) {
        npy_intp span = PyArray_ITEMSIZE(array);
        for (int other = 0; other < PyArray_NDIM(array); other++)
            if (other != axis && Py_ABS(strides[other]) <= Py_ABS(strides[axis]))
                span += (lengths[other] - 1) * Py_ABS(strides[other]);
        if (lengths[axis] > 1 && Py_ABS(strides[axis]) < span)
            return true;
    }
    return false;
}

PyObject *shuffle_array(Call *call, xt_partner_rule rule, PyObject *items, int axis, bool apart) {
    PyArrayObject *array = (PyArrayObject *)items;
    if (!expect_argument(call, 0,
                         items && PyArray_CheckExact(items) && axis < PyArray_NDIM(array) &&
                             PyArray_ISWRITEABLE(array) && PyArray_NBYTES(array) > 0 &&
                             moves_as_bytes(array, rule, apart)) ||
        !expect(call, TOO_LARGE, 0, (uint64_t)PyArray_DIM(array, axis) - 1 <= UINT32_MAX) ||
        !expect(call, OVERLAP, 0, rule == XT_PARTNER_BELOW || !may_overlap_itself(array)))
        return PASS;
    xt_shuffle shuffle = {.rule = rule,
                          .items = PyArray_DATA(array),
                          .length = (size_t)PyArray_DIM(array, axis),
                          .item_size = (size_t)PyArray_ITEMSIZE(array),
                          .stride = PyArray_STRIDE(array, axis)};
    xt_layout *lanes = &shuffle.lanes;
    for (int other = 0; other < PyArray_NDIM(array); other++)
        if (other != axis &&
            !xt_add_axis(lanes, (size_t)PyArray_DIM(array, other), PyArray_STRIDE(array, other)))
            return decline(call, UNUSUAL_SHAPES, 0);
    if (!apart && lanes->axes && lanes->strides[lanes->axes - 1] == (ptrdiff_t)shuffle.item_size)
        shuffle.item_size *= lanes->lengths[--lanes->axes]; /* lanes side by side move as one */
    if (apart)
        xt_shuffle_lanes_apart(&shuffle);
    else
        xt_shuffle_lanes_together(&shuffle, shuffle.length - 1);
    return run_job(&call->access, &shuffle.job,
                   PyDataType_REFCHK(PyArray_DESCR(array)) ? KEEP_GIL : RELEASE_GIL)
               ? Py_NewRef(Py_None)
               : NULL;
}
