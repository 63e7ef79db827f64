/* What observers/ in Python shares with the C code that counts, which may lack the GIL. */
#ifndef XT_PYTHON_CALL_API_H
#define XT_PYTHON_CALL_API_H
#include "common.h"

#define XT_ENTRIES 512
#define XT_LANES 8
#define XT_SLICES 1536

/* Something that is counted. Its words are a title, a detail and a note, each ended by a zero. The
 * first two tell it from others, but processes that add it at the same moment may each do so. */
typedef struct {
    size_t is_claimed, hash; /* the hash is written last, and is never 0 */
    char words[752];
} xt_entry;

typedef struct {
    size_t count, nanoseconds; /* both wrap around, since a corrected time may be negative */
} xt_counter;

typedef enum { XT_DRAWING, XT_OBSERVING, XT_USES } xt_use;

/* The nanoseconds of all threads in a slice of the run; see timeline.c. */
typedef struct {
    size_t timed[XT_USES], on_processor[XT_USES];
    size_t working; /* on a processor, at anything */
} xt_slice;

/* The ways in which a call reaches a stopwatch. */
typedef enum { XT_BY_BINDING, XT_BY_PROLOGUE, XT_BY_BUILT_IN, XT_WAYS } xt_way;

/* In seconds a call. observers/costs.py finds them. */
typedef struct {
    double added;  /* to the run, by profiling */
    double missed; /* by the stopwatch, of what the call takes without a profile; may be negative */
} xt_cost;

/* What one profile or verification has found. It lies in memory that all its processes share, so
 * it outlasts them however they end. Since one may be killed at any moment, it has no lock. */
typedef struct {
    double start;
    size_t is_over;
    xt_cost costs[XT_WAYS];
    size_t last_thread, has_several_threads; /* among those that were timed */
    size_t observing[XT_LANES][16]; /* nanoseconds, each padded to a cache line of its own */
    xt_slice timeline[XT_SLICES];
    xt_counter counters[XT_LANES][XT_ENTRIES]; /* processes take different lanes, for speed */
    xt_entry entries[XT_ENTRIES];              /* the first takes what finds no room */
    size_t has_difference;
    char difference[4000]; /* only the first, since all that follows it may differ too */
} xt_ledger;

/* Counts one. The note stays as it was first given. */
void xt_count_in_ledger(xt_ledger *ledger, const char *title, const char *detail, const char *note);
void xt_keep_difference(xt_ledger *ledger, const char *text);

/* The profiles for which this process counts. No thread uses the earlier ones afterwards. */
void xt_set_profile_ledgers(xt_ledger **ledgers, size_t count, size_t process);

double xt_profile_clock(void);

/* How much of the time until `end` went to one use, given the `seconds` of it in all threads. */
double xt_seconds_of_run(const xt_ledger *ledger, xt_use use, double seconds, double end);

typedef struct {
    xt_ledger *ledger;
    const char *releases;
} xt_verification_settings;

extern xt_verification_settings xt_verification;

/* After xt_prepare_exit, xt_fail_at_exit makes the status 1, once Python has closed every file. */
void xt_prepare_exit(void);
void xt_fail_at_exit(void);

#endif
