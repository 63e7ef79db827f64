/* The count is found inside a program's call, amid its mocks and perhaps at its exit. So this reads
 * C's environment and plain dictionaries, and needs no Python code to get its answer. */
#include "workers.h"
#include "binding.h"
#include "observers.h"

#include "fill/processors.h"

#define MOST_UNASKED 8
#define SPACES " \t\n\v\f\r"

/* A number of threads, and for `xotwist info` where it came from. */
typedef struct {
    size_t count;
    const char *source;
} Limit;

static const Limit NO_LIMIT = {SIZE_MAX, NULL};

static Limit lesser(Limit first, Limit second) {
    return second.count < first.count ? second : first;
}

/* Each is a count, EVERY_PROCESSOR, or 0 if it is not set. */
typedef struct {
    int64_t workers, openmp, cpu_count;
    char mistake[41]; /* the start of XOTWIST_WORKERS, if that is something else */
} Variables;

static PyObject *modules; /* the real sys.modules */

/* PyTorch's kernels take it without the GIL, so its holder calls no Python. */
static xt_mutex settings_mutex = XT_NEW_MUTEX;

static struct {
    int64_t chosen;           /* by install(), in this very process */
    int64_t cpu_count_option; /* -X cpu_count, or 0; -1 means to ignore PYTHON_CPU_COUNT */
    int64_t outside_limit;    /* from threadpoolctl, or 0 */
    size_t quota;             /* 0 until it is needed */
    Variables variables;
    bool has_variables; /* from the first large draw on, so a script can set them until then */
    bool is_child, can_warn;
} settings;

/* Reads a count or -1 from the text up to `stop`. Anything else gives 0. */
static int64_t count_in(const char *text, char stop) {
    if (!text)
        return 0;
    text += strspn(text, SPACES);
    const size_t length = strncmp(text, "-1", 2) == 0 ? 2 : strspn(text, "0123456789");
    const char next = text[length + strspn(text + length, SPACES)];
    return length < 10 && (!next || next == stop) ? atol(text) : 0;
}

static Variables read_variables(void) {
    const char *text = getenv("XOTWIST_WORKERS");
    Variables found = {
        .workers = count_in(text, '\0'),
        .openmp = count_in(getenv("OMP_NUM_THREADS"), ','), /* a count for each level of nesting */
        .cpu_count = count_in(Py_GETENV("PYTHON_CPU_COUNT"), '\0'),
    };
    if (text && !found.workers && text[strspn(text, SPACES)])
        strncpy(found.mistake, text, sizeof found.mistake - 1);
    return found;
}

/* It writes to C's stderr, since sys.stderr may be a mock. */
static void warn_once(const char *mistake) {
    if (settings.can_warn)
        fprintf(stderr,
                "xotwist uses one thread: XOTWIST_WORKERS is '%s', but must be a count or -1\n",
                mistake);
    settings.can_warn = false;
}

/* Returns a new reference, or NULL without an exception. */
static PyObject *item_of(PyObject *dict, const char *key) {
    PyObject *item = NULL;
#if PY_VERSION_HEX >= 0x030D0000
    if (dict && PyDict_GetItemStringRef(dict, key, &item) < 0)
        PyErr_Clear(); /* memory ran out */
#else
    if (dict)
        item = Py_XNewRef(PyDict_GetItemString(dict, key));
#endif
    return item;
}

/* Likewise. A mock in the module's place has no globals. */
static PyObject *global_of(const char *module_name, const char *name) {
    PyObject *module = item_of(modules, module_name);
    const bool is_real = module && PyModule_Check(module);
    PyObject *value = is_real ? item_of(PyModule_GetDict(module), name) : NULL;
    Py_XDECREF(module);
    return value;
}

