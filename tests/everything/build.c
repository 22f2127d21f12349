// A yard of 70 by 60 m: a crowd changes ends in the south, two squads fight in the north, and a road runs along it.
#include <stdio.h>
#include <stdlib.h>

#include "everything.h"

void expect_ok(const nfk_world *world, nfk_status status, const char *call) {
    if (status == NFK_OK) return;
    fprintf(stderr, "%s: %s: %s\n", call, nfk_status_name(status), nfk_world_error(world));
    abort();
}

static void build_level(nfk_world *world) {
    const nfk_vec3 floor[] = {ground(0, -10), ground(70, -10), ground(70, 50), ground(0, 50)};
    const nfk_vec3 walls[][4] = {
        {ground(34, 2), ground(36, 2), ground(36.5, 9), ground(34, 9)},
        {ground(34, 15), ground(36, 15), ground(36, 24), ground(33.3, 24)},
        {ground(8, 25), ground(62, 25), ground(62, 26), ground(8, 26)},
        {ground(30, 33), ground(34, 31), ground(37, 36), ground(33, 34)},
    };
    MUST(world, nfk_level_set_floor(world, floor, 4));
    for (uint32_t i = 0; i < LENGTH_OF(walls); i++) MUST(world, nfk_level_add_wall(world, walls[i], 4, 1.0 + i));
    MUST(world, nfk_navmesh_bake(world, 0.3));
    MUST(world, nfk_navmesh_bake(world, 0.5));
    MUST(world, nfk_navmesh_bake_index(world, 1)); // the other navmesh is searched
}

// Over the long wall, and over the short ones, where the crowd queues for them.
static void add_links(nfk_world *world) {
    static const char *const names[] = {"jump", "ladder", "lift", "teleporter"};
    const nfk_vec3 ends[][2] = {{ground(32.5, 4), ground(37.5, 4)},
                                {ground(32.5, 21), ground(37.5, 21)},
                                {ground(20, 24), ground(20, 27)},
                                {ground(62, 22), ground(14, 12)}};
    for (uint32_t kind = 0; kind < LENGTH_OF(names); kind++) {
        nfk_link_def def = nfk_link_defaults();
        def.type = kind;
        def.name = names[kind];
        def.from = ends[kind][0];
        def.to = ends[kind][1];
        def.host_animates = kind == NFK_LINK_LADDER;
        if (kind == NFK_LINK_LIFT) def.open_to = 1 << 1;
        MUST(world, nfk_link_create(world, &def, NULL));
    }
}

// Mud that walkers dislike, a pond that they may not enter, a crate in the crowd's way and a door for one squad.
static void furnish(nfk_world *world) {
    const nfk_vec3 mud[] = {ground(27, 10), ground(31, 9), ground(30, 16)};
    const nfk_vec3 pond[] = {ground(39, 16), ground(42, 16), ground(42, 19), ground(39, 18)};
    nfk_area_def area = nfk_area_defaults(world);
    area.terrain = "mud";
    area.points = mud;
    area.point_count = LENGTH_OF(mud);
    MUST(world, nfk_area_create(world, &area, NULL));
    area.terrain = "water";
    area.points = pond;
    area.point_count = LENGTH_OF(pond);
    MUST(world, nfk_area_create(world, &area, NULL));
    MUST(world, nfk_terrain_set_cost(world, "dainty", "mud", 3));
    MUST(world, nfk_terrain_set_cost(world, "dainty", "water", NFK_FORBIDDEN));

    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    def.name = "crate";
    def.position = ground(40, 11);
    MUST(world, nfk_obstacle_create(world, &def, NULL));
    def.name = "door";
    def.position = ground(66, 25.5);
    def.length = 8.5;
    def.open_to = 1 << 2;
    MUST(world, nfk_obstacle_create(world, &def, NULL));
}

static void add_crowd(nfk_world *world, uint32_t count) {
    nfk_agent_def def = nfk_agent_defaults(world);
    def.radius = 0.3;
    MUST(world, nfk_kind_set(world, "walker", &def));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t file = i / 2 % 20, rank = i / 40;
        double x = i % 2 ? 24.0 - rank : 46.0 + rank, z = 3.0 + file;
        nfk_agent agent;
        def.name = i == 0 ? "first" : NULL;
        def.position = ground(x, z);
        def.speed = 2 + 0.1 * (i % 7);
        def.cost_profile = i % 3 ? NULL : "dainty";
        def.priority = i % 9 == 0;
        MUST(world, nfk_agent_create(world, &def, &agent));
        MUST(world, nfk_agent_go_to(world, agent, ground(70 - x, 25 - z)));
    }
}

static void add_squads(nfk_world *world) {
    static const char *const brains[] = {"soldier", "guard", "sentry", "civilian"};
    for (uint32_t i = 0; i < 2 * LENGTH_OF(brains); i++) {
        uint32_t rank = i / 2;
        nfk_agent_def def = nfk_agent_defaults(world);
        def.name = def.brain = brains[rank];
        def.team = 1 + i % 2;
        def.position = ground(i % 2 ? 52 : 18, 30.0 + 5 * rank);
        def.facing = ground(i % 2 ? -1 : 1, 0);
        def.sight_range = 20;
        def.weapon_range = rank < 3 ? 15 : 0;
        def.weapon_most_damage = 60;
        def.weapon_spread = 0.02;
        def.projectile_speed = i % 2 ? 0 : 12;
        def.alert_range = def.footstep_range = 8;
        MUST(world, nfk_agent_create(world, &def, NULL));
    }
}

