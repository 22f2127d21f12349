// What the host does to the scene while it runs. It uses only + - * /, so that it too gives the same bits anywhere.
#include "everything.h"

#define STEP (1.0 / 30) // seconds

static nfk_agent named(const nfk_world *world, const char *name) {
    return nfk_agent_find(world, name);
}

static void move_by(nfk_world *world, nfk_agent agent, nfk_vec3 velocity) {
    nfk_pose pose;
    MUST(world, nfk_agent_get_poses(world, &agent, 1, &pose, sizeof pose));
    pose.position.x += velocity.x * STEP;
    pose.position.z += velocity.z * STEP;
    pose.velocity = velocity;
    MUST(world, nfk_agent_set_poses(world, &agent, 1, &pose, sizeof pose));
}

// The player walks across the road, and stops the cars.
static void move_player_and_dog(nfk_world *world) {
    nfk_agent dog = named(world, "dog");
    nfk_steering steering;
    MUST(world, nfk_agent_get_steering(world, &dog, 1, &steering, sizeof steering));
    move_by(world, dog, steering.desired_velocity);
    move_by(world, named(world, "player"), nfk_world_steps(world) < 500 ? ground(0.3, -1.7) : ground(0, 0));
}

static void answer_actions(nfk_world *world) {
    nfk_events events = nfk_world_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        const nfk_event *event = nfk_event_at(events, i);
        if (event->type == NFK_EVENT_ACTION) nfk_agent_finish_action(world, event->who, event->ticket, 1);
        if (event->type == NFK_EVENT_CROSSING && event->cause) nfk_agent_finish_crossing(world, event->who);
    }
}

static void make_noise(nfk_world *world) {
    nfk_noise_def noise = nfk_noise_defaults(world);
    noise.position = ground(4, 30);
    noise.range = 40;
    MUST(world, nfk_world_make_noise(world, &noise));
}

static void shove(nfk_world *world, const char *name, nfk_vec3 by, uint64_t open_to) {
    nfk_obstacle obstacle = nfk_obstacle_find(world, name);
    nfk_obstacle_def def;
    MUST(world, nfk_obstacle_get_def(world, obstacle, &def, sizeof def));
    def.name = name;
    def.position = ground(def.position.x + by.x, def.position.z + by.z);
    def.facing.z += by.x;
    def.open_to = open_to;
    MUST(world, nfk_obstacle_set_def(world, obstacle, &def));
}

static void move_obstacles(nfk_world *world) {
    shove(world, "smoke", ground(0.5, -4), 0);
    shove(world, "crate", ground(-1.3, 0.6), 0);
}

static void open_door(nfk_world *world) {
    shove(world, "door", ground(0, 0), NFK_ALL_TEAMS);
}

static void clear_up(nfk_world *world) {
    nfk_area mud;
    nfk_area_list(world, &mud, 1);
    MUST(world, nfk_area_destroy(world, mud));
    MUST(world, nfk_obstacle_destroy(world, nfk_obstacle_find(world, "crate")));
    MUST(world, nfk_obstacle_destroy(world, nfk_obstacle_find(world, "door")));
}

static void drain_pond(nfk_world *world) {
    MUST(world, nfk_terrain_set_cost(world, "dainty", "water", 2));
}

// The new one goes to a point that a query draws.
static void replace_walker(nfk_world *world) {
    nfk_agent_def def;
    nfk_agent agent;
    nfk_query *query;
    nfk_vec3 goal;
    MUST(world, nfk_agent_destroy(world, named(world, "first")));
    MUST(world, nfk_kind_get(world, "walker", &def, sizeof def));
    def.name = "first";
    def.position = ground(66, 20);
    MUST(world, nfk_agent_create(world, &def, &agent));
    MUST(world, nfk_query_create(world, NULL, &query));
    MUST(world, nfk_query_random_point(query, ground(10, 10), 8, nfk_world_steps(world), &goal));
    nfk_query_destroy(query);
    MUST(world, nfk_agent_go_to(world, agent, goal));
}

