#include "town.h"

#define MAX_BOXES 512
#define SKIN 0.1 // metres off each side of a box

void check_between(const char *what, double value, double min, double max, int line) {
    if (!(value >= min && value <= max))
        fail_msg("line %d: %s is %.9g, not from %.9g to %.9g", line, what, value, min, max);
}

nfk_status import_traffic(nfk_world *world, const char *traffic) {
    static char text[16384];
    nfk_import_def def = nfk_import_defaults();
    def.bytes = text;
    def.byte_count = snprintf(text, sizeof text, "navfolk: 1\ntraffic: %s\n", traffic);
    return nfk_import(world, "town.yaml", &def);
}

nfk_world *make_empty(uint64_t seed) {
    nfk_world_def def = nfk_world_defaults();
    def.step_rate = RATE;
    def.seed = seed;
    return nfk_world_create(&def, NULL);
}

nfk_world *make_town(const char *traffic) {
    nfk_world *world = make_empty(0);
    if (import_traffic(world, traffic) != NFK_OK) fail_msg("%s", nfk_world_error(world));
    return world;
}

void expect_refusal(const char *traffic, const char *message) {
    nfk_world *world = make_empty(0);
    assert_int_not_equal(import_traffic(world, traffic), NFK_OK);
    if (!strstr(nfk_world_error(world), message)) fail_msg("\"%s\" lacks \"%s\"", nfk_world_error(world), message);
    nfk_world_destroy(world);
}

nfk_vehicle_def trip_def(nfk_world *world, const char *const roads[2], double metres) {
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_CAR);
    def.job = NFK_JOB_TRIP;
    def.roads = roads;
    def.road_count = 2;
    def.depart_position = metres;
    return def;
}

nfk_vehicle add_vehicle(nfk_world *world, nfk_vehicle_def def) {
    nfk_vehicle vehicle;
    if (nfk_vehicle_create(world, &def, &vehicle) != NFK_OK) fail_msg("%s", nfk_world_error(world));
    return vehicle;
}

nfk_vehicle send_car(nfk_world *world, const char *from, const char *to, double metres) {
    const char *roads[2] = {from, to};
    return add_vehicle(world, trip_def(world, roads, metres));
}

nfk_agent add_player(nfk_world *world, nfk_vec3 position) {
    nfk_agent_def def = nfk_agent_defaults(world);
    nfk_agent agent;
    def.mover = NFK_MOVER_PLAYER;
    def.position = position;
    assert_ok(nfk_agent_create(world, &def, &agent));
    return agent;
}

nfk_obstacle add_box(nfk_world *world, nfk_vec3 position, double length, double width) {
    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    nfk_obstacle obstacle;
    def.position = position;
    def.length = length;
    def.width = width;
    assert_ok(nfk_obstacle_create(world, &def, &obstacle));
    return obstacle;
}

bool is_present(nfk_world *world, nfk_vehicle vehicle) {
    nfk_vehicle_pose pose;
    return nfk_vehicle_get_poses(world, &vehicle, 1, &pose, sizeof pose) == NFK_OK;
}

nfk_vehicle_pose pose_of(nfk_world *world, nfk_vehicle vehicle) {
    nfk_vehicle_pose pose;
    assert_ok(nfk_vehicle_get_poses(world, &vehicle, 1, &pose, sizeof pose));
    return pose;
}

nfk_vehicle_info info_of(nfk_world *world, nfk_vehicle vehicle) {
    nfk_vehicle_info info;
    assert_ok(nfk_vehicle_get_info(world, vehicle, &info, sizeof info));
    return info;
}

typedef struct {
    nfk_vehicle vehicle;
    uint32_t type, part;
    nfk_vehicle_pose pose;
} Box;

typedef struct {
    Box items[MAX_BOXES];
    uint32_t count;
} Boxes;

static void read_boxes(nfk_world *world, Boxes *boxes, Report *report) {
    nfk_vehicle vehicles[MAX_BOXES];
    uint32_t count = nfk_vehicle_list(world, vehicles, MAX_BOXES);
    boxes->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        nfk_vehicle_info info = info_of(world, vehicles[i]);
        nfk_vehicle_pose poses[1 + NFK_MAX_WAGONS];
        poses[0] = pose_of(world, vehicles[i]);
        assert_ok(nfk_vehicle_get_wagons(world, vehicles[i], 0, poses + 1, NFK_MAX_WAGONS, sizeof *poses));
        assert_true(boxes->count + info.wagon_count < MAX_BOXES);
        for (uint32_t part = 0; part <= info.wagon_count; part++)
            boxes->items[boxes->count++] = (Box){vehicles[i], info.type, part, poses[part]};
        bool is_by_choice = info.wait == NFK_WAIT_PARKED || info.wait == NFK_WAIT_CHECKPOINT;
        if (!is_by_choice) report->longest_wait = fmax(report->longest_wait, info.waited);
    }
}

