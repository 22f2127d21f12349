#include "meddle.h"

#include <stdio.h>

#include "base/random.h"

#define MAX_LISTED 256

typedef struct {
    nfk_world *world;
    Random random;
    char name[16];
} Game;

// Draws are never two in one expression, whose order C leaves open.
static uint32_t draw(Game *game, uint32_t count) {
    return random_below(&game->random, count);
}

#define PICK(game, choices) (choices)[draw(game, LENGTH_OF(choices))]

// Null if the world has none.
#define DEFINE_ANY(thing) \
    static nfk_##thing any_##thing(Game *game) { \
        nfk_##thing listed[MAX_LISTED] = {{0}}; \
        uint32_t count = nfk_##thing##_list(game->world, listed, MAX_LISTED); \
        return listed[draw(game, count < MAX_LISTED ? count : MAX_LISTED)]; \
    }

DEFINE_ANY(agent)
DEFINE_ANY(obstacle)
DEFINE_ANY(area)
DEFINE_ANY(link)
DEFINE_ANY(spot)
DEFINE_ANY(vehicle)
DEFINE_ANY(group)

static nfk_vec3 any_place(Game *game) {
    double x = random_between(&game->random, 0, 70);
    return ground(x, random_between(&game->random, -10, 50));
}

// There are few, so that names are shared, dropped and taken up again.
static const char *any_name(Game *game) {
    snprintf(game->name, sizeof game->name, "name %u", draw(game, 6));
    return game->name;
}

static nfk_status give_order(Game *game) {
    nfk_agent agent = any_agent(game);
    nfk_interest interest = {any_place(game), 15, {0}};
    switch (draw(game, 14)) {
    case 0: return nfk_agent_follow(game->world, agent, any_agent(game));
    case 1: return nfk_agent_stop(game->world, agent);
    case 2: return nfk_agent_hold(game->world, agent, draw(game, 2));
    case 3: return nfk_agent_teleport(game->world, agent, any_place(game));
    case 4: return nfk_agent_pause_brain(game->world, agent, draw(game, 2));
    case 5: return nfk_agent_signal(game->world, agent, "thief");
    case 6: return nfk_agent_finish_crossing(game->world, agent);
    case 7: return nfk_agent_set_detail(game->world, agent, draw(game, 3));
    case 8: return nfk_world_set_interests(game->world, &interest, draw(game, 2), sizeof interest);
    default: return nfk_agent_go_to(game->world, agent, any_place(game));
    }
}

static nfk_status command_groups(Game *game) {
    const nfk_vec3 slots[] = {ground(2, 0), ground(0, 3), ground(-1, -2)};
    nfk_group group = any_group(game);
    nfk_agent agents[4];
    for (uint32_t i = 0; i < LENGTH_OF(agents); i++) agents[i] = any_agent(game);
    nfk_group_def def = nfk_group_defaults(game->world);
    def.name = any_name(game);
    def.formation = draw(game, NFK_FORMATION_CUSTOM + 1);
    def.match_speed = draw(game, 3);
    def.or_nearest = draw(game, 2);
    def.slots = slots;
    def.slot_count = draw(game, 4);
    nfk_vec3 facing = ground(0, draw(game, 2));
    switch (draw(game, 16)) {
    case 0: return nfk_group_create(game->world, &def, NULL);
    case 1: return draw(game, 3) ? nfk_group_stop(game->world, group) : nfk_group_destroy(game->world, group);
    case 2: return nfk_group_remove(game->world, group, agents, LENGTH_OF(agents));
    case 3:
    case 4: return nfk_group_set_def(game->world, group, &def);
    case 5:
    case 6:
    case 7:
    case 8: return nfk_group_add(game->world, group, agents, LENGTH_OF(agents));
    default: return nfk_group_go_to(game->world, group, any_place(game), facing);
    }
}

static nfk_status stir_up_a_fight(Game *game) {
    nfk_agent agent = any_agent(game), other = any_agent(game);
    nfk_noise_def noise = nfk_noise_defaults(game->world);
    noise.position = any_place(game);
    noise.range = 40;
    switch (draw(game, 6)) {
    case 0: return nfk_agent_attack(game->world, agent, other);
    case 1: return nfk_agent_damage(game->world, agent, draw(game, 150), other);
    case 2: return nfk_agent_fire_at(game->world, agent, noise.position);
    default: return nfk_world_make_noise(game->world, &noise);
    }
}

