#include "generator.h"
#include "fill/threads.h"
#include "python/call/workers.h"

/* CPUGeneratorImpl, as the C++ libraries of Linux and macOS lay it out. _hosts/torch/layout.py
 * proves that. Two spare normals follow, which our draws do not use. */
typedef struct {
    const void *class_table;
    uint64_t references;
    xt_mutex mutex;
    int8_t device_type, device_index;
    uint64_t dispatch_keys;
    PyObject *python_object;
    uint64_t seed;
    int32_t left; /* one more than the unread words */
    bool is_seeded;
    uint32_t next, block[XT_MT_WORDS];
} TorchGenerator;

static const void *proven_class;
static PyObject *get_num_threads;

static TorchGenerator *inside_of(PyObject *generator) {
    static PyObject *name;
    if (!name && !(name = PyUnicode_InternFromString("_cdata")))
        return NULL;
    PyObject *address = PyObject_GetAttr(generator, name);
    TorchGenerator *inside = address ? PyLong_AsVoidPtr(address) : NULL;
    Py_XDECREF(address);
    return inside;
}

bool in_torch_generator(Call *call) {
    /* A subclass could answer for `_cdata` with any number. */
    const bool is_plain = Py_IS_TYPE(call->self, (PyTypeObject *)call->binding->owner);
    TorchGenerator *inside = is_plain ? inside_of(call->self) : NULL;
    if (!expect(call, UNKNOWN_STATE, NO_PLACE, inside && inside->class_table == proven_class))
        return false;
    open_access(&call->access, (xt_engine){XT_MT19937, inside->block, NULL}, call->self, NULL, 0);
    return true;
}

bool choose_torch_workers(const xt_draw *draw, size_t count, xt_workers *workers) {
    if (!choose_workers(DEFAULT_WORKERS, (double)count * xt_nanoseconds_of(draw), workers))
        return false;
    if (workers->count == 1)
        return true;
    int64_t most = 1;
    PyObject *answer = PyObject_CallNoArgs(get_num_threads);
    if (!answer)
        return false;
    read_int(answer, &most);
    Py_DECREF(answer);
    workers->count = xt_min(workers->count, xt_max((size_t)most, 1));
    return true;
}

PyObject *run_on_generator(Call *call, TorchWork *work, void *context, bool is_brief,
                           PyObject *result) {
    char *block = call->access.source.engine.words;
    TorchGenerator *inside = (TorchGenerator *)(block - offsetof(TorchGenerator, block));
    PyThreadState *detached = is_brief && xt_try_lock(&inside->mutex) ? NULL : PyEval_SaveThread();
    if (detached)
        xt_lock_or_sleep(&inside->mutex);
    uint32_t used = (uint32_t)(XT_MT_WORDS + 1 - inside->left);
    const bool cursors_agree = inside->left == 1 || used == inside->next;
    if (cursors_agree) {
        work(&(xt_source){.engine = {XT_MT19937, block, &used}}, context);
        inside->next = used, inside->left = (int32_t)(XT_MT_WORDS + 1 - used);
    }
    xt_unlock(&inside->mutex);
    if (detached)
        PyEval_RestoreThread(detached);
    return cursors_agree ? Py_NewRef(result) : decline(call, UNKNOWN_STATE, NO_PLACE);
}

static PyObject *read_generator(PyObject *module, PyObject *generator) {
    static const xt_mutex FREE = XT_NEW_MUTEX;
    const TorchGenerator *inside = inside_of(generator);
    if (!inside)
        return NULL;
    if (memcmp(&inside->mutex, &FREE, sizeof FREE) != 0 || inside->device_type != 0 ||
        inside->device_index != -1 || (inside->python_object && inside->python_object != generator))
        Py_RETURN_NONE;
    return Py_BuildValue("KiIy#", (unsigned long long)inside->seed, inside->left, inside->next,
                         inside->block, (Py_ssize_t)sizeof inside->block);
}

/* A mutex that checks for errors refuses a second lock by the same thread, and C++ then throws. */
static PyObject *call_while_locked(PyObject *module, PyObject *args) {
    PyObject *generator, *function;
    TorchGenerator *inside;
    if (!PyArg_ParseTuple(args, "OO", &generator, &function) || !(inside = inside_of(generator)))
        return NULL;
#ifdef _WIN32
    return PyErr_Format(PyExc_NotImplementedError, "PyTorch's mutex is another kind here");
#else
    pthread_mutexattr_t checking;
    pthread_mutexattr_init(&checking);
    pthread_mutexattr_settype(&checking, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&inside->mutex, &checking);
    pthread_mutexattr_destroy(&checking);
    pthread_mutex_lock(&inside->mutex);
    PyObject *result = PyObject_CallNoArgs(function);
    pthread_mutex_unlock(&inside->mutex);
    return result;
#endif
}

static PyObject *recognise_generator(PyObject *module, PyObject *args) {
    PyObject *generator, *function;
    TorchGenerator *inside;
    if (!PyArg_ParseTuple(args, "OO", &generator, &function) || !(inside = inside_of(generator)))
        return NULL;
    get_num_threads = Py_NewRef(function);
    proven_class = inside->class_table;
    Py_RETURN_NONE;
}

PyMethodDef torch_generator_functions[] = {
    {"read_torch_generator", read_generator, METH_O,
     "read_torch_generator(generator, /)\n--\n\nIts seed, two cursors and block, or None if what "
     "lies before them is not as expected."},
    {"call_while_torch_is_locked", call_while_locked, METH_VARARGS,
     "call_while_torch_is_locked(generator, function, /)\n--\n\nThe function fails if it takes the "
     "generator's mutex."},
    {"recognise_torch_generator", recognise_generator, METH_VARARGS,
     "recognise_torch_generator(generator, get_num_threads, /)\n--\n\nAccepts those of the same "
     "C++ class."},
    {0},
};
