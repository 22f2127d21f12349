// How the walkers' step scales: to two threads, and to ten times as many walkers in a level ten times as large.
#include <math.h>
#include <stddef.h>
#include <time.h>

#include "barracks.h"
#include "bench.h"

enum { WARM_UP_SECONDS = 4, TIMED_SECONDS = 4, RUNNERS = 3, LARGE_ACROSS = 64 };

static double wall_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static nfk_world *make_walkers(int across, nfk_pool *pool) {
    nfk_world_def def = nfk_world_defaults();
    def.tasks = nfk_pool_tasks(pool);
    nfk_world *world = barracks_create(&def, across);
    barracks_fill(world, across, CAST_WALKERS);
    run_steps(world, WARM_UP_SECONDS * STEP_RATE, NULL);
    return world;
}

void bench_scale(const char *folder) {
    static const char *const names[RUNNERS] = {"10,000 on one thread", "10,000 on two", "102,400 on one"};
    (void)folder;
    nfk_pool *pool = nfk_pool_create(2);
    nfk_world *worlds[RUNNERS] = {make_walkers(ROOMS_ACROSS, NULL), make_walkers(ROOMS_ACROSS, pool),
                                  make_walkers(LARGE_ACROSS, NULL)};
    double spent[RUNNERS] = {0};
    for (int second = 0; second < TIMED_SECONDS; second++) {
        for (int i = 0; i < RUNNERS; i++) {
            double start = wall_milliseconds();
            run_steps(worlds[i], STEP_RATE, NULL);
            spent[i] += (wall_milliseconds() - start) / (TIMED_SECONDS * STEP_RATE);
        }
    }
    PRINT_HEADING("walkers, by the clock", "ms a step", "ns an agent", "cost", "speed");
    for (int i = 0; i < RUNNERS; i++) {
        double each = spent[i] / nfk_agent_list(worlds[i], NULL, 0);
        double first = spent[0] / GUARDS;
        PRINT_ROW(names[i], spent[i], 1e6 * each, each / first, first / each);
        nfk_world_destroy(worlds[i]);
    }
    nfk_pool_destroy(pool);
}
