/* Checks a request's numbers against its row, and draws by one call of the generator. */
#include "direct_draw.h"
#include "python/call/overrides.h"

/* A row's values lie within 1e-200 and 1e200, or are 0 or infinite. With these limits, then,
 * neither the product nor the sum can give NumPy anything to warn of. */
#define LARGEST 1e100
#define SMALLEST_SCALE 1e-100
/* Such integers are exact as doubles, and their sums with a count fit 64 bits. */
#define LARGEST_WHOLE 0x1p52

XT_INLINE double value_at(Parameter parameter, npy_intp i) {
    return parameter.array ? ((double *)PyArray_DATA(parameter.array))[i] : parameter.single;
}

/* Whether SciPy's result would have this array's shape, and the usual strides. */
static bool has_plain_shape(PyArrayObject *array, PyArrayObject *like) {
    for (int axis = 0; axis < PyArray_NDIM(array); axis++)
        if (PyArray_DIM(array, axis) < 2)
            return false;
    return (PyArray_NDIM(array) == 1 || PyArray_IS_C_CONTIGUOUS(array)) &&
           (!like || PyArray_SAMESHAPE(array, like));
}

static bool read_array_between(Request *request, PyArrayObject *given, double low, double high,
                               bool is_whole, Parameter *parameter) {
    if (PyArray_TYPE(given) == NPY_INT64) {
        low = fmax(low, -LARGEST_WHOLE);
        high = fmin(high, LARGEST_WHOLE);
    } else if (is_whole || PyArray_TYPE(given) != NPY_DOUBLE) {
        return false;
    }
    if (PyArray_NDIM(given) == 0) {
        xt_number item = {0};
        const bool is_read = read_array_without_axes((PyObject *)given, false, &item);
        parameter->single = item.real;
        return is_read && item.real >= low && item.real <= high;
    }
    if (!has_plain_shape(given, request->like))
        return false;
    request->like = parameter->array =
        (PyArrayObject *)PyArray_FROM_OTF((PyObject *)given, NPY_DOUBLE, NPY_ARRAY_CARRAY_RO);
    if (!parameter->array)
        return false;
    const double *values = PyArray_DATA(parameter->array);
    int64_t outside = 0;
    for (npy_intp i = 0, count = PyArray_SIZE(given); i < count; i++)
        outside |= values[i] >= low && values[i] <= high ? 0 : 1;
    return !outside;
}

/* It takes only float64 and int64, since other types would change SciPy's arithmetic. */
static bool read_between(Request *request, PyObject *arg, double low, double high, bool is_whole,
                         Parameter *parameter) {
    int64_t whole;
    if (!arg)
        return false;
    if (PyArray_CheckExact(arg) || PyList_CheckExact(arg)) {
        PyArrayObject *array = (PyArrayObject *)as_array(arg);
        const bool is_read =
            array && read_array_between(request, array, low, high, is_whole, parameter);
        Py_XDECREF(array);
        return is_read;
    }
    if (!is_whole && (PyFloat_CheckExact(arg) || Py_IS_TYPE(arg, &PyDoubleArrType_Type))) {
        parameter->single = PyFloat_AS_DOUBLE(arg);
    } else if ((PyLong_CheckExact(arg) || Py_IS_TYPE(arg, &PyInt64ArrType_Type)) &&
               read_integer(arg, &whole) && fabs((double)whole) <= LARGEST_WHOLE) {
        parameter->single = (double)whole;
    } else {
        return false;
    }
    return parameter->single >= low && parameter->single <= high;
}

XT_INLINE npy_intp values_per_parameter(const Request *request) {
    return request->like ? PyArray_SIZE(request->like) : 1;
}

static bool are_shapes_ordered(const Request *request) {
    for (npy_intp i = 0, count = values_per_parameter(request); i < count; i++)
        if (value_at(request->shapes[0], i) >= value_at(request->shapes[1], i))
            return false;
    return true;
}

