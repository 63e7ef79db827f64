#include "tensors.h"
#include "samplers/torch/draws.h"

/* What _hosts/torch/layout.py gives, in this order. The functions are torch.Tensor's own. */
enum {
    TENSOR,
    PARAMETER,
    DTYPES,
    DTYPE_OF,
    NUMEL,
    DATA_PTR,
    IS_CONTIGUOUS,
    SHAPE_OF,
    STRIDES_OF,
    AXES_OF,
    PARTS
};
static PyObject *parts;

static PyObject *ask(int question, PyObject *tensor) {
    return PyObject_CallOneArg(PyTuple_GET_ITEM(parts, question), tensor);
}

/* -1 for an error. A bool counts as a number. */
static int64_t ask_number(int question, PyObject *tensor) {
    PyObject *answer = ask(question, tensor);
    const int64_t number = answer ? PyLong_AsLongLong(answer) : -1;
    Py_XDECREF(answer);
    return number;
}

static xt_dtype dtype_of(PyObject *tensor) {
    PyObject *dtype = ask(DTYPE_OF, tensor), *known = PyTuple_GET_ITEM(parts, DTYPES);
    int place = 0;
    while (place < XT_T_DTYPES && PyTuple_GET_ITEM(known, place) != dtype)
        place++;
    Py_XDECREF(dtype);
    return (xt_dtype)place;
}

/* Whether each stride is the product of the lengths of the axes that have smaller ones. */
static bool is_dense(PyObject *tensor, int64_t count) {
    PyObject *shape = ask(SHAPE_OF, tensor), *strides = shape ? ask(STRIDES_OF, tensor) : NULL;
    const bool are_tuples = strides && PyTuple_Check(shape) && PyTuple_Check(strides) &&
                            PyTuple_GET_SIZE(shape) == PyTuple_GET_SIZE(strides);
    int64_t covered = 1, length, stride;
    for (Py_ssize_t axis = 0; are_tuples && axis < PyTuple_GET_SIZE(shape); axis++)
        if (read_int(PyTuple_GET_ITEM(shape, axis), &length) && length > 1 &&
            read_int(PyTuple_GET_ITEM(strides, axis), &stride) && stride == covered)
            covered *= length, axis = -1;
    Py_XDECREF(shape);
    Py_XDECREF(strides);
    return covered == count;
}

static bool read_plain_tensor(Call *call, int place, Tensor *tensor) {
    PyObject *given = call->arg[place];
    int64_t count, is_contiguous, address;
    if (!expect(call, TOO_SMALL, place, (count = ask_number(NUMEL, given)) >= XT_NORMAL_GROUP) ||
        !expect_argument(call, place, (tensor->dtype = dtype_of(given)) < XT_T_DTYPES) ||
        !expect_argument(call, place, (is_contiguous = ask_number(IS_CONTIGUOUS, given)) >= 0) ||
        !expect(call, SCATTERED, place, is_contiguous || is_dense(given, count)) ||
        !expect_argument(call, place,
                         (address = ask_number(DATA_PTR, given)) > 0 &&
                             (size_t)address % xt_size_of(tensor->dtype) == 0))
        return false;
    tensor->data = (char *)(uintptr_t)address, tensor->count = (size_t)count;
    tensor->is_contiguous = is_contiguous;
    return true;
}

bool read_tensor(Call *call, int place, Tensor *tensor) {
    PyObject *type = call->arg[place] ? (PyObject *)Py_TYPE(call->arg[place]) : NULL;
    if (expect_argument(call, place,
                        type == PyTuple_GET_ITEM(parts, TENSOR) ||
                            type == PyTuple_GET_ITEM(parts, PARAMETER)) &&
        read_plain_tensor(call, place, tensor))
        return true;
    clear_conversion_error();
    return false;
}

bool has_one_axis(PyObject *tensor) { return ask_number(AXES_OF, tensor) == 1; }

bool have_same_shape(PyObject *first, PyObject *second) {
    PyObject *one = ask(SHAPE_OF, first), *other = one ? ask(SHAPE_OF, second) : NULL;
    const bool same = other && PyObject_RichCompareBool(one, other, Py_EQ) == 1;
    Py_XDECREF(one);
    Py_XDECREF(other);
    return same;
}

static PyObject *describe_tensors(PyObject *module, PyObject *given) {
    if (!PyTuple_Check(given) || PyTuple_GET_SIZE(given) != PARTS ||
        !PyTuple_Check(PyTuple_GET_ITEM(given, DTYPES)) ||
        PyTuple_GET_SIZE(PyTuple_GET_ITEM(given, DTYPES)) != XT_T_DTYPES)
        return PyErr_Format(PyExc_TypeError, "expected the tuple that tensors.c describes");
    parts = Py_NewRef(given); /* an earlier one stays alive, as it may be in use */
    Py_RETURN_NONE;
}

PyMethodDef torch_tensor_functions[] = {
    {"describe_tensors", describe_tensors, METH_O,
     "describe_tensors(parts, /)\n--\n\nTakes PyTorch's classes, dtypes and accessors."},
    {0},
};