static void send_walker_nowhere(nfk_world *world) {
    MUST(world, nfk_agent_teleport(world, named(world, "first"), ground(66, 5)));
    MUST(world, nfk_agent_go_to(world, named(world, "first"), ground(200, 5)));
}

static void cause_trouble(nfk_world *world) {
    MUST(world, nfk_agent_fire_at(world, named(world, "player"), (nfk_vec3){20, 1, 10}));
    MUST(world, nfk_agent_damage(world, named(world, "civilian"), 500, named(world, "player")));
    MUST(world, nfk_agent_signal(world, named(world, "keeper"), "thief"));
}

static void shut_jump(nfk_world *world) {
    nfk_link jump = nfk_link_find(world, "jump");
    nfk_link_def jump_def;
    MUST(world, nfk_link_get_def(world, jump, &jump_def, sizeof jump_def));
    jump_def.enabled = 0;
    MUST(world, nfk_link_set_def(world, jump, &jump_def));
}

static void move_jump(nfk_world *world) {
    nfk_link jump = nfk_link_find(world, "jump");
    nfk_link_def def;
    MUST(world, nfk_link_get_def(world, jump, &def, sizeof def));
    def.from.z = def.to.z = 6;
    def.enabled = 1;
    MUST(world, nfk_link_set_def(world, jump, &def));
}

static void close_road(nfk_world *world) {
    uint32_t lane;
    MUST(world, nfk_lane_near(world, ground(30, -41), NFK_USER_CAR, &lane));
    MUST(world, nfk_lane_close(world, lane, 1));
    MUST(world, nfk_signal_hold(world, nfk_signal_find(world, "cross"), 0));
}

static void take_the_wheel(nfk_world *world) {
    MUST(world, nfk_vehicle_drive(world, nfk_vehicle_find(world, "taxi"), ground(120, -3), ground(1, 0), 2));
    MUST(world, nfk_signal_hold(world, nfk_signal_find(world, "cross"), -1));
    MUST(world, nfk_traffic_keep_density(world, ground(0, 0), 30, 150, 4));
}

static void call_keeper_away(nfk_world *world) {
    MUST(world, nfk_agent_pause_brain(world, named(world, "keeper"), 1));
    MUST(world, nfk_agent_go_to(world, named(world, "keeper"), ground(10, 10)));
}

static void release_keeper(nfk_world *world) {
    MUST(world, nfk_agent_pause_brain(world, named(world, "keeper"), 0));
}

static void recall_company(nfk_world *world) {
    MUST(world, nfk_group_go_to(world, nfk_group_find(world, "company"), ground(69, 29), ground(0, 0)));
}

static const struct {
    uint64_t step;
    void (*edit)(nfk_world *world);
} EDITS[] = {
    {3, make_noise},       {6, replace_walker},   {9, cause_trouble},
    {12, close_road},      {15, move_obstacles},  {18, shut_jump},
    {21, move_jump},       {24, drain_pond},      {200, make_noise},
    {250, move_obstacles}, {449, open_door},      {600, clear_up},
    {448, shut_jump},      {300, take_the_wheel}, {400, send_walker_nowhere},
    {450, move_obstacles}, {500, replace_walker}, {310, call_keeper_away},
    {380, release_keeper}, {520, recall_company},
};

void play_everything(nfk_world *world) {
    for (uint32_t i = 0; i < LENGTH_OF(EDITS); i++) {
        if (EDITS[i].step == nfk_world_steps(world)) EDITS[i].edit(world);
    }
    move_player_and_dog(world);
    uint64_t before = nfk_world_steps(world);
    nfk_status status = nfk_world_step(world);
    if (status == NFK_NO_MEMORY) status = nfk_world_steps(world) > before ? NFK_OK : nfk_world_step(world);
    expect_ok(world, status, "nfk_world_step");
    answer_actions(world);
}
