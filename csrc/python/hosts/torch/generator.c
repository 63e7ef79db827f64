#include "generator.h"

static bool is_ordinary(const TorchState *state) {
    const bool cursors_agree = state->left == 1 || state->left + state->next == XT_MT_WORDS + 1;
    return cursors_agree && (!state->has_spare || isfinite(state->spare));
}

static void draw_on(TorchState *state, const TorchCall *call, TorchWork *work,
                    const void *context) {
    uint32_t used = (uint32_t)(XT_MT_WORDS + 1 - state->left);
    xt_spare spare = {state->has_spare, state->spare};
    work(call, &(xt_source){.engine = {XT_MT19937, state->block, &used}, .spare = &spare}, context);
    /* A new generator's `next` stays 0 until a word is drawn. */
    const bool took_only_spare = call->tensor.count == 1 && state->has_spare && !spare.waiting;
    if (!took_only_spare)
        state->next = used;
    state->left = (int32_t)(XT_MT_WORDS + 1 - used);
    state->has_spare = spare.waiting;
    state->spare = spare.value;
}

Refusal run_on_generator(const TorchCall *call, TorchWork *work, const void *context) {
    TorchState *state = &call->generator->state;
    xt_lock_or_sleep(&call->generator->mutex);
    const bool can_draw = is_ordinary(state);
    if (call->change)
        call->change->before = *state;
    if (can_draw)
        draw_on(state, call, work, context);
    if (call->change)
        call->change->after = *state;
    xt_unlock(&call->generator->mutex);
    return can_draw ? NOT_REFUSED : ODD_STATE;
}

static PyObject *read_generator(PyObject *module, PyObject *address) {
    const TorchGenerator *inside = PyLong_AsVoidPtr(address);
    if (!inside)
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
    const TorchState *state = &inside->state;
    return Py_BuildValue("iiKiIy#Nd", inside->device_type, inside->device_index,
                         (unsigned long long)state->seed, state->left, state->next, state->block,
                         (Py_ssize_t)sizeof state->block, PyBool_FromLong(state->has_spare),
                         state->spare);
}

/* A mutex that checks for errors refuses a second lock by the same thread, and C++ then throws.
 * The bytes of a mutex prove nothing, since Apple's change at its first lock. */
static PyObject *call_while_locked(PyObject *module, PyObject *args) {
    PyObject *function;
    unsigned long long address;
    if (!PyArg_ParseTuple(args, "KO", &address, &function))
        return NULL;
#ifdef _WIN32
    return PyErr_Format(PyExc_NotImplementedError, "PyTorch's mutex is another kind here");
#else
    pthread_mutex_t *mutex = &((TorchGenerator *)(uintptr_t)address)->mutex;
    pthread_mutexattr_t checking;
    pthread_mutexattr_init(&checking);
    pthread_mutexattr_settype(&checking, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_destroy(mutex);
    pthread_mutex_init(mutex, &checking);
    pthread_mutexattr_destroy(&checking);
    pthread_mutex_lock(mutex);
    PyObject *result = PyObject_CallNoArgs(function);
    pthread_mutex_unlock(mutex);
    return result;
#endif
}

PyMethodDef torch_generator_functions[] = {
    {"read_torch_generator", read_generator, METH_O,
     "read_torch_generator(address, /)\n--\n\nIts device's type and index, its seed, two cursors "
     "and block, whether it has a spare normal, and that."},
    {"call_while_torch_is_locked", call_while_locked, METH_VARARGS,
     "call_while_torch_is_locked(address, function, /)\n--\n\nThe function fails if it takes the "
     "generator's mutex."},
    {0},
};
