#include "hall.h"

#include <math.h>

#include "maps.h"

// The hall is a square of plots, each with a pillar, a walker or nothing.
enum { PLOT = 2, PLOTS_ACROSS = HALL_SIDE / PLOT, PLOTS = PLOTS_ACROSS * PLOTS_ACROSS };
enum { PILLAR_SPACING = 7, SHORTEST_TRIP = 60, LONGEST_TRIP = 100 };

bool hall_is_open(int column, int row) {
    return column / PLOT % PILLAR_SPACING != PILLAR_SPACING / 2 || row / PLOT % PILLAR_SPACING != PILLAR_SPACING / 2;
}

// Near the middle of a plot that has no pillar.
static nfk_vec3 draw_place(uint64_t *random, int *plot) {
    int column, row;
    do {
        *plot = draw_below(random, PLOTS);
        column = *plot % PLOTS_ACROSS * PLOT;
        row = *plot / PLOTS_ACROSS * PLOT;
    } while (!hall_is_open(column, row));
    double x = column + 0.6 + draw_below(random, 81) / 100.0;
    return (nfk_vec3){x, 0, row + 0.6 + draw_below(random, 81) / 100.0};
}

static bool has_fair_length(Trip trip) {
    double metres = hypot(trip.goal.x - trip.start.x, trip.goal.z - trip.start.z);
    return metres >= SHORTEST_TRIP && metres <= LONGEST_TRIP;
}

void hall_draw_trips(Trip *trips) {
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

nfk_world *hall_create(const nfk_world_def *def, const Trip *trips) {
    nfk_world *world = grid_world_create(def, HALL_SIDE, hall_is_open);
    for (int i = 0; i < RACERS; i++) add_walker(world, trips[i], STROLLING_SPEED);
    return world;
}