/* One distribution asks another for a single value with an empty tuple. */
static PyObject *size_of(const Request *request) {
    PyObject *size = request->given[request->names - 1];
    return size && !request->like && PyTuple_CheckExact(size) && !PyTuple_GET_SIZE(size) ? NULL
                                                                                         : size;
}

/* A size must be the shape of the arrays, or have one more axis before it. With that axis SciPy's
 * randint, the one row with IS_ORDERED, draws in another order than NumPy, so it is left out. */
static bool is_plain_size(const Request *request) {
    PyObject *size = size_of(request);
    PyArrayObject *like = request->like;
    const int axes = like ? PyArray_NDIM(like) : 0;
    Shape shape;
    if (absent(size))
        return axes <= MOST_ITERATED_AXES;
    if (!read_shape(size, &shape) || !shape.axes || shape.axes > MOST_ITERATED_AXES)
        return false;
    if (!like || has_shape(like, &shape))
        return true;
    return ITEM(request->row, IS_ORDERED) != Py_True && shape.axes == axes + 1 &&
           shape.lengths[0] > 1 &&
           PyArray_CompareLists(PyArray_DIMS(like), shape.lengths + 1, axes);
}

static bool read_numbers(Request *request) {
    PyObject *domains = ITEM(request->row, DOMAINS), **given = request->given;
    const Py_ssize_t shapes = PyTuple_GET_SIZE(domains);
    for (Py_ssize_t i = 0; i < shapes; i++) {
        PyObject *domain = ITEM(domains, i);
        if (!read_between(request, given[i], PyFloat_AS_DOUBLE(ITEM(domain, 0)),
                          PyFloat_AS_DOUBLE(ITEM(domain, 1)), ITEM(domain, 2) == Py_True,
                          &request->shapes[i]))
            return false;
    }
    const bool is_discrete = ITEM(request->row, IS_DISCRETE) == Py_True;
    PyObject *loc = given[shapes], *scale = is_discrete ? NULL : given[shapes + 1];
    return (ITEM(request->row, IS_ORDERED) != Py_True || are_shapes_ordered(request)) &&
           (!loc || read_between(request, loc, -LARGEST, LARGEST, is_discrete, &request->loc)) &&
           (!scale ||
            read_between(request, scale, SMALLEST_SCALE, LARGEST, false, &request->scale)) &&
           is_plain_size(request);
}

static PyObject *find_generator(const Request *request) {
    PyObject *given = request->random_state;
    int64_t seed;
    if (absent(given))
        return PyObject_GetAttr(request->dist, own_state_name);
    if (read_int(given, &seed) && seed >= 0 && seed <= UINT32_MAX)
        return PyObject_CallOneArg(ITEM(request->row, SEEDER), given);
    return Py_NewRef(given);
}

/* The generator's method for this row, if that is NumPy's own or our drop-in's. Otherwise NULL. */
static PyObject *method_of(PyObject *generator, PyObject *draws) {
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(draws); i += 3) {
        if (!PyObject_TypeCheck(generator, (PyTypeObject *)ITEM(draws, i)) ||
            attributes_of(generator))
            continue;
        PyObject *method = _PyType_LookupRef(Py_TYPE(generator), ITEM(draws, i + 1));
        if (method && (method == ITEM(draws, i + 2) || Py_IS_TYPE(method, &binding_type)))
            return method;
        Py_XDECREF(method);
    }
    return NULL;
}

