/* Works the pool and each way of sharing a fill, for ThreadSanitizer. Two callers compete for the
 * pool, and every fill must equal the serial one. */
#include "fill/fill.h"
#include "samplers/numpy/multivariate.h"
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT 40000
#define WIDTH 3

typedef struct {
    const xt_distribution *row; /* or NULL for the rows of `prepare_rows` */
    xt_number parameters[XT_MOST_PARAMETERS];
    bool has_array;
    xt_dialect dialect;
    xt_rows_preparer *prepare_rows;
} example;

static const example EXAMPLES[] = {
    {.row = &xt_generator_random},
    {.row = &xt_numpy_standard_cauchy},
    {.row = &xt_random_state_standard_normal, .dialect = {XT_LEGACY}},
    {&xt_random_state_gamma, .parameters = {{1.9}, {1}}, .dialect = {XT_LEGACY}},
    {&xt_random_state_beta, .parameters = {{2}, {3}},
     .dialect = {XT_LEGACY}}, /* whose joins often fail */
    {&xt_generator_normal, .parameters = {{0}, {1}}, .has_array = true},
    {&xt_random_state_poisson, .has_array = true, .dialect = {XT_LEGACY}},
    {.parameters = {{0.5}, {0.5}, {0.5}}, .prepare_rows = xt_prepare_dirichlet},
    {.parameters = {{0.2}, {0.3}, {0.5}}, .prepare_rows = xt_prepare_multinomial},
};

static xt_number ramp[COUNT];

typedef struct {
    xt_number values[COUNT * WIDTH];
    xt_mt state;
    xt_spare spare;
} outcome;

static void fill(const example *what, size_t workers, outcome *result) {
    static const xt_number TRIALS = {.whole = 200};
    memset(result, 0, sizeof *result);
    xt_mt_seed_2002(&result->state, 1);
    xt_source source = {.engine = xt_mt_view(&result->state), .spare = &result->spare};
    const xt_parameter_array arrays[] = {{(const char *)ramp, {1, {COUNT}, {sizeof *ramp}}},
                                         {.data = (const char *)&what->parameters[1]},
                                         {.data = (const char *)&what->parameters[2]}};
    xt_draw draw;
    if (what->row) {
        xt_start_draw(&draw, what->row, what->dialect);
        memcpy(draw.parameters, what->parameters, sizeof draw.parameters);
        what->has_array ? xt_prepare_broadcast(&draw, arrays, COUNT)
                        : what->row->prepare(&draw, COUNT);
    } else {
        const xt_rows rows = {WIDTH, COUNT, what->parameters, 0, {&TRIALS, 0}, result->values};
        what->prepare_rows(&draw, &rows, (xt_dialect){XT_LEGACY});
    }
    xt_fill run;
    xt_start_fill(&run, &draw, what->has_array ? arrays : NULL, result->values, COUNT,
                  (xt_workers){workers, true});
    while (xt_job_goes_on(&run.job, &source))
        run.job.done += run.job.advance(&run.job, &source);
    xt_release(draw.table);
    xt_release(source.scratch);
}

static void *check_every_example(void *unused) {
    static const size_t WORKERS[] = {2, 3, 8, 64};
    outcome *serial = malloc(2 * sizeof *serial), *shared = serial + 1;
    for (size_t i = 0; i < XT_COUNT(EXAMPLES); i++) {
        fill(&EXAMPLES[i], 1, serial);
        for (size_t k = 0; k < XT_COUNT(WORKERS); k++) {
            fill(&EXAMPLES[i], WORKERS[k], shared);
            if (memcmp(serial, shared, sizeof *serial) != 0) {
                fprintf(stderr, "example %zu differs on %zu threads\n", i, WORKERS[k]);
                exit(1);
            }
        }
    }
    free(serial);
    return NULL;
}

int main(void) {
    xt_use_backend("portable");
    xt_threading.least_nanoseconds = 1;
    xt_threading.longest_stretch = 1024;
    for (size_t i = 0; i < COUNT; i++)
        ramp[i].real = (double)(i % 50);
    check_every_example(NULL);

    pthread_t rival;
    pthread_create(&rival, NULL, check_every_example, NULL);
    for (int forks = 0; forks < 3; forks++) {
        check_every_example(NULL);
        if (fork() == 0)
            _exit(execlp("true", "true", NULL)); /* at an exit, the rival would count as leaked */
        wait(NULL);
    }
    pthread_join(rival, NULL);
    const xt_thread_totals totals = xt_threads_so_far();
    printf("%zu shared fills with %zu joins, of which %zu failed\n", totals.shared_fills,
           totals.joins, totals.failed_joins);
    xt_empty_pool();
    return !(totals.started && totals.failed_joins);
}
