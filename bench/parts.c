// Times changes to the parts of a level, on a town and on one a hundred times larger, and streams 16 km of terrain.
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#include "bench.h"

enum {
    ROOM = 8,
    SMALL_SIDE = 8,
    LARGE_SIDE = 80,
    ROUNDS = 100,
    WALKERS = 100
}; // a room is in metres; a side, in rooms
enum { ADD, MOVE, REMOVE, STOREY, ROLLBACK, JOB_COUNT };
enum { PAGE = 128, SAMPLES = PAGE / 2 + 1, PAGES = 125 }; // a page is in metres, with a sample every 2 m

static nfk_status add_box(nfk_world *world, nfk_vec3 at, nfk_vec3 size, nfk_part *part) {
    static const uint32_t indices[] = {0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1,
                                       4, 5, 7, 4, 7, 6, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    nfk_vec3 corners[8];
    for (int i = 0; i < 8; i++) corners[i] = (nfk_vec3){i & 1 ? size.x : 0, i & 2 ? size.y : 0, i & 4 ? size.z : 0};
    nfk_part_def def = nfk_part_defaults(world);
    def.transform.position = at;
    def.points = corners;
    def.point_count = 8;
    def.indices = indices;
    def.triangle_count = 12;
    return nfk_part_create(world, &def, part);
}

// Each room is four boxes: a floor, two walls that leave doorways, and a table.
static nfk_world *make_town(int side) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        double x = ROOM * (i % side), z = ROOM * row;
        require_ok(world, add_box(world, (nfk_vec3){x, -0.2, z}, (nfk_vec3){ROOM, 0.2, ROOM}, NULL));
        require_ok(world, add_box(world, (nfk_vec3){x, 0, z}, (nfk_vec3){ROOM - 2, 3, 0.2}, NULL));
        require_ok(world, add_box(world, (nfk_vec3){x, 0, z}, (nfk_vec3){0.2, 3, ROOM - 2}, NULL));
        require_ok(world, add_box(world, (nfk_vec3){x + 1.5, 0, z + 1.5}, (nfk_vec3){1, 0.8, 1.5}, NULL));
    }
    require_ok(world, nfk_bake(world, NULL));
    for (int i = 0; i < WALKERS; i++) {
        int row = i / SMALL_SIDE % SMALL_SIDE, twin = i / (SMALL_SIDE * SMALL_SIDE);
        nfk_agent_def def = nfk_agent_defaults(world);
        nfk_agent agent;
        def.position = (nfk_vec3){ROOM * (i % SMALL_SIDE) + 5 + 1.5 * twin, 0, ROOM * row + 6.5};
        require_ok(world, nfk_agent_create(world, &def, &agent));
        require_ok(world, nfk_agent_go_to(world, agent, (nfk_vec3){def.position.z, 0, 66 - def.position.x}));
    }
    run_steps(world, 30, NULL);
    return world;
}

// The rooms are those that both towns have, clear of the small one's far sides. Some lie at a seam or a corner of
// tiles.
static void time_round(nfk_world *world, nfk_checkpoint *checkpoint, int round, Tally *tallies) {
    int row = round / (SMALL_SIDE - 1) % (SMALL_SIDE - 1);
    nfk_vec3 room = {ROOM * (round % (SMALL_SIDE - 1)), 0, ROOM * row};
    nfk_vec3 at = {room.x + 4, 0, room.z + 3};
    nfk_transform turned = nfk_transform_make(world, at, (nfk_vec3){1, 0, 1}, 1);
    nfk_part part;
    require_ok(world, nfk_checkpoint_take(checkpoint));
    TIME_CALL(world, &tallies[ADD], add_box(world, at, (nfk_vec3){2, 2, 0.6}, &part));
    TIME_CALL(world, &tallies[MOVE], nfk_part_move(world, part, &turned));
    TIME_CALL(world, &tallies[REMOVE], nfk_part_destroy(world, part));
    TIME_CALL(world, &tallies[STOREY],
              add_box(world, (nfk_vec3){room.x, 3, room.z}, (nfk_vec3){ROOM, 0.2, ROOM}, &part));
    TIME_CALL(world, &tallies[ROLLBACK], nfk_checkpoint_restore(checkpoint));
}

