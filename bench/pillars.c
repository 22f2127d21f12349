// The topic `pillars`: a dense crowd crosses an open hall every way, in navfolk and in DetourCrowd by turns.
#include <math.h>
#include <stddef.h>

#include "detour_peer.h"
#include "maps.h"

// The hall is a square of plots, each with a pillar, a walker or nothing.
enum { PLOT = 2, PLOTS_ACROSS = 102, PLOTS = PLOTS_ACROSS * PLOTS_ACROSS, SIDE = PLOT * PLOTS_ACROSS };
enum { PILLAR_SPACING = 7, SHORTEST_TRIP = 60, LONGEST_TRIP = 100, WARM_UP_SECONDS = 10, TIMED_SECONDS = 6 };

#define STROLLING_SPEED 1.5 // m/s

static bool is_open(int column, int row) {
    return column / PLOT % PILLAR_SPACING != PILLAR_SPACING / 2 || row / PLOT % PILLAR_SPACING != PILLAR_SPACING / 2;
}

// Near the middle of a plot that has no pillar.
static nfk_vec3 draw_place(uint64_t *random, int *plot) {
    int column, row;
    do {
        *plot = draw_below(random, PLOTS);
        column = *plot % PLOTS_ACROSS * PLOT;
        row = *plot / PLOTS_ACROSS * PLOT;
    } while (!is_open(column, row));
    double x = column + 0.6 + draw_below(random, 81) / 100.0;
    return (nfk_vec3){x, 0, row + 0.6 + draw_below(random, 81) / 100.0};
}

static bool has_fair_length(Trip trip) {
    double metres = hypot(trip.goal.x - trip.start.x, trip.goal.z - trip.start.z);
    return metres >= SHORTEST_TRIP && metres <= LONGEST_TRIP;
}

static void draw_trips(Trip *trips) {
    bool is_taken[PLOTS] = {false};
    uint64_t random = 1;
    for (Trip *trip = trips; trip < trips + RACERS; trip++) {
        int plot;
        do trip->start = draw_place(&random, &plot);
        while (is_taken[plot]);
        is_taken[plot] = true;
        do trip->goal = draw_place(&random, &plot);
        while (!has_fair_length(*trip));
    }
}

void bench_pillars(const char *folder) {
    static Trip trips[RACERS];
    (void)folder;
    draw_trips(trips);
    Peer *peer = peer_create(SIDE, is_open, trips, STROLLING_SPEED);
    nfk_world *world = grid_world_create(NULL, SIDE, is_open);
    for (int i = 0; i < RACERS; i++) add_walker(world, trips[i], STROLLING_SPEED);

    Tally ours = {0};
    Tally theirs = {0};
    for (int second = -WARM_UP_SECONDS; second < TIMED_SECONDS; second++) {
        run_steps(world, STEP_RATE, second >= 0 ? &ours : NULL);
        peer_run_steps(peer, STEP_RATE, second >= 0 ? &theirs : NULL);
    }
    PRINT_HEADING("10,000 among pillars", "ms a step", "worst ms", "times peer", "mean m/s");
    PRINT_ROW("DetourCrowd", tally_mean(&theirs), theirs.worst, 1, peer_mean_speed(peer));
    PRINT_ROW("navfolk", tally_mean(&ours), ours.worst, tally_mean(&theirs) / tally_mean(&ours), mean_speed(world));
    nfk_world_destroy(world);
    peer_destroy(peer);
}
