// Times navfolk's walkers and guards beside DetourCrowd's walkers, on one thread and one level.
// The four take turns, a simulated second at a time, so that a busy machine slows them alike.
#include <stddef.h>

#include "barracks.h"
#include "detour_peer.h"

enum { WARM_UP_SECONDS = 4, TIMED_SECONDS = 6, CASTS = 3, MOST_PHASES = 16 };

typedef struct {
    nfk_world *world;
    int64_t bytes, level_bytes;
    Tally steps;
    double phase_seconds[MOST_PHASES];
} Runner;

static double cpu_seconds(void *context) {
    (void)context;
    return cpu_milliseconds() / 1000;
}

static void begin(Runner *runner, Cast cast) {
    nfk_world_def def = nfk_world_defaults();
    def.allocator = counting_allocator(&runner->bytes);
    def.clock.now = cpu_seconds;
    runner->world = barracks_create(&def, ROOMS_ACROSS);
    runner->level_bytes = runner->bytes;
    barracks_fill(runner->world, ROOMS_ACROSS, cast);
}

static void run_second(Runner *runner, bool is_timed) {
    for (int step = 0; step < STEP_RATE; step++) {
        nfk_phase phases[MOST_PHASES];
        run_steps(runner->world, 1, is_timed ? &runner->steps : NULL);
        uint32_t count = nfk_phase_list(runner->world, phases, MOST_PHASES, sizeof *phases);
        for (uint32_t i = 0; i < count && is_timed; i++) runner->phase_seconds[i] += phases[i].seconds;
    }
}

static Peer *make_peer(void) {
    static Trip trips[RACERS];
    for (int i = 0; i < RACERS; i++) trips[i] = barracks_trip(ROOMS_ACROSS, i);
    return peer_create(LEVEL_SIDE, barracks_is_open, trips, WALKING_SPEED);
}

static void print_phases(const Runner *runners) {
    nfk_phase phases[MOST_PHASES];
    uint32_t count = nfk_phase_list(runners->world, phases, MOST_PHASES, sizeof *phases);
    PRINT_HEADING("ms a step, by phase", "walkers", "patrolling", "fighting");
    for (uint32_t i = 0; i < count; i++) {
        double figures[CASTS];
        for (int cast = 0; cast < CASTS; cast++)
            figures[cast] = 1000 * runners[cast].phase_seconds[i] / runners[cast].steps.count;
        print_row(phases[i].name, figures, CASTS);
    }
}

void bench_crowd(const char *folder) {
    static const char *const names[CASTS] = {"navfolk: walkers", "navfolk: patrolling and looking",
                                             "navfolk: stock guards, fighting"};
    (void)folder;
    Runner runners[CASTS] = {0};
    Tally peers = {0};
    for (int cast = 0; cast < CASTS; cast++) begin(&runners[cast], (Cast)cast);
    Peer *peer = make_peer();
    for (int second = -WARM_UP_SECONDS; second < TIMED_SECONDS; second++) {
        for (int cast = 0; cast < CASTS; cast++) run_second(&runners[cast], second >= 0);
        peer_run_steps(peer, STEP_RATE, second >= 0 ? &peers : NULL);
    }

    PRINT_HEADING("10,000 agents", "ms a step", "worst ms", "times peer", "mean m/s", "bytes each");
    PRINT_ROW("DetourCrowd: walkers", tally_mean(&peers), peers.worst, 1, peer_mean_speed(peer), peer_bytes(peer));
    for (int cast = 0; cast < CASTS; cast++) {
        Runner *runner = &runners[cast];
        double mean = tally_mean(&runner->steps);
        double bytes = (double)(runner->bytes - runner->level_bytes) / nfk_agent_list(runner->world, NULL, 0);
        PRINT_ROW(names[cast], mean, runner->steps.worst, tally_mean(&peers) / mean, mean_speed(runner->world), bytes);
    }
    print_phases(runners);
    for (int cast = 0; cast < CASTS; cast++) nfk_world_destroy(runners[cast].world);
    peer_destroy(peer);
}
