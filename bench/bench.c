#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void require_ok(const nfk_world *world, nfk_status status) {
    if (status == NFK_OK) return;
    fprintf(stderr, "navfolk-bench: %s\n", nfk_world_error(world));
    exit(1);
}

double cpu_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

void tally_add(Tally *tally, double spent) {
    tally->total += spent;
    tally->worst = fmax(tally->worst, spent);
    tally->count++;
}

void tally_since(Tally *tally, double start) {
    tally_add(tally, cpu_milliseconds() - start);
}

double wall_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

void run_and_time(void *context, nfk_task *task, void *data, uint32_t count) {
    double start = cpu_milliseconds();
    for (uint32_t i = 0; i < count; i++) task(data, i);
    tally_since(context, start);
}

void run_steps(nfk_world *world, int count, Tally *tally) {
    for (int step = 0; step < count; step++) {
        double start = cpu_milliseconds();
        require_ok(world, nfk_world_step(world));
        if (tally) tally_since(tally, start);
    }
}

double tally_mean(const Tally *tally) {
    return tally->total / tally->count;
}

static void *allocate_counted(void *context, uint64_t bytes) {
    void *block = malloc(bytes);
    if (block) *(int64_t *)context += (int64_t)bytes;
    return block;
}

static void release_counted(void *context, void *block, uint64_t bytes) {
    *(int64_t *)context -= (int64_t)bytes;
    free(block);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the allocator writes through it
nfk_allocator counting_allocator(int64_t *bytes) {
    return (nfk_allocator){allocate_counted, release_counted, bytes};
}

void print_heading(const char *title, const char *const *columns, int count) {
    printf("\n| %s |", title);
    for (int i = 0; i < count; i++) printf(" %s |", columns[i]);
    fputs("\n|---|", stdout);
    for (int i = 0; i < count; i++) fputs("--:|", stdout);
    putchar('\n');
}

// Enough for three significant digits, but at most three. A whole number gets none.
static int decimals_for(double figure) {
    return figure == floor(figure) ? 0 : (int)fmin(3, fmax(0, 2 - floor(log10(fabs(figure)))));
}

void print_row(const char *name, const double *figures, int count) {
    printf("| %s |", name);
    for (int i = 0; i < count; i++) {
        if (!isnan(figures[i])) printf(" %.*f", decimals_for(figures[i]), figures[i]);
        fputs(" |", stdout);
    }
    putchar('\n');
    if (fflush(stdout) != 0) exit(1);
}