static nfk_status use_tactics(Game *game) {
    nfk_agent agent = any_agent(game), other = any_agent(game);
    nfk_spot_def def = nfk_spot_defaults();
    def.name = any_name(game);
    def.tags = draw(game, 4) ? "seat" : def.name;
    def.position = any_place(game);
    def.enabled = draw(game, 5) > 0;
    switch (draw(game, 10)) {
    case 0: return nfk_spot_destroy(game->world, any_spot(game));
    case 1: return nfk_spot_set_def(game->world, any_spot(game), &def);
    case 2: return nfk_agent_claim(game->world, agent, any_spot(game));
    case 3: return nfk_agent_set_squad(game->world, agent, draw(game, 3) ? "watch" : NULL);
    case 4: return nfk_agent_set_target(game->world, agent, other);
    case 5: return nfk_agent_tell(game->world, agent, other, def.position);
    case 6: return nfk_agent_crouch(game->world, agent, draw(game, 2));
    default: return nfk_spot_create(game->world, &def, NULL);
    }
}

static nfk_status change_agents(Game *game) {
    static const char *const brains[] = {NULL, NULL, "guard", "soldier", "civilian", "keeper", "skirmisher", "idler"};
    nfk_agent agent = any_agent(game);
    nfk_agent_def def;
    nfk_status status = nfk_agent_get_def(game->world, agent, &def, sizeof def);
    if (status != NFK_OK) return status;
    def.name = any_name(game);
    def.position = any_place(game);
    def.team = draw(game, 4);
    def.radius = draw(game, 2) ? 0.3 : 0.5;
    def.brain = PICK(game, brains);
    def.cost_profile = draw(game, 2) ? "dainty" : NULL;
    def.hearing = draw(game, 3);
    switch (draw(game, 4)) {
    case 0: return nfk_agent_destroy(game->world, agent);
    case 1: return nfk_agent_set_def(game->world, agent, &def);
    default: return nfk_agent_create(game->world, &def, NULL);
    }
}

// Half are doors, which give some teams navmeshes of their own.
static nfk_status change_obstacles(Game *game) {
    nfk_obstacle_def def = nfk_obstacle_defaults(game->world);
    def.name = any_name(game);
    def.position = any_place(game);
    def.length = 1 + draw(game, 14);
    def.facing = ground(1, draw(game, 3));
    def.open_to = draw(game, 2) ? draw(game, 16) : 0;
    switch (draw(game, 3)) {
    case 0: return nfk_obstacle_destroy(game->world, any_obstacle(game));
    case 1: return nfk_obstacle_set_def(game->world, any_obstacle(game), &def);
    default: return nfk_obstacle_create(game->world, &def, NULL);
    }
}

static nfk_status change_terrain(Game *game) {
    static const char *const terrains[] = {"mud", "water"}, *const profiles[] = {NULL, "dainty"};
    static const double costs[] = {NFK_FORBIDDEN, 0.5, 1, 4};
    nfk_vec3 corner = any_place(game);
    nfk_area_def def = nfk_area_defaults(game->world);
    def.points = (nfk_vec3[]){corner, ground(corner.x + 7, corner.z), ground(corner.x + 2, corner.z + 6)};
    def.point_count = 3;
    def.terrain = PICK(game, terrains);
    const char *profile = PICK(game, profiles);
    switch (draw(game, 3)) {
    case 0: return nfk_area_destroy(game->world, any_area(game));
    case 1: return nfk_area_create(game->world, &def, NULL);
    default: return nfk_terrain_set_cost(game->world, profile, def.terrain, PICK(game, costs));
    }
}

static nfk_status change_links(Game *game) {
    nfk_link_def def = nfk_link_defaults();
    def.name = any_name(game);
    def.type = draw(game, NFK_LINK_TELEPORTER + 1);
    def.from = any_place(game);
    def.to = any_place(game);
    def.cost = 1;
    def.seconds = 0.5;
    def.enabled = draw(game, 5) > 0;
    def.width = 3 * draw(game, 3);
    def.capacity = 2 * draw(game, 3);
    switch (draw(game, 3)) {
    case 0: return nfk_link_destroy(game->world, any_link(game));
    case 1: return nfk_link_set_def(game->world, any_link(game), &def);
    default: return nfk_link_create(game->world, &def, NULL);
    }
}

