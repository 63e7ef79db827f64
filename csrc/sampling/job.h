/* Any call that draws more than a value or two is a job: work that is done in short pieces, between
 * which the engine stands exactly after the last word used and the caller may answer signals. */
#ifndef XT_JOB_H
#define XT_JOB_H
#include "reader.h"

/* The first member of a struct that holds the rest. */
typedef struct xt_job {
    /* Does the next piece, and says how many units that was. */
    size_t (*advance)(struct xt_job *job, xt_source *source);
    size_t done, total;
    bool brief; /* whether all of it should take only microseconds */
} xt_job;

/* `effort` is roughly the bytes of plain output that could be made in the time of one unit. */
XT_INLINE xt_job xt_new_job(size_t (*advance)(xt_job *, xt_source *), size_t total, size_t effort) {
    enum { BRIEF_BYTES = 8192 };
    return (xt_job){advance, 0, total,
                    total <= BRIEF_BYTES && effort <= BRIEF_BYTES && total * effort <= BRIEF_BYTES};
}

XT_INLINE bool xt_job_goes_on(const xt_job *job, const xt_source *source) {
    return job->done < job->total && !source->stopped;
}

#endif
