// What the topics share: a clock, tallies of time, a counting allocator and one way to print a table.
#pragma once

#include <stdint.h>

#include "navfolk/navfolk.h"

// The topics, each in the file of its name. `folder` is what followed --maps, or null.
NFK_API void bench_bake(const char *folder);
NFK_API void bench_carve(const char *folder);
NFK_API void bench_cliffs(const char *folder);
NFK_API void bench_crowd(const char *folder);
NFK_API void bench_idle(const char *folder);
NFK_API void bench_links(const char *folder);
NFK_API void bench_parts(const char *folder);
NFK_API void bench_orders(const char *folder);
NFK_API void bench_pillars(const char *folder);
NFK_API void bench_roads(const char *folder);
NFK_API void bench_tactics(const char *folder);
NFK_API void bench_traffic(const char *folder);
NFK_API void bench_scale(const char *folder);
NFK_API void bench_spikes(const char *folder);
NFK_API void bench_paths(const char *folder);

// Exits with the world's message unless the status is NFK_OK.
NFK_API void require_ok(const nfk_world *world, nfk_status status);

// The time that this thread has spent running, so a busy machine disturbs it little.
NFK_API double cpu_milliseconds(void);
NFK_API double wall_milliseconds(void);

// The times of repeated work, in milliseconds. A zeroed tally is empty.
typedef struct {
    double total, worst;
    uint32_t count;
} Tally;

// Steps a world, adding each step to the tally unless that is null.
NFK_API void run_steps(nfk_world *world, int count, Tally *tally);

NFK_API void tally_add(Tally *tally, double spent);

// Adds the time since `start`, a reading of cpu_milliseconds.
NFK_API void tally_since(Tally *tally, double start);
NFK_API double tally_mean(const Tally *tally);

// A job system with no threads, which adds the CPU time of its work to the Tally that is its context.
NFK_API void run_and_time(void *context, nfk_task *task, void *data, uint32_t count);

// Makes a call that must succeed, and adds its time to a tally.
#define TIME_CALL(world, tally, call) \
    do { \
        double start = cpu_milliseconds(); \
        require_ok(world, call); \
        tally_since(tally, start); \
    } while (0)

// An allocator for nfk_world_def that keeps `bytes` equal to what the world holds.
NFK_API nfk_allocator counting_allocator(int64_t *bytes);

// A table in Markdown: a heading, then rows. A figure that is NAN leaves its cell blank. tools/figures.py finds the
// table's place in the manual by its title, and tools/chart.py draws each column named "Times PEER's speed".
NFK_API void print_heading(const char *title, const char *const *columns, int count);
NFK_API void print_row(const char *name, const double *figures, int count);

#define PRINT_HEADING(title, ...) \
    print_heading(title, (const char *[]){__VA_ARGS__}, (int)(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)))
#define PRINT_ROW(name, ...) \
    print_row(name, (double[]){__VA_ARGS__}, (int)(sizeof((double[]){__VA_ARGS__}) / sizeof(double)))