/* Takes over a float or a new array. It rounds twice, as SciPy's two ufuncs do. */
static PyObject *scale_and_shift(const Request *request, PyObject *drawn, Parameter scale,
                                 Parameter loc) {
    if (!drawn)
        return NULL;
    if (!PyArray_Check(drawn)) {
        PyObject *scalar = PyArrayScalar_New(Double);
        if (scalar)
            PyArrayScalar_ASSIGN(scalar, Double,
                                 PyFloat_AS_DOUBLE(drawn) * scale.single + loc.single);
        Py_DECREF(drawn);
        return scalar;
    }
    double *values = PyArray_DATA((PyArrayObject *)drawn);
    const npy_intp count = PyArray_SIZE((PyArrayObject *)drawn);
    const npy_intp period = request->like ? values_per_parameter(request) : count;
    NPY_BEGIN_THREADS_DEF;
    NPY_BEGIN_THREADS_THRESHOLDED(count);
    for (double *part = values; part < values + count; part += period)
        for (npy_intp i = 0; i < period; i++)
            part[i] = part[i] * value_at(scale, i) + value_at(loc, i);
    NPY_END_THREADS;
    return drawn;
}

/* Takes over an integer or a new array. On Windows, RandomState's counts have 32 bits. */
static PyObject *shift_counts(const Request *request, PyObject *drawn) {
    const Parameter loc = request->loc;
    int64_t single;
    if (drawn && !PyArray_Check(drawn) && read_integer(drawn, &single)) {
        Py_SETREF(drawn, PyLong_FromLongLong(single + (int64_t)loc.single));
        return drawn;
    }
    if (drawn)
        Py_SETREF(drawn, PyArray_FROM_OT(drawn, NPY_INT64));
    if (drawn && (loc.array || loc.single != 0)) {
        int64_t *values = PyArray_DATA((PyArrayObject *)drawn);
        const npy_intp period = values_per_parameter(request);
        for (npy_intp i = 0, count = PyArray_SIZE((PyArrayObject *)drawn); i < count; i++)
            values[i] += (int64_t)value_at(loc, loc.array ? i % period : 0);
    }
    return drawn;
}

static PyObject *call_generator(const Request *request, PyObject *generator, PyObject *method) {
    PyObject *arguments = ITEM(request->row, ARGUMENTS), *size = size_of(request);
    PyObject *all[2 + MOST_SHAPES] = {generator}, *implied_size = NULL;
    const Py_ssize_t count = PyTuple_GET_SIZE(arguments);
    for (Py_ssize_t i = 0, shape = 0; i < count; i++)
        all[1 + i] =
            ITEM(arguments, i) == Py_Ellipsis ? request->given[shape++] : ITEM(arguments, i);
    if (absent(size) && request->like) {
        size = implied_size =
            PyArray_IntTupleFromIntp(PyArray_NDIM(request->like), PyArray_DIMS(request->like));
        if (!size)
            return NULL;
    }
    all[1 + count] = size;
    PyObject *drawn =
        PyObject_Vectorcall(method, all, 1 + (size_t)count, absent(size) ? NULL : size_keyword);
    Py_XDECREF(implied_size);
    return drawn;
}

static PyObject *draw(const Request *request, PyObject *generator, PyObject *method) {
    static const Parameter NO_SHIFT = {.single = -0.0}; /* 0.0 would change the sign of a zero */
    PyObject *drawn = call_generator(request, generator, method), *then = ITEM(request->row, THEN);
    if (ITEM(request->row, IS_DISCRETE) == Py_True)
        return shift_counts(request, drawn);
    if (then != Py_None && (drawn = scale_and_shift(request, drawn, request->shapes[0], NO_SHIFT)))
        Py_SETREF(drawn, PyObject_CallOneArg(then, drawn));
    return scale_and_shift(request, drawn, request->scale, request->loc);
}

PyObject *draw_directly(Request *request) {
    PyObject *generator = read_numbers(request) ? find_generator(request) : NULL;
    if (!generator && PyErr_Occurred())
        clear_conversion_error();
    PyObject *method = generator ? method_of(generator, ITEM(request->row, DRAWS)) : NULL;
    PyObject *result = method ? draw(request, generator, method) : PASS;
    Py_XDECREF(method);
    Py_XDECREF(generator);
    for (int i = 0; i < MOST_SHAPES; i++)
        Py_XDECREF(request->shapes[i].array);
    Py_XDECREF(request->loc.array);
    Py_XDECREF(request->scale.array);
    return result;
}
