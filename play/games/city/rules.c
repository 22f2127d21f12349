#include "rules.h"

#include "games/kit/agents.h"

// Metres a second.
#define WALK_SPEED 3.5f
#define SPRINT_SPEED 7.0f
#define REVERSE_SPEED 6.0f
// m/s².
#define ENGINE 6.0f
#define BRAKES 12.0f
#define DRAG 2.0f
#define FALL_SPEED 9.0f     // metres a second, off the side of a bridge
#define PARKING_SECONDS 8.0 // for which a car that was left tries to rejoin
#define LONGEST_QUEUE 32

static const Figure *nearest_of(const Stage *stage, uint32_t type, vec3s point) {
    const Figure *nearest = NULL;
    FOR_EACH(const Figure, figure, stage->figures) {
        if (!figure->vehicle.id || figure->type != type) continue;
        if (!nearest || glms_vec3_distance(figure->at, point) < glms_vec3_distance(nearest->at, point))
            nearest = figure;
    }
    return nearest;
}

static nfk_vehicle_pose car_pose(const Stage *stage, nfk_vehicle car) {
    nfk_vehicle_pose pose = {0};
    nfk_vehicle_get_poses(stage->world, &car, 1, &pose, sizeof pose);
    return pose;
}

// One that cannot rejoin would block its street for good, so another car takes its place.
static void tow_away(Visit *visit, Stage *stage) {
    if (nfk_vehicle_destroy(stage->world, visit->parked) == NFK_OK) nfk_vehicle_create(stage->world, NULL, NULL);
    visit->parked = (nfk_vehicle){0};
}

void visit_watch(Stage *stage) {
    Visit *visit = stage->state;
    ride_end(stage);
    if (visit->walker.agent.id) nfk_agent_destroy(stage->world, visit->walker.agent);
    if (visit->car.id) {
        if (visit->parked.id) tow_away(visit, stage);
        nfk_vehicle_pose pose = car_pose(stage, visit->car);
        nfk_vehicle_drive(stage->world, visit->car, pose.position, pose.facing, 0);
        visit->parked = visit->car;
        visit->parked_time = nfk_world_time(stage->world);
    }
    visit->walker = (Hero){0};
    visit->car = (nfk_vehicle){0};
}

void visit_walk(Stage *stage, vec3s near) {
    const Figure *passer_by = nearest_of(stage, NFK_VEHICLE_PEDESTRIAN, near);
    visit_walk_from(stage, passer_by ? stepped(passer_by->at, passer_by->facing, -1.5f) : near);
}

void visit_walk_from(Stage *stage, vec3s point) {
    visit_watch(stage);
    nfk_agent_def def = nfk_agent_defaults(stage->world);
    def.name = "you";
    def.mover = NFK_MOVER_PLAYER;
    def.radius = 0.35;
    def.position = stage_world_point(stage, point);
    nfk_agent_create(stage->world, &def, &((Visit *)stage->state)->walker.agent);
}

void visit_drive(Stage *stage, vec3s near) {
    Visit *visit = stage->state;
    visit_watch(stage);
    const Figure *car = nearest_of(stage, NFK_VEHICLE_CAR, near);
    if (!car) return;
    if (visit->parked.id == car->vehicle.id) visit->parked = (nfk_vehicle){0};
    visit->car = car->vehicle;
    visit->speed = car->speed;
    visit->steering = 0;
}

static float settled_height(const Stage *stage, vec3s point) {
    return fmaxf(ground_height(stage, point), point.y - FALL_SPEED * (float)stage->step_seconds);
}

// It slides along whatever is in its way, and can always step out of what has run into it.
static void walk(Hero *walker, Stage *stage) {
    vec3s feet = feet_of(stage, walker->agent);
    walker->has_goal &= hypotf(walker->goal.x - feet.x, walker->goal.z - feet.z) > 0.3f;
    vec3s way = walker->has_goal ? heading_to(feet, walker->goal) : walker->way;
    nfk_pose pose = hero_stride(walker, stage, way, walker->holds_sneak ? SPRINT_SPEED : WALK_SPEED);
    vec3s to = stage_point(stage, pose.position);
    const vec3s tries[] = {to, V3(to.x, to.y, feet.z), V3(feet.x, to.y, to.z), feet};
    size_t best = 0;
    while (best < 3 && is_obstructed(stage, tries[best], 0.3f) && !is_obstructed(stage, feet, 0.3f)) best++;
    pose.position = stage_world_point(stage, tries[best]);
    pose.position.y = settled_height(stage, tries[best]);
    hero_place(walker, stage, pose);
}

