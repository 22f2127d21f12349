#include "barracks.h"

#include <stdio.h>

#include "bench.h"

enum { ROOMS = ROOMS_ACROSS * ROOMS_ACROSS };

bool barracks_is_open(int column, int row) {
    int x = column % ROOM_SIDE;
    int z = row % ROOM_SIDE;
    bool in_wall = (x == 0 && (z < 8 || z > 12)) || (z == 0 && (x < 8 || x > 12));
    bool in_pillar = x >= 9 && x <= 10 && z >= 9 && z <= 10;
    return !in_wall && !in_pillar;
}

static nfk_vec3 in_room(int room, double x, double z) {
    int row = room / ROOMS_ACROSS;
    return (nfk_vec3){room % ROOMS_ACROSS * ROOM_SIDE + x, 0, row * ROOM_SIDE + z};
}

// One of 25 places, all clear of the pillar.
static nfk_vec3 place(int room, int index) {
    static const double lines[] = {2.5, 6.5, 12.5, 15, 17.5};
    return in_room(room, lines[index % 5], lines[index / 5]);
}

Trip barracks_trip(int walker) {
    int room = walker % ROOMS;
    int x = room % ROOMS_ACROSS;
    int z = room / ROOMS_ACROSS;
    int east = walker / ROOMS % 6;
    int goal_x = x + (x < ROOMS_ACROSS / 2 ? east : -east);
    int goal_z = z + (z < ROOMS_ACROSS / 2 ? 5 - east : east - 5);
    return (Trip){place(room, walker / ROOMS), place(goal_z * ROOMS_ACROSS + goal_x, walker / ROOMS)};
}

void barracks_build_level(nfk_world *world) {
    static uint8_t cells[LEVEL_SIDE * LEVEL_SIDE];
    for (int i = 0; i < LEVEL_SIDE * LEVEL_SIDE; i++) cells[i] = barracks_is_open(i % LEVEL_SIDE, i / LEVEL_SIDE);
    nfk_grid_def grid = nfk_grid_defaults(world);
    grid.columns = grid.rows = LEVEL_SIDE;
    grid.walkable = cells;
    require_ok(world, nfk_level_set_grid(world, &grid));
    require_ok(world, nfk_navmesh_bake(world, 0.5));
}

static void add_walkers(nfk_world *world) {
    nfk_agent_def def = nfk_agent_defaults(world);
    def.speed = WALKING_SPEED;
    for (int i = 0; i < GUARDS; i++) {
        nfk_agent agent;
        def.position = barracks_trip(i).start;
        require_ok(world, nfk_agent_create(world, &def, &agent));
        require_ok(world, nfk_agent_go_to(world, agent, barracks_trip(i).goal));
    }
}

static void add_guards(nfk_world *world, const char *brain) {
    char group[16];
    nfk_agent_def def = nfk_agent_defaults(world);
    def.team = 1;
    def.sight_range = def.weapon_range = 15;
    def.brain = brain;
    def.patrol_group = group;
    for (int room = 0; room < ROOMS; room++) {
        const nfk_vec3 ring[] = {in_room(room, 4, 4),   in_room(room, 10, 3),  in_room(room, 16, 4),
                                 in_room(room, 17, 10), in_room(room, 16, 16), in_room(room, 10, 17),
                                 in_room(room, 4, 16),  in_room(room, 3, 10)};
        snprintf(group, sizeof group, "room%d", room);
        require_ok(world, nfk_waypoints_set(world, group, ring, sizeof ring / sizeof *ring));
        for (int i = 0; i < GUARDS / ROOMS; i++) {
            def.position = place(room, i);
            require_ok(world, nfk_agent_create(world, &def, NULL));
        }
    }
}

static void add_enemies(nfk_world *world) {
    static const nfk_brain_line stroller[] = {NFK_START("stroll"), NFK_STATE("stroll"), NFK_NODE(0, "wander")};
    require_ok(world, nfk_brain_set(world, "stroller", stroller, 3, sizeof *stroller, NULL));
    nfk_agent_def def = nfk_agent_defaults(world);
    def.team = 2;
    def.health = 1e9;
    def.brain = "stroller";
    for (int i = 0; i < ENEMIES; i++) {
        int round = i / ROOMS;
        def.position = in_room(i % ROOMS, 4.5, 4.5 + 4.5 * round);
        require_ok(world, nfk_agent_create(world, &def, NULL));
    }
}

nfk_world *barracks_create(Cast cast) {
    static const nfk_brain_line watchman[] = {NFK_START("patrol"), NFK_STATE("patrol"), NFK_NODE(0, "patrol")};
    nfk_world *world = nfk_world_create(NULL, NULL);
    barracks_build_level(world);
    if (cast == CAST_WALKERS) {
        add_walkers(world);
        return world;
    }
    require_ok(world, nfk_brain_set(world, "watchman", watchman, 3, sizeof *watchman, NULL));
    add_guards(world, cast == CAST_GUARDS ? "guard" : "watchman");
    add_enemies(world);
    return world;
}