static bool is_multiprocessing_child(void) {
    PyObject *parent = global_of("multiprocessing.process", "_parent_process");
    /* A spawned child has no parent yet while it imports the main module. */
    PyObject *process = global_of("multiprocessing.process", "_current_process");
    PyObject *attributes = process ? PyObject_GenericGetDict(process, NULL) : NULL;
    if (process && !attributes)
        PyErr_Clear(); /* it is None, at the exit */
    PyObject *inheriting = item_of(attributes, "_inheriting");
    const bool is_child = !absent(parent) || inheriting == Py_True;
    Py_XDECREF(inheriting);
    Py_XDECREF(attributes);
    Py_XDECREF(process);
    Py_XDECREF(parent);
    return is_child;
}

static void look_for_parent(void) {
    if (!settings.has_variables && is_multiprocessing_child())
        settings.is_child = true;
}

static Limit stated_processors(void) {
    if (settings.cpu_count_option > 0)
        return (Limit){(size_t)settings.cpu_count_option, "-X cpu_count"};
    const int64_t count =
        (settings.has_variables ? settings.variables : read_variables()).cpu_count;
    return count > 0 && !settings.cpu_count_option ? (Limit){(size_t)count, "PYTHON_CPU_COUNT"}
                                                   : NO_LIMIT;
}

static Limit usable_processors(void) {
    if (!settings.quota)
        settings.quota = xt_cpu_quota();
    const Limit allowed = {xt_survey_processors(), "the processors that this process may use"};
    const Limit quota = {settings.quota, "the CPU quota of this process's cgroup"};
    return lesser(lesser(allowed, quota), stated_processors());
}

/* Every count that is asked for goes through here, which is the one clamp on their size. */
static Limit as_asked(int64_t count, const char *source) {
    const Limit most = {XT_MOST_THREADS, source};
    if (count == EVERY_PROCESSOR)
        return lesser(most, usable_processors());
    xt_survey_processors(); /* the pool must know where to put its helpers */
    return lesser(most, (Limit){(size_t)count, source});
}

static Limit default_of(const Variables *variables) {
    if (settings.chosen)
        return as_asked(settings.chosen, "install() or --workers");
    if (variables->workers)
        return as_asked(variables->workers, "XOTWIST_WORKERS");
    if (variables->mistake[0]) {
        warn_once(variables->mistake);
        return (Limit){1, "a mistake in XOTWIST_WORKERS"};
    }
    if (settings.is_child)
        return (Limit){1, "being a child process"};
    Limit most = {MOST_UNASKED,
                  "the limit of " Py_STRINGIFY(MOST_UNASKED) " unless more are asked for"};
    if (variables->openmp > 0)
        most = lesser(most, (Limit){(size_t)variables->openmp, "OMP_NUM_THREADS"});
    return lesser(most, usable_processors());
}

static Limit find_default(bool is_draw) {
    if (!settings.has_variables) {
        settings.variables = read_variables();
        settings.has_variables = is_draw;
    }
    const Limit outside = {(size_t)settings.outside_limit, "threadpoolctl"};
    return lesser(default_of(&settings.variables), outside.count ? outside : NO_LIMIT);
}

/* Both are from _binding/thread_limits.py. The dictionary has a key for each threadpoolctl. */
static PyObject *register_with_threadpoolctl, *controllers;

/* Without install() no import hook tells us that threadpoolctl has come, so draws look for it. */
static bool register_if_threadpoolctl_is_new(void) {
    PyObject *base = global_of("threadpoolctl", "LibController");
    if (base && PyType_Check(base) && PyDict_Contains(controllers, base) == 0)
        Py_XDECREF(call_our_python(register_with_threadpoolctl));
    Py_XDECREF(base);
    return !PyErr_Occurred();
}

bool count_workers(int64_t asked, xt_workers *workers) {
    if (is_host_only()) /* a self-check must start no thread */
        return true;
    workers->insists = asked != DEFAULT_WORKERS;
    if (!workers->insists)
        look_for_parent();
    xt_lock(&settings_mutex);
    workers->count = (workers->insists ? as_asked(asked, "the call") : find_default(true)).count;
    xt_unlock(&settings_mutex);
    return register_if_threadpoolctl_is_new();
}

