// How the step scales: to two threads, and to ten times as many walkers in a level ten times as large.
#include <math.h>
#include <stddef.h>

#include "barracks.h"
#include "bench.h"
#include "hall.h"

enum { ROOMS_WARM_UP_SECONDS = 4, ROOMS_TIMED_SECONDS = 4, LARGE_ACROSS = 64 };

typedef struct {
    const char *name;
    nfk_world *world;
    double milliseconds; // a step
} Runner;

static nfk_world *make_rooms(const nfk_world_def *def, int across, Cast cast) {
    nfk_world *world = barracks_create(def, across);
    barracks_fill(world, across, cast);
    return world;
}

// The runners take turns a simulated second at a time, and are compared with the first. This destroys their worlds.
static void race(const char *title, Runner *runners, int count, int warm_up_seconds, int timed_seconds) {
    for (int i = 0; i < count; i++) run_steps(runners[i].world, warm_up_seconds * STEP_RATE, NULL);
    for (int second = 0; second < timed_seconds; second++) {
        for (int i = 0; i < count; i++) {
            double start = wall_milliseconds();
            run_steps(runners[i].world, STEP_RATE, NULL);
            runners[i].milliseconds += (wall_milliseconds() - start) / (timed_seconds * STEP_RATE);
        }
    }
    PRINT_HEADING(title, "ms a step", "ns an agent", "Speed for each agent");
    double first = runners[0].milliseconds / nfk_agent_list(runners[0].world, NULL, 0);
    for (int i = 0; i < count; i++) {
        double each = runners[i].milliseconds / nfk_agent_list(runners[i].world, NULL, 0);
        PRINT_ROW(runners[i].name, runners[i].milliseconds, 1e6 * each, first / each);
        nfk_world_destroy(runners[i].world);
    }
}

static void time_serial_part(const char *name, Cast cast) {
    Tally steps = {0};
    Tally jobs = {0};
    nfk_world_def def = nfk_world_defaults();
    def.tasks = (nfk_tasks){run_and_time, &jobs};
    nfk_world *world = make_rooms(&def, ROOMS_ACROSS, cast);
    run_steps(world, ROOMS_WARM_UP_SECONDS * STEP_RATE, NULL);
    jobs = (Tally){0};
    run_steps(world, ROOMS_TIMED_SECONDS * STEP_RATE, &steps);
    PRINT_ROW(name, 100 * (1 - jobs.total / steps.total), (double)jobs.count / steps.count);
    nfk_world_destroy(world);
}

void bench_scale(const char *folder) {
    static Trip trips[RACERS];
    (void)folder;
    hall_draw_trips(trips);
    nfk_pool *pool = nfk_pool_create(2);
    nfk_world_def threaded = nfk_world_defaults();
    threaded.tasks = nfk_pool_tasks(pool);
    Runner hall[] = {{"10,000 on one thread", hall_create(NULL, trips), 0},
                     {"10,000 on two threads", hall_create(&threaded, trips), 0}};
    race("Walkers among pillars", hall, 2, HALL_WARM_UP_SECONDS, HALL_TIMED_SECONDS);
    Runner rooms[] = {{"10,000 on one thread", make_rooms(NULL, ROOMS_ACROSS, CAST_WALKERS), 0},
                      {"10,000 on two threads", make_rooms(&threaded, ROOMS_ACROSS, CAST_WALKERS), 0},
                      {"102,400 on one thread", make_rooms(NULL, LARGE_ACROSS, CAST_WALKERS), 0}};
    race("Walkers in rooms", rooms, 3, ROOMS_WARM_UP_SECONDS, ROOMS_TIMED_SECONDS);
    Runner fight[] = {{"10,000 on one thread", make_rooms(NULL, ROOMS_ACROSS, CAST_FIGHTERS), 0},
                      {"10,000 on two threads", make_rooms(&threaded, ROOMS_ACROSS, CAST_FIGHTERS), 0}};
    race("Fighting guards", fight, 2, ROOMS_WARM_UP_SECONDS, ROOMS_TIMED_SECONDS);
    nfk_pool_destroy(pool);
    PRINT_HEADING("On the calling thread", "% of the step", "Parallel loops a step");
    time_serial_part("10,000 walkers in rooms", CAST_WALKERS);
    time_serial_part("10,000 fighting guards", CAST_FIGHTERS);
}
