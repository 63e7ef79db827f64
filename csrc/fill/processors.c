#define _GNU_SOURCE /* for sched_getaffinity and dl_iterate_phdr */
#include "processors.h"

#ifdef _WIN32
size_t xt_usable_processors(void) {
    DWORD_PTR allowed = 0, all;
    size_t count = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    for (; allowed; allowed >>= 1)
        count += allowed & 1;
    return count ? count : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}
#else
#include <unistd.h>

static size_t online_processors(void) {
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

#ifndef __linux__
size_t xt_usable_processors(void) { return online_processors(); }
#endif
#endif

#ifndef __linux__
/* Only on Linux does each thread have its own set of processors. */
size_t xt_survey_processors(void) { return xt_usable_processors(); }
uint64_t xt_processors_digest(void) { return 0; }
void xt_unpin_thread(xt_thread started) {}
#else
#include <dlfcn.h>
#include <link.h>
#include <sched.h>

/* If it is told to bind threads, GNU OpenMP divides the processors into places as it loads, and
 * pins the loading thread to the first. That only places OpenMP's first thread, so our helpers may
 * still use the processors from before. This is written once, and then read by any thread. */
static struct {
    cpu_set_t first_place, before;
    bool is_known;
} pinning;

/* It is empty on a machine with more processors than a set holds. */
static cpu_set_t own_affinity(void) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    return allowed;
}

static bool is_pinned(const cpu_set_t *affinity) {
    return __atomic_load_n(&pinning.is_known, __ATOMIC_ACQUIRE) &&
           CPU_EQUAL(affinity, &pinning.first_place);
}

static const cpu_set_t *without_pinning(const cpu_set_t *affinity) {
    return is_pinned(affinity) ? &pinning.before : affinity;
}

static size_t count_usable(const cpu_set_t *affinity) {
    const int count = CPU_COUNT(without_pinning(affinity));
    return count ? (size_t)count : online_processors();
}

size_t xt_usable_processors(void) {
    const cpu_set_t affinity = own_affinity();
    return count_usable(&affinity);
}

uint64_t xt_processors_digest(void) {
    const cpu_set_t affinity = own_affinity();
    uint64_t words[sizeof affinity / 8], digest = 0;
    memcpy(words, without_pinning(&affinity), sizeof words);
    for (size_t i = 0; i < XT_COUNT(words); i++)
        digest = xt_splitmix64(digest ^ words[i]);
    return digest;
}

void xt_unpin_thread(xt_thread started) {
    const cpu_set_t affinity = own_affinity();
    if (is_pinned(&affinity))
        pthread_setaffinity_np(started, sizeof pinning.before, &pinning.before);
}

/* Packages bring copies of libgomp under names of their own. */
typedef struct {
    const char *paths[16];
    size_t count;
} runtimes;

static int note_runtime(struct dl_phdr_info *library, size_t size, void *context) {
    runtimes *found = context;
    if (library->dlpi_name && strstr(library->dlpi_name, "libgomp") &&
        found->count < XT_COUNT(found->paths))
        found->paths[found->count++] = library->dlpi_name;
    return 0;
}

/* Returns the affinity that this thread had before the runtime pinned it, or `now` if it did not.
 * `earlier` is the last affinity that we saw. The program may have changed it since, so it is used
 * only if it agrees with the runtime's places and its count of processors. */
static cpu_set_t before_runtime(void *runtime, const cpu_set_t *now, const cpu_set_t *earlier) {
    int (*count_processors)(void) = (int (*)(void))dlsym(runtime, "omp_get_num_procs");
    int (*count_places)(void) = (int (*)(void))dlsym(runtime, "omp_get_num_places");
    int (*size_of_place)(int) = (int (*)(int))dlsym(runtime, "omp_get_place_num_procs");
    void (*list_place)(int, int *) = (void (*)(int, int *))dlsym(runtime, "omp_get_place_proc_ids");
    /* LLVM's runtime may stand in for GNU's. Asking that one would make it pin this thread. */
    const bool is_llvm = dlsym(runtime, "__kmpc_fork_call");
    if (is_llvm || !count_processors || !count_places || !size_of_place || !list_place)
        return *now;

    cpu_set_t places, with_earlier;
    CPU_ZERO(&places);
    for (int place = 0; place < count_places(); place++) {
        int members[CPU_SETSIZE];
        const int size = size_of_place(place);
        if (size > CPU_SETSIZE)
            return *now;
        list_place(place, members);
        for (int i = 0; i < size; i++)
            if (members[i] < CPU_SETSIZE)
                CPU_SET(members[i], &places);
        if (place == 0 && !CPU_EQUAL(&places, now))
            return *now;
    }
    if (!CPU_COUNT(&places))
        return *now;
    CPU_OR(&with_earlier, &places, earlier);
    const bool fits = CPU_EQUAL(&with_earlier, earlier) && CPU_COUNT(earlier) == count_processors();
    return fits ? *earlier : places;
}

static XT_NOINLINE void look_for_pinning(const cpu_set_t *now, const cpu_set_t *earlier) {
    /* Listing the libraries takes the loader's lock, so most programs are spared it. */
    if (!getenv("OMP_PROC_BIND") && !getenv("OMP_PLACES") && !getenv("GOMP_CPU_AFFINITY"))
        return;
    runtimes found = {.count = 0};
    dl_iterate_phdr(note_runtime, &found);
    /* A runtime that loaded second saw a thread that was already pinned, so take the union. */
    cpu_set_t widest = *now;
    for (size_t i = 0; i < found.count; i++) {
        void *runtime = dlopen(found.paths[i], RTLD_LAZY | RTLD_NOLOAD);
        if (!runtime)
            continue;
        const cpu_set_t before = before_runtime(runtime, now, earlier);
        CPU_OR(&widest, &widest, &before);
        dlclose(runtime);
    }
    if (CPU_EQUAL(&widest, now))
        return;
    pinning.first_place = *now;
    pinning.before = widest;
    __atomic_store_n(&pinning.is_known, true, __ATOMIC_RELEASE);
}

size_t xt_survey_processors(void) {
    static cpu_set_t last_seen;
    const cpu_set_t affinity = own_affinity();
    if (!pinning.is_known && !CPU_EQUAL(&affinity, &last_seen)) {
        look_for_pinning(&affinity, &last_seen);
        last_seen = affinity;
    }
    return count_usable(&affinity);
}
#endif