size_t count_workers_without_gil(void) {
    if (is_host_only())
        return 1;
    xt_lock(&settings_mutex);
    const size_t count = find_default(true).count;
    xt_unlock(&settings_mutex);
    return count;
}

void forget_parents_workers(void) {
    settings_mutex = (xt_mutex)XT_NEW_MUTEX;
    settings.is_child = true;
    settings.chosen = 0;
    settings.has_variables = false;
}

static PyObject *start_workers(PyObject *module, PyObject *args) {
    long long option;
    PyObject *function, *known;
    if (!PyArg_ParseTuple(args, "LOO!", &option, &function, &PyDict_Type, &known))
        return NULL;
    /* Those of an earlier import stay alive, as they may be in use. */
    register_with_threadpoolctl = Py_NewRef(function);
    controllers = Py_NewRef(known);
    if (modules)
        Py_RETURN_NONE;
    modules = Py_NewRef(PyImport_GetModuleDict());
    settings.cpu_count_option = option;
    /* If Python began without a stderr, its descriptor may now be any file's. */
    settings.can_warn = !absent(PySys_GetObject("__stderr__"));
    /* Later a mock may hide multiprocessing, and OpenMP may narrow the processors. */
    settings.is_child = is_multiprocessing_child();
    xt_survey_processors();
    Py_RETURN_NONE;
}

static PyObject *read_count(PyObject *module, PyObject *args) {
    const char *text;
    return PyArg_ParseTuple(args, "y", &text) ? PyLong_FromLongLong(count_in(text, '\0')) : NULL;
}

static PyObject *set_workers(PyObject *module, PyObject *args) {
    long long count;
    if (!PyArg_ParseTuple(args, "L", &count))
        return NULL;
    xt_lock(&settings_mutex);
    settings.chosen = count;
    settings.has_variables = false;
    xt_unlock(&settings_mutex);
    Py_RETURN_NONE;
}

static PyObject *limit_workers(PyObject *module, PyObject *args) {
    long long count;
    if (!PyArg_ParseTuple(args, "L", &count))
        return NULL;
    xt_lock(&settings_mutex);
    settings.outside_limit = count;
    xt_unlock(&settings_mutex);
    Py_RETURN_NONE;
}

static PyObject *worker_settings(PyObject *module, PyObject *unused) {
    long long chosen, outside_limit;
    xt_lock(&settings_mutex);
    chosen = settings.chosen;
    outside_limit = settings.outside_limit;
    xt_unlock(&settings_mutex);
    return Py_BuildValue("LL", chosen, outside_limit);
}

static PyObject *default_workers(PyObject *module, PyObject *unused) {
    look_for_parent();
    xt_lock(&settings_mutex);
    const Limit found = find_default(false);
    xt_unlock(&settings_mutex);
    return Py_BuildValue("ns", (Py_ssize_t)found.count, found.source);
}

/* threadpoolctl knows a library by a symbol, since other packages have a _native too. */
Py_EXPORTED_SYMBOL const char xotwist_thread_pool = 1;

PyMethodDef worker_functions[] = {
    {"start_workers", start_workers, METH_VARARGS,
     "start_workers(cpu_count_option, register, controllers, /)\n--\n\n"
     "It comes before any draw. A large draw calls `register` if threadpoolctl is new."},
    {"read_count", read_count, METH_VARARGS,
     "read_count(text, /)\n--\n\nReturns a count or -1, or 0 for any other text."},
    {"set_workers", set_workers, METH_VARARGS,
     "set_workers(count, /)\n--\n\nSets the default of this process: a count, -1, or 0 for none."},
    {"limit_workers", limit_workers, METH_VARARGS,
     "limit_workers(count, /)\n--\n\nCaps the default, wherever that comes from. 0 lifts the cap."},
    {"worker_settings", worker_settings, METH_NOARGS,
     "worker_settings()\n--\n\nReturns what set_workers and limit_workers were given."},
    {"default_workers", default_workers, METH_NOARGS,
     "default_workers()\n--\n\nReturns the count in force, and where it came from."},
    {0},
};