// The pedals that take the car to where the mouse has sent it.
static vec2s pedals_to_goal(Visit *visit, Place car) {
    vec3s way = heading_to(car.at, visit->walker.goal);
    float distance = glms_vec3_distance(car.at, visit->walker.goal);
    float angle = atan2f(glms_vec3_dot(way, car.right), glms_vec3_dot(way, car.forward));
    visit->walker.has_goal = distance > 6;
    float wanted = fminf(sqrtf(2 * DRAG * fmaxf(distance - 5, 0)), TOP_SPEED / (1 + 2 * fabsf(angle)));
    return V2(glm_clamp(2.5f * angle, -1, 1), glm_clamp(wanted - visit->speed, -1, 1));
}

static float approached(float value, float wanted, float most) {
    return value + glm_clamp(wanted - value, -most, most);
}

static void work_the_controls(Visit *visit, vec2s pedals, float seconds) {
    float wanted = pedals.y > 0 ? TOP_SPEED : -REVERSE_SPEED;
    float rate = fabsf(pedals.y) * (pedals.y * visit->speed < 0 ? BRAKES : ENGINE);
    visit->speed =
        pedals.y == 0 ? approached(visit->speed, 0, DRAG * seconds) : approached(visit->speed, wanted, rate * seconds);
    visit->steering = approached(visit->steering, pedals.x * 0.62f / (1 + fabsf(visit->speed) / 7), 2.2f * seconds);
}

static bool bumper_hits(const Stage *stage, Place car, const nfk_vehicle_pose *pose, float speed) {
    for (int corner = -1; corner <= 1; corner++) {
        vec3s point = V3(copysignf((float)pose->length / 2, speed), 0, 0.45f * (float)corner * (float)pose->width);
        if (is_obstructed(stage, place_point(car, point), 0.1f)) return true;
    }
    return false;
}

// A bicycle model, whose wheelbase is six tenths of the car.
static void drive(Visit *visit, Stage *stage) {
    nfk_vehicle_pose pose = car_pose(stage, visit->car);
    Place car = place_facing(stage_point(stage, pose.position), stage_point(stage, pose.facing));
    float seconds = (float)stage->step_seconds;
    work_the_controls(visit, visit->walker.has_goal ? pedals_to_goal(visit, car) : visit->pedals, seconds);
    float metres = visit->speed * seconds;
    Place next =
        place_yawed(place_moved(car, V3(metres, 0, 0)), -metres * tanf(visit->steering) / (0.6f * (float)pose.length));
    next.at.y = settled_height(stage, next.at);
    if (metres != 0 && bumper_hits(stage, next, &pose, visit->speed)) {
        visit->bumps += fabsf(visit->speed) > 2;
        if (fabsf(visit->speed) > 2) visit->bump_time = nfk_world_time(stage->world);
        visit->speed *= -0.2f;
        visit->walker.has_goal = false;
        next = car;
    }
    nfk_vehicle_drive(stage->world, visit->car, stage_world_point(stage, next.at),
                      stage_world_point(stage, next.forward), fabsf(visit->speed));
}

void visit_before_step(Stage *stage) {
    Visit *visit = stage->state;
    if (visit->walker.agent.id) walk(&visit->walker, stage);
    if (visit->car.id) drive(visit, stage);
    rides_before_step(stage);
    if (!visit->parked.id) return;
    if (nfk_vehicle_release(stage->world, visit->parked) == NFK_OK) {
        visit->parked = (nfk_vehicle){0};
    } else if (nfk_world_time(stage->world) > visit->parked_time + PARKING_SECONDS) {
        tow_away(visit, stage);
    }
}

bool visit_holds_up(const Stage *stage, nfk_vehicle vehicle) {
    const Visit *visit = stage->state;
    nfk_vehicle_info info;
    for (int i = 0; i < LONGEST_QUEUE && vehicle.id; i++, vehicle = info.for_vehicle) {
        if (nfk_vehicle_get_info(stage->world, vehicle, &info, sizeof info) != NFK_OK) return false;
        if (info.wait == NFK_WAIT_NONE) return false;
        if (visit->car.id && info.for_vehicle.id == visit->car.id) return true;
        if (visit->walker.agent.id && info.for_agent.id == visit->walker.agent.id) return true;
    }
    return false;
}

int visit_held_up(const Stage *stage) {
    int count = 0;
    FOR_EACH(const Figure, figure, stage->figures) count += figure->speed < 1 && visit_holds_up(stage, figure->vehicle);
    return count;
}
