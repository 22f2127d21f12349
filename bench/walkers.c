#include "walkers.h"

#include <math.h>
#include <stdlib.h>

nfk_world *grid_world_create(const nfk_world_def *def, int side, CellTest *is_open) {
    nfk_world *world = nfk_world_create(def, NULL);
    uint8_t *cells = malloc((size_t)side * (size_t)side);
    if (!world || !cells) exit(1);
    for (int i = 0; i < side * side; i++) cells[i] = is_open(i % side, i / side);
    nfk_grid_def grid = nfk_grid_defaults(world);
    grid.columns = grid.rows = (uint32_t)side;
    grid.walkable = cells;
    require_ok(world, nfk_level_set_grid(world, &grid));
    free(cells);
    require_ok(world, nfk_navmesh_bake(world, 0.5));
    return world;
}

void add_walker(nfk_world *world, Trip trip, double speed) {
    nfk_agent_def def = nfk_agent_defaults(world);
    def.speed = speed;
    def.position = trip.start;
    nfk_agent agent;
    require_ok(world, nfk_agent_create(world, &def, &agent));
    require_ok(world, nfk_agent_go_to(world, agent, trip.goal));
}

double mean_speed(nfk_world *world) {
    static nfk_agent agents[RACERS];
    static nfk_pose poses[RACERS];
    nfk_agent_list(world, agents, RACERS);
    nfk_agent_get_poses(world, agents, RACERS, poses, sizeof *poses);
    double sum = 0;
    for (int i = 0; i < RACERS; i++) sum += hypot(poses[i].velocity.x, poses[i].velocity.z);
    return sum / RACERS;
}