static void time_changes(void) {
    static const char *const names[JOB_COUNT] = {"Add a cupboard", "Turn it", "Remove it", "Add a storey to the room",
                                                 "Roll that back"};
    Tally tallies[2][JOB_COUNT] = {0};
    nfk_world *worlds[2] = {make_town(SMALL_SIDE), make_town(LARGE_SIDE)};
    nfk_checkpoint *checkpoints[2];
    for (int i = 0; i < 2; i++) require_ok(worlds[i], nfk_checkpoint_create(worlds[i], &checkpoints[i]));
    for (int round = 0; round < 2 * ROUNDS; round++)
        time_round(worlds[round % 2], checkpoints[round % 2], round / 2, tallies[round % 2]);
    PRINT_HEADING("A change to one room", "ms on 64 rooms", "ms on 6,400 rooms", "Worst ms on 6,400");
    for (int job = 0; job < JOB_COUNT; job++)
        PRINT_ROW(names[job], tally_mean(&tallies[0][job]), tally_mean(&tallies[1][job]), tallies[1][job].worst);
    for (int i = 0; i < 2; i++) {
        nfk_checkpoint_destroy(checkpoints[i]);
        nfk_world_destroy(worlds[i]);
    }
}

static nfk_vec3 on_hills(double x, double z) {
    return (nfk_vec3){x, 6 * sin(x / 40) * cos(z / 30) + sin(x / 7 + z / 11), z};
}

static nfk_part load_page(nfk_world *world, int page) {
    static float heights[SAMPLES * SAMPLES];
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        int row = i / SAMPLES;
        heights[i] = (float)on_hills(PAGE * page + 2 * (i % SAMPLES), 2 * row).y;
    }
    nfk_part_def def = nfk_part_defaults(world);
    nfk_part part;
    def.shape = NFK_PART_HEIGHTFIELD;
    def.heights = heights;
    def.columns = def.rows = SAMPLES;
    def.cell_size = 2;
    def.transform.position.x = PAGE * page;
    require_ok(world, nfk_part_create(world, &def, &part));
    require_ok(world, nfk_tiles_bake(world, def.transform.position, (nfk_vec3){PAGE * (page + 1), 0, PAGE}));
    return part;
}

static void unload_page(nfk_world *world, int page, nfk_part part) {
    require_ok(world, nfk_tiles_unload(world, (nfk_vec3){PAGE * page, 0, 0}, (nfk_vec3){PAGE * (page + 1), 0, PAGE}));
    require_ok(world, nfk_part_destroy(world, part));
}

static nfk_agent start_walk(nfk_world *world, nfk_part *first) {
    require_ok(world, nfk_tiles_unload(world, (nfk_vec3){-HUGE_VAL, 0, -HUGE_VAL}, (nfk_vec3){HUGE_VAL, 0, HUGE_VAL}));
    require_ok(world, nfk_bake(world, NULL));
    *first = load_page(world, 0);
    require_ok(world, nfk_tiles_set_budget(world, 200));
    nfk_agent_def def = nfk_agent_defaults(world);
    nfk_agent agent;
    def.position = on_hills(2, 60);
    def.speed = 20;
    require_ok(world, nfk_agent_create(world, &def, &agent));
    require_ok(world, nfk_agent_go_to(world, agent, on_hills(PAGE * PAGES - 2, 70)));
    return agent;
}

// The agent has one order. The page ahead of it is loaded as it enters each page, and the second behind it is unloaded.
static void time_walk(void) {
    int64_t bytes = 0, most_bytes = 0;
    nfk_world_def def = nfk_world_defaults();
    def.allocator = counting_allocator(&bytes);
    nfk_world *world = nfk_world_create(&def, NULL);
    nfk_part parts[PAGES];
    nfk_agent agent = start_walk(world, &parts[0]);
    Tally steps = {0};
    PRINT_HEADING("A walk across streamed terrain", "Most MB held", "Mean ms a step", "Worst ms a step");
    for (int page = 0; page < PAGES; page++) {
        if (page + 1 < PAGES) parts[page + 1] = load_page(world, page + 1);
        if (page >= 2) unload_page(world, page - 2, parts[page - 2]);
        nfk_pose pose = {0};
        for (int step = 0; pose.position.x < fmin(PAGE * (page + 1), PAGE * PAGES - 3); step++) {
            if (step > 1000) require_ok(world, nfk_world_set_error(world, NFK_BLOCKED, "the walker has stopped"));
            run_steps(world, 1, &steps);
            require_ok(world, nfk_agent_get_poses(world, &agent, 1, &pose, sizeof pose));
            if (bytes > most_bytes) most_bytes = bytes;
        }
        if (page != 7 && page != 62 && page != PAGES - 1) continue;
        const char *name = page == 7    ? "The first kilometre"
                           : page == 62 ? "From there to 8 km"
                                        : "From there to 16 km";
        PRINT_ROW(name, (double)most_bytes / 1e6, tally_mean(&steps), steps.worst);
        steps = (Tally){0};
        most_bytes = 0;
    }
    nfk_world_destroy(world);
}

void bench_parts(const char *folder) {
    (void)folder;
    time_changes();
    time_walk();
}
