// Times edits to a level in play, on the barracks and on a sixteenth of it, beside a step of the 1,000 agents in each.
#include <math.h>
#include <stddef.h>

#include "barracks.h"
#include "bench.h"

enum { WALKERS = 1000, ROUNDS = 300, SMALL_SIDE = LEVEL_SIDE / 4, SMALL_ROOMS = SMALL_SIDE / ROOM_SIDE };
enum { STEP, DROP, MOVE, REMOVE, SHUT, OPEN, DIG, FILL, JOB_COUNT };

// Anywhere open in the part that both levels have. The same number gives the same place.
static nfk_vec3 open_place(uint32_t number) {
    for (uint64_t bits = number;;) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        double x = (double)(bits >> 40) / (1 << 24) * SMALL_SIDE;
        double z = (double)(bits >> 16 & 0xffffff) / (1 << 24) * SMALL_SIDE;
        if (barracks_is_open((int)x, (int)z)) return (nfk_vec3){x, 0, z};
    }
}

static nfk_world *make_world(uint32_t side) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    static uint8_t cells[LEVEL_SIDE * LEVEL_SIDE];
    for (uint32_t i = 0; i < side * side; i++) cells[i] = barracks_is_open((int)(i % side), (int)(i / side));
    nfk_grid_def grid = nfk_grid_defaults(world);
    grid.columns = grid.rows = side;
    grid.walkable = cells;
    require_ok(world, nfk_level_set_grid(world, &grid));
    require_ok(world, nfk_navmesh_bake(world, 0.5));
    for (uint32_t i = 0; i < WALKERS; i++) {
        nfk_agent_def def = nfk_agent_defaults(world);
        nfk_agent agent;
        def.position = open_place(i);
        require_ok(world, nfk_agent_create(world, &def, &agent));
        require_ok(world, nfk_agent_go_to(world, agent, open_place(WALKERS + i)));
    }
    for (int step = 0; step < 2 * STEP_RATE; step++) require_ok(world, nfk_world_step(world));
    return world;
}

static void time_crate(nfk_world *world, uint32_t round, Tally *tallies) {
    nfk_obstacle crate;
    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    def.position = open_place(2 * WALKERS + round);
    def.facing = (nfk_vec3){cos(round), 0, sin(round)};
    def.length = 2;
    TIME_CALL(world, &tallies[DROP], nfk_obstacle_create(world, &def, &crate));
    def.position.x += 0.1;
    TIME_CALL(world, &tallies[MOVE], nfk_obstacle_set_def(world, crate, &def));
    TIME_CALL(world, &tallies[REMOVE], nfk_obstacle_destroy(world, crate));
}

// Both are in the west wall of a room.
static void time_door_and_hole(nfk_world *world, uint32_t round, Tally *tallies) {
    uint32_t column = ROOM_SIDE * (1 + round % (SMALL_ROOMS - 1));
    uint32_t row = ROOM_SIDE * (round / SMALL_ROOMS % SMALL_ROOMS);
    nfk_obstacle door;
    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    def.position = (nfk_vec3){column + 0.5, 0, row + ROOM_SIDE / 2.0};
    def.width = ROOM_SIDE / 2.0;
    TIME_CALL(world, &tallies[SHUT], nfk_obstacle_create(world, &def, &door));
    TIME_CALL(world, &tallies[OPEN], nfk_obstacle_destroy(world, door));
    TIME_CALL(world, &tallies[DIG], nfk_level_set_cells(world, column, row + 3, 1, 2, (const uint8_t[]){1, 1}));
    TIME_CALL(world, &tallies[FILL], nfk_level_set_cells(world, column, row + 3, 1, 2, (const uint8_t[]){0, 0}));
}

// The step is timed from a checkpoint, so that it pays for no replanning.
static void time_round(nfk_world *world, nfk_checkpoint *checkpoint, uint32_t round, Tally *tallies) {
    TIME_CALL(world, &tallies[STEP], nfk_world_step(world));
    require_ok(world, nfk_checkpoint_take(checkpoint));
    time_crate(world, round, tallies);
    require_ok(world, nfk_checkpoint_restore(checkpoint));
    time_door_and_hole(world, round, tallies);
    require_ok(world, nfk_checkpoint_restore(checkpoint));
}

void bench_carve(const char *folder) {
    (void)folder;
    static const char *const names[JOB_COUNT] = {
        "A step",  "Drop a crate",       "Move it",      "Remove it", "Shut a door",
        "Open it", "Dig through a wall", "Fill the hole"};
    nfk_world *worlds[2] = {make_world(SMALL_SIDE), make_world(LEVEL_SIDE)};
    nfk_checkpoint *checkpoints[2];
    Tally tallies[2][JOB_COUNT] = {0};
    for (int i = 0; i < 2; i++) require_ok(worlds[i], nfk_checkpoint_create(worlds[i], &checkpoints[i]));
    for (uint32_t round = 0; round < 2 * ROUNDS; round++)
        time_round(worlds[round % 2], checkpoints[round % 2], round / 2, tallies[round % 2]);

    PRINT_HEADING("Edits among 1,000 walkers", "ms on 25 rooms", "ms on 400 rooms", "Worst ms on 400");
    for (int job = 0; job < JOB_COUNT; job++)
        PRINT_ROW(names[job], tally_mean(&tallies[0][job]), tally_mean(&tallies[1][job]), tallies[1][job].worst);
    for (int i = 0; i < 2; i++) {
        nfk_checkpoint_destroy(checkpoints[i]);
        nfk_world_destroy(worlds[i]);
    }
}