static void add_match(nfk_world *world) {
    const nfk_vec3 waypoints[] = {ground(15, 29), ground(55, 29), ground(55, 47), ground(15, 47), ground(35, 41)};
    MUST(world, nfk_waypoints_set(world, NULL, waypoints, LENGTH_OF(waypoints)));

    nfk_zone_def zone = nfk_zone_defaults(world);
    zone.name = "hill";
    zone.position = ground(35, 41);
    zone.capture_seconds = 1;
    MUST(world, nfk_zone_add(world, &zone));

    nfk_obstacle_def smoke = nfk_obstacle_defaults(world);
    smoke.position = ground(40, 44);
    smoke.name = "smoke";
    smoke.blocks_walking = 0;
    smoke.length = smoke.width = 3;
    MUST(world, nfk_obstacle_create(world, &smoke, NULL));

    nfk_rules_def rules;
    MUST(world, nfk_world_get_rules(world, &rules, sizeof rules));
    rules.respawn = 3;
    rules.winning_score = 100;
    MUST(world, nfk_world_set_rules(world, &rules));
}

static void add_keeper(nfk_world *world) {
    static const nfk_brain_line lines[] = {
        NFK_BRAIN_START("round"),
        NFK_BRAIN_VARIABLE("bell", "point", 0),
        NFK_BRAIN_STATE("round"),
        NFK_BRAIN_NODE(0, "follow_route"),
        NFK_BRAIN_GO("alarm"),
        NFK_BRAIN_NODE(0, "any"),
        NFK_BRAIN_NODE(1, "heard_noise"),
        NFK_BRAIN_NODE(1, "signal"),
        NFK_BRAIN_WORD("name", "thief"),
        NFK_BRAIN_STATE("alarm"),
        NFK_BRAIN_NODE(0, "sequence"),
        NFK_BRAIN_NODE(1, "move_to"),
        NFK_BRAIN_WORD("place", "bell"),
        NFK_BRAIN_NODE(1, "action"),
        NFK_BRAIN_WORD("name", "ring"),
        NFK_BRAIN_NODE(1, "wander"),
        NFK_BRAIN_NUMBER("radius", 3),
        NFK_BRAIN_GO("round"),
        NFK_BRAIN_NODE(0, "done"),
    };
    MUST(world, nfk_brain_set(world, "keeper", lines, LENGTH_OF(lines), sizeof *lines, NULL));

    nfk_agent keeper;
    nfk_agent_def def = nfk_agent_defaults(world);
    def.name = def.brain = "keeper";
    def.position = ground(3, 5);
    MUST(world, nfk_agent_create(world, &def, &keeper));

    const nfk_leg legs[] = {{.point = ground(3, 20), .wait = 1}, {.point = ground(1, 0), .distance = 4}};
    nfk_route_def route = nfk_route_defaults();
    route.legs = legs;
    route.leg_count = LENGTH_OF(legs);
    route.mode = NFK_ROUTE_BACK_AND_FORTH;
    MUST(world, nfk_agent_set_route(world, keeper, &route));
    nfk_value bell = {.type = NFK_VALUE_POINT, .is_set = 1, .point = ground(6, 10)};
    MUST(world, nfk_agent_set_variable(world, keeper, "bell", &bell));
}

// The host moves both: the player as it likes, and the dog as navfolk steers.
static void add_player_and_dog(nfk_world *world) {
    nfk_agent player, dog;
    nfk_agent_def def = nfk_agent_defaults(world);
    def.name = "player";
    def.mover = NFK_MOVER_PLAYER;
    def.position = ground(12, 20);
    def.team = 3;
    def.weapon_range = 10;
    MUST(world, nfk_agent_create(world, &def, &player));

    def = nfk_agent_defaults(world);
    def.name = "dog";
    def.mover = NFK_MOVER_HOST;
    def.position = ground(10, 22);
    def.radius = 0.3;
    def.stop_distance = 1.5;
    MUST(world, nfk_agent_create(world, &def, &dog));
    MUST(world, nfk_agent_follow(world, dog, player));
}

// Of two sizes, from the north-west corner and round the end of the long wall.
static void add_company(nfk_world *world) {
    nfk_group company;
    nfk_group_def group = nfk_group_defaults(world);
    group.name = "company";
    MUST(world, nfk_group_create(world, &group, &company));
    for (uint32_t i = 0; i < 4; i++) {
        nfk_agent agent;
        nfk_agent_def def = nfk_agent_defaults(world);
        def.radius = i ? 0.3 : 0.5;
        def.position = ground(2 + 1.5 * i, 47);
        MUST(world, nfk_agent_create(world, &def, &agent));
        MUST(world, nfk_group_add(world, company, &agent, 1));
    }
    MUST(world, nfk_group_go_to(world, company, ground(14, 23), ground(0, -1)));
}

void build_everything(nfk_world *world, uint32_t walkers) {
    build_level(world);
    add_links(world);
    furnish(world);
    add_crowd(world, walkers);
    add_match(world);
    add_squads(world);
    add_keeper(world);
    add_player_and_dog(world);
    add_company(world);
    build_tactics(world);
    build_traffic(world);
    add_joiner(world);
    MUST(world, nfk_blob_set(world, "game", "level one", 10));
}