// The level's own parts have no names, and so stay. A tile that is unloaded is soon baked again.
static nfk_status change_parts(Game *game) {
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    nfk_part_def def = nfk_part_defaults(game->world);
    nfk_vec3 corners[] = {ground(0, 0), ground(0, 3), ground(6, 3), ground(6, 0)};
    nfk_vec3 place = any_place(game);
    def.name = any_name(game);
    def.shape = PICK(game, ((uint32_t[]){NFK_PART_MESH, NFK_PART_FLOOR, NFK_PART_WALL}));
    if (def.shape == NFK_PART_MESH) corners[2].y = corners[3].y = 2;
    def.points = corners;
    def.point_count = 4;
    def.indices = indices;
    def.triangle_count = 2;
    def.transform = nfk_transform_make(game->world, place, ground(1, draw(game, 3)), 1);
    switch (draw(game, 9)) {
    case 0: return nfk_part_destroy(game->world, nfk_part_find(game->world, def.name));
    case 1: return nfk_part_move(game->world, nfk_part_find(game->world, def.name), &def.transform);
    case 2: return nfk_tiles_set_budget(game->world, 30 * draw(game, 3));
    case 3: return nfk_tiles_unload(game->world, place, ground(place.x + 32, place.z + 32));
    case 4:
    case 5: return nfk_tiles_bake(game->world, ground(-200, -200), ground(200, 200));
    default: return nfk_part_create(game->world, &def, NULL);
    }
}

// The density's cars come and go within steps, so slots are given up and taken again in the middle of a batch.
static nfk_status order_vehicles(Game *game) {
    nfk_vehicle vehicle = any_vehicle(game);
    nfk_vehicle_traits traits;
    switch (draw(game, 7)) {
    case 0: return nfk_vehicle_go_to(game->world, vehicle, any_place(game));
    case 1: return nfk_vehicle_pursue(game->world, vehicle, any_vehicle(game));
    case 2: return nfk_vehicle_pursue_agent(game->world, vehicle, any_agent(game));
    case 3: return nfk_vehicle_set_job(game->world, vehicle, NULL);
    case 4: return nfk_pedestrian_leave(game->world, vehicle);
    case 5: return nfk_pedestrian_return(game->world, vehicle);
    default: break;
    }
    nfk_status status = nfk_vehicle_get_traits(game->world, vehicle, &traits, sizeof traits);
    if (status != NFK_OK) return status;
    traits.speed = 3 + draw(game, 20);
    traits.length = 3 + draw(game, 4);
    traits.emergency = draw(game, 2);
    return nfk_vehicle_set_traits(game->world, vehicle, &traits);
}

static nfk_status change_roads(Game *game) {
    double x = 10.0 * draw(game, 7);
    nfk_road_def road = {.name = "new", .points = (nfk_vec3[]){ground(x, -40), ground(x, 20)}, .point_count = 2};
    nfk_junction_def junction = {.position = ground(90, -5), .control = draw(game, 4)};
    switch (draw(game, 16)) {
    case 0: return nfk_road_set(game->world, &road, sizeof road);
    case 1: return nfk_road_remove(game->world, "new");
    case 2: return nfk_junction_set(game->world, &junction, sizeof junction);
    case 3: return nfk_road_set_at(game->world, nfk_world_time(game->world) + 1, &road, sizeof road);
    case 4: return nfk_road_remove_at(game->world, nfk_world_time(game->world) + 2, "new");
    case 5: return nfk_junction_set_at(game->world, nfk_world_time(game->world) + 1, &junction, sizeof junction);
    default: return NFK_OK;
    }
}

static nfk_status change_traffic(Game *game) {
    nfk_vehicle_def def = nfk_vehicle_defaults(game->world, draw(game, 2));
    def.name = any_name(game);
    uint32_t number = draw(game, 40);
    if (def.type == NFK_VEHICLE_PEDESTRIAN && number % 2) def.body = any_agent(game);
    switch (draw(game, 7)) {
    case 0: return nfk_vehicle_destroy(game->world, any_vehicle(game));
    case 1: return nfk_vehicle_create(game->world, &def, NULL);
    case 2: return nfk_lane_close(game->world, number, draw(game, 2));
    case 3: return nfk_signal_hold(game->world, 1, (int32_t)draw(game, 3) - 1);
    default: return nfk_traffic_keep_density(game->world, ground(5.0 * number - 80, -5), 5, 45, 1 + draw(game, 8));
    }
}

uint64_t meddle(nfk_world *world, uint64_t seed) {
    static nfk_status (*const calls[])(Game *) = {
        give_order,   give_order,     stir_up_a_fight, change_agents, change_obstacles, change_terrain, change_links,
        change_parts, change_traffic, order_vehicles,  change_roads,  command_groups,   command_groups, use_tactics};
    Game game = {.world = world, .random = {scramble(seed)}};
    uint64_t digest = 1;
    for (uint32_t left = draw(&game, 6); left > 0; left--) {
        nfk_status status = PICK(&game, calls)(&game);
        digest_bytes(&digest, &status, sizeof status);
    }
    return digest;
}