// How far a box reaches along a direction. The ends of a long vehicle may swing out over a neighbouring lane.
static double reach_along(const nfk_vehicle_pose *pose, double x, double z) {
    double half_length = pose->length / 2 - SKIN - 0.3 * fmax(pose->length - 5, 0);
    return half_length * fabs(pose->facing.x * x + pose->facing.z * z) +
           (pose->width / 2 - SKIN) * fabs(pose->facing.x * z - pose->facing.z * x);
}

static bool touch(const nfk_vehicle_pose *a, const nfk_vehicle_pose *b) {
    double x = b->position.x - a->position.x, z = b->position.z - a->position.z, far = a->length + b->length + b->width;
    if (fabs(x) > far || fabs(z) > far || fabs(a->position.y - b->position.y) > 3) return false;
    const double axes[4][2] = {{a->facing.x, a->facing.z},
                               {-a->facing.z, a->facing.x},
                               {b->facing.x, b->facing.z},
                               {-b->facing.z, b->facing.x}};
    for (int i = 0; i < 4; i++) {
        if (fabs(x * axes[i][0] + z * axes[i][1]) >
            reach_along(a, axes[i][0], axes[i][1]) + reach_along(b, axes[i][0], axes[i][1]))
            return false;
    }
    return true;
}

static void check_overlaps(nfk_world *world, const Boxes *boxes) {
    for (const Box *a = boxes->items; a < boxes->items + boxes->count; a++) {
        for (const Box *b = boxes->items; a->type != NFK_VEHICLE_PEDESTRIAN && b < boxes->items + boxes->count; b++) {
            if (a->vehicle.id == b->vehicle.id || !touch(&a->pose, &b->pose)) continue;
            fail_msg("at %g s \"%s\" touches \"%s\" at (%.1f, %.1f)", nfk_world_time(world),
                     nfk_vehicle_name(world, a->vehicle), nfk_vehicle_name(world, b->vehicle), a->pose.position.x,
                     a->pose.position.z);
        }
    }
}

static void check_obstacles(nfk_world *world, const Boxes *boxes) {
    nfk_obstacle obstacles[64];
    uint32_t count = nfk_obstacle_list(world, obstacles, COUNT_OF(obstacles));
    for (uint32_t i = 0; i < count && i < COUNT_OF(obstacles); i++) {
        nfk_obstacle_def def;
        assert_ok(nfk_obstacle_get_def(world, obstacles[i], &def, sizeof def));
        nfk_vehicle_pose box = {def.position, def.facing, .length = def.length, .width = def.width};
        for (const Box *car = boxes->items; def.blocks_walking && car < boxes->items + boxes->count; car++) {
            if (car->type > NFK_VEHICLE_PEDESTRIAN || !touch(&car->pose, &box)) continue;
            fail_msg("at %g s \"%s\" touches the obstacle at (%.1f, %.1f)", nfk_world_time(world),
                     nfk_vehicle_name(world, car->vehicle), def.position.x, def.position.z);
        }
    }
}

// Both lists are in the order that the vehicles entered the world.
static void check_moves(nfk_world *world, const Boxes *before, const Boxes *after, Report *report) {
    const Box *now = after->items;
    for (const Box *old = before->items; old < before->items + before->count && now < after->items + after->count;
         old++) {
        if (old->vehicle.id != now->vehicle.id) continue;
        double moved = hypot(now->pose.position.x - old->pose.position.x, now->pose.position.z - old->pose.position.z);
        if (moved > 1.2 * fmax(old->pose.speed, now->pose.speed) / RATE + 0.5) {
            fail_msg("at %g s \"%s\" jumps %.2f m to (%.1f, %.1f)", nfk_world_time(world),
                     nfk_vehicle_name(world, now->vehicle), moved, now->pose.position.x, now->pose.position.z);
        }
        if (now->type == NFK_VEHICLE_CAR)
            report->hardest_braking = fmax(report->hardest_braking, (old->pose.speed - now->pose.speed) * RATE);
        now++;
    }
}

