// A battle in a square of rooms, large enough for every phase of a step to be split over threads.
#include <stdio.h>

#include "everything.h"

enum { ROOM = 16, ROOMS = 6, SIDE = ROOM * ROOMS, FIGHTERS = 720, SQUAD_SIZE = 6 };

static void build_rooms(nfk_world *world) {
    uint8_t cells[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE % ROOM;
        int z = i / SIDE % ROOM;
        cells[i] = !(x == 0 && z > 3) && !(z == 0 && x > 3) && !(x == 8 && z == 8);
    }
    nfk_grid_def grid = nfk_grid_defaults(world);
    grid.columns = grid.rows = SIDE;
    grid.walkable = cells;
    MUST(world, nfk_level_set_grid(world, &grid));
    MUST(world, nfk_navmesh_bake(world, 0.5));
}

// It shares all that a brain can: a token, a variable, a noise and an action of the game's.
static void define_brawler(nfk_world *world) {
    // clang-format off
    static const nfk_brain_line lines[] = {
        NFK_BRAIN_SHARED("blows", "number", 0),
        NFK_BRAIN_START("brawl"),
        NFK_BRAIN_STATE("brawl"),
            NFK_BRAIN_NODE(0, "selector"),
                NFK_BRAIN_NODE(1, "token"), NFK_BRAIN_WORD("name", "attack"),
                    NFK_BRAIN_NODE(2, "sequence"),
                        NFK_BRAIN_NODE(3, "add"), NFK_BRAIN_WORD("variable", "blows"),
                        NFK_BRAIN_NODE(3, "make_noise"), NFK_BRAIN_NUMBER("range", 6),
                        NFK_BRAIN_NODE(3, "action"), NFK_BRAIN_WORD("name", "roar"), NFK_BRAIN_NUMBER("seconds", 0.3),
                NFK_BRAIN_NODE(1, "timeout"), NFK_BRAIN_NUMBER("seconds", 0.5), NFK_BRAIN_NODE(2, "surround"),
    };
    // clang-format on
    MUST(world, nfk_brain_set(world, "brawler", lines, LENGTH_OF(lines), sizeof *lines, NULL));
}

static void add_fighter(nfk_world *world, int index) {
    static const char *const brains[] = {"guard", "guard", "skirmisher", "soldier", "civilian", "sentry", "brawler"};
    int squad = index / SQUAD_SIZE;
    int room = squad % (ROOMS * ROOMS);
    int row = room / ROOMS;
    int rank = squad / (ROOMS * ROOMS);
    nfk_agent_def def = nfk_agent_defaults(world);
    def.position = ground(room % ROOMS * ROOM + 2.5 + 2.2 * (index % SQUAD_SIZE), row * ROOM + 2.5 + 3.5 * rank);
    def.team = 1 + (uint32_t)rank % 2;
    def.brain = brains[squad % LENGTH_OF(brains)];
    def.sight_range = def.alert_range = def.footstep_range = 12;
    def.weapon_range = index % 3 ? 12 : 1;
    def.weapon_spread = 0.02;
    def.projectile_speed = index % 2 ? 10 : 0;
    nfk_agent agent;
    MUST(world, nfk_agent_create(world, &def, &agent));
    char name[16];
    snprintf(name, sizeof name, "squad%d", squad);
    MUST(world, nfk_agent_set_squad(world, agent, name));
}

static void build_battle(nfk_world *world) {
    const nfk_vec3 beat[] = {ground(2, 2), ground(SIDE - 2, 2), ground(SIDE - 2, SIDE - 2), ground(2, SIDE - 2)};
    nfk_zone_def zone = nfk_zone_defaults(world);
    zone.name = "hill";
    zone.position = ground(SIDE / 2.0 + 4, SIDE / 2.0 + 4);
    build_rooms(world);
    define_brawler(world);
    MUST(world, nfk_zone_add(world, &zone));
    MUST(world, nfk_waypoints_set(world, NULL, beat, LENGTH_OF(beat)));
    for (int i = 0; i < FIGHTERS; i++) add_fighter(world, i);
}

uint64_t fight_battle(const nfk_world_def *def, int steps) {
    nfk_world *world = nfk_world_create(def, NULL);
    build_battle(world);
    nfk_noise_def alarm = nfk_noise_defaults(world);
    alarm.position = ground(2, 2);
    alarm.range = SIDE;
    uint64_t digest = 0;
    for (int step = 0; step < steps; step++) {
        if (step % 20 == 1) MUST(world, nfk_world_make_noise(world, &alarm));
        MUST(world, nfk_world_step(world));
        digest_events(&digest, world);
    }
    digest ^= nfk_world_hash(world);
    nfk_world_destroy(world);
    return digest;
}
