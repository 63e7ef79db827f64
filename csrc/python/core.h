/* Core: an engine's state and the re-entrant lock that guards it. Python sees it as the engine's
 * `lock`, so whoever can reach the state through NumPy also keeps it alive. */
#ifndef XT_CORE_H
#define XT_CORE_H
#include "native.h"

typedef struct {
    PyObject ob_base;
    xt_engine engine;
    unsigned long owner; /* a thread, or 0 */
    unsigned long heir;  /* a thread that has waited long, and takes the lock next */
    size_t depth;
    size_t forks; /* how many forks this process descended through when the two were last set */
#ifdef Py_GIL_DISABLED
    PyMutex guard;
#endif
} Core;

/* The lock's own fields are guarded by the GIL or, without one, by a mutex. */
#ifdef Py_GIL_DISABLED
#define GUARD(core) PyMutex_Lock(&(core)->guard)
#define UNGUARD(core) PyMutex_Unlock(&(core)->guard)
#else
#define GUARD(core) ((void)0)
#define UNGUARD(core) ((void)0)
#endif

extern PyTypeObject *core_type;

bool core_make_type(void);
Core *core_new(bool mt);

/* These return false with an exception set if a signal interrupts the wait. */
bool core_acquire(Core *core);
void core_release(Core *core);
bool core_wait_until_free(Core *core);

/* For a short draw, between which and core_leave no Python code may run. While the guard is held
 * nobody can take the lock, so it is enough to see that it is free. */
XT_INLINE bool core_enter(Core *core) {
    GUARD(core);
    return !XT_UNLIKELY(core->owner) || core_wait_until_free(core);
}

XT_INLINE void core_leave(Core *core) { UNGUARD(core); }

XT_INLINE bool core_next_uniform(Core *core, double *u) {
    if (!core_enter(core))
        return false;
    *u = xt_next_uniform(&core->engine);
    core_leave(core);
    return true;
}

XT_INLINE bool core_next_word(Core *core, bool wide, uint64_t *word) {
    if (!core_enter(core))
        return false;
    *word = wide ? xt_next_u64(&core->engine) : xt_next_u32(&core->engine);
    core_leave(core);
    return true;
}

#endif