Report run_for(nfk_world *world, double seconds) {
    static Boxes boxes[2];
    Report report = {0};
    read_boxes(world, &boxes[0], &report);
    for (long step = 1; step <= lround(seconds * RATE); step++) {
        assert_ok(nfk_world_step(world));
        nfk_events events = nfk_world_events(world);
        for (uint32_t i = 0; i < events.count; i++) {
            const nfk_event *event = nfk_event_at(events, i);
            report.events[event->type]++;
            report.last[event->type] = *event;
        }
        read_boxes(world, &boxes[step % 2], &report);
        check_overlaps(world, &boxes[step % 2]);
        check_obstacles(world, &boxes[step % 2]);
        check_moves(world, &boxes[1 - step % 2], &boxes[step % 2], &report);
    }
    return report;
}

uint32_t random_below(uint64_t *state, uint32_t count) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % count;
}

// A skewed grid of three roads each way, with any widths and controls, and a railway through it.
static void describe_town(uint64_t seed, char *text, size_t size) {
    static const char *const controls[] = {"auto", "signals", "stop", "give_way", "roundabout"};
    uint64_t state = seed * 977 + 1;
    int pitch = 90 + (int)random_below(&state, 50), skew = (int)random_below(&state, 25);
    size_t used = snprintf(text, size, "{left_hand: %s, cars: 30, pedestrians: 20, roads: [",
                           random_below(&state, 2) ? "true" : "false");
    for (int i = 0; i < 6; i++) {
        int at = i / 2 * pitch, low = -pitch, high = 3 * pitch;
        used += i % 2 ? snprintf(text + used, size - used, "{points: [[%d, %d], [%d, %d]], ", at - skew, low,
                                 at + 3 * skew, high)
                      : snprintf(text + used, size - used, "{points: [[%d, %d], [%d, %d]], ", low, at, high, at);
        used += snprintf(text + used, size - used, "lanes: %u, speed: %u, pavements: true}, ",
                         1 + random_below(&state, 2), 8 + random_below(&state, 10));
    }
    used += snprintf(text + used, size - used, "], junctions: [");
    for (int i = 0; i < 9; i++) {
        used += snprintf(text + used, size - used, "{at: [%d, %d], control: %s}, ", i % 3 * pitch + i / 3 * skew,
                         i / 3 * pitch, controls[random_below(&state, 5)]);
    }
    snprintf(
        text + used, size - used,
        "], rails: [{points: [[-400, %d], [700, %d]]}], trains: [{wagons: 3, checkpoints: [[-250, %d], [650, %d]]}], "
        "vehicles: [{name: bus, length: 12, width: 2.5, acceleration: 1.2}]}\n"
        "level: {floor: [[-200, -200], [500, -200], [500, 500], [-200, 500]]}",
        pitch / 2, pitch / 2, pitch / 2, pitch / 2);
}

nfk_world *make_random_town(uint64_t seed, nfk_world_def def) {
    char text[2048];
    describe_town(seed, text, sizeof text);
    def.seed = seed;
    def.step_rate = RATE;
    nfk_world *world = nfk_world_create(&def, NULL);
    if (import_traffic(world, text) != NFK_OK) fail_msg("%s", nfk_world_error(world));
    return world;
}

void step_for(nfk_world *world, int seconds) {
    for (int i = 0; i < seconds * RATE; i++) assert_ok(nfk_world_step(world));
}

// Changes the stamp, which follows its tag and size near the file's end, and mends the checksum (FNV-1a).
static void forge_stamp(uint8_t *bytes, uint64_t size) {
    uint64_t tag = size - 12;
    while (tag > 0 && memcmp(bytes + tag, "stmp\x08\0\0\0\0\0\0\0", 12) != 0) tag--;
    assert_true(tag > 0);
    bytes[tag + 12] ^= 1;
    uint64_t sum = 0xcbf29ce484222325U;
    for (uint64_t i = 0; i < size - 8; i++) sum = (sum ^ bytes[i]) * 0x100000001b3U;
    for (int i = 0; i < 8; i++) bytes[size - 8 + i] = (uint8_t)(sum >> (8 * i));
}

static nfk_world *load_again(nfk_world *world, bool restarts) {
    uint64_t size = 0;
    assert_ok(nfk_world_save(world, NULL, 0, &size));
    uint8_t *bytes = malloc(size);
    assert_ok(nfk_world_save(world, bytes, size, &size));
    if (restarts) forge_stamp(bytes, size);
    nfk_world *copy = make_empty(0);
    if (nfk_world_load(copy, bytes, size) != NFK_OK) fail_msg("%s", nfk_world_error(copy));
    free(bytes);
    return copy;
}

nfk_world *reload(nfk_world *world) {
    return load_again(world, false);
}

nfk_world *restart(nfk_world *world) {
    return load_again(world, true);
}
