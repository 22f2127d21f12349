// The step of a car that is on no lane: it makes its planned moves, settles into its berth, and joins the lane.
#include "traffic/rejoin/rejoin.h"

#define SHUNTING_SPEED 0.8 // metres a second, from which a car stops at once
#define LEAST_ROOM 0.15    // metres; less than a plan leaves, so that only what has moved upsets one
#define SECOND_THOUGHT 1.0 // seconds between plans

void nf_car_leave_lanes(TrafficContext *context, Vehicle *car) {
    VehiclePose pose = nf_vehicle_pose(context, car, 0, 0);
    nf_take_off_network(context, car);
    nf_free_pose_drop(context, car);
    nf_free_pose_add(context, car, (FreePose){.position = pose.position, .facing = pose.facing, .pitch = pose.pitch});
    car->stage = STAGE_PARKED;
    car->lane = NONE;
    car->speed = car->driver.aside = 0;
    car->manoeuvre = (Manoeuvre){.oncoming = NONE};
    car->has_hit = false;
    nf_route_cut(context, car);
    refuse(car, NFK_WAIT_NONE, NULL);
    set_wait(car, NFK_WAIT_NO_ROUTE, 0);
}

typedef struct {
    const Vehicle *car;
    Pose from, to;
    uint32_t who;
    bool is_blocked, is_agent, moves;
} Check;

// The order of visits depends on what is not saved, so the blocker is chosen by its handle. What stands comes first.
static void check_hindrance(void *argument, const Hindrance *hindrance) {
    Check *check = argument;
    bool comes_first = hindrance->moves != check->moves         ? check->moves
                       : hindrance->is_agent != check->is_agent ? hindrance->is_agent
                                                                : hindrance->who > check->who;
    if ((check->is_blocked && !comes_first) ||
        nf_keeps_clear(check->car, check->from, check->to, hindrance, LEAST_ROOM))
        return;
    *check = (Check){check->car, check->from, check->to, hindrance->who, true, hindrance->is_agent, hindrance->moves};
}

// A train that could not stop short of the car's leading end, and is not waiting for the car; or null.
static const Vehicle *train_before(const TrafficContext *context, const Vehicle *car, Pose from, Pose to) {
    double gear = dot(sub(ground_of(to.position), ground_of(from.position)), to.facing);
    Vec3 end = moved(to.position, scale(to.facing, copysign(car->length / 2, gear)));
    const Vehicle *train = nf_train_bearing_on(context, end);
    bool waits_for_car = train && train->blocker == id_of(car) && !train->blocker_is_agent;
    return train && train->speed >= STANDING && !waits_for_car ? train : NULL;
}

// Sets the car's wait to whatever keeps it from a pose. If that stands, the car's plan is of no more use.
static bool may_go_to(const TrafficContext *context, Vehicle *car, Pose to) {
    Check check = {.car = car, .from = pose_of_free_car(context, car), .to = to};
    nf_visit_hindrances(context, car, (car->length + car->width) / 2 + 2 * MOVE_LENGTH, check_hindrance, &check);
    if (!check.is_blocked) {
        const Vehicle *train = train_before(context, car, check.from, to);
        set_wait(car, train ? NFK_WAIT_TRAIN : NFK_WAIT_NONE, train ? id_of(train) : 0);
        return !train;
    }
    set_wait(car, check.moves && !check.is_agent ? NFK_WAIT_GIVING_WAY : NFK_WAIT_OBSTACLE, check.who);
    car->blocker_is_agent = check.is_agent;
    if (!check.moves) free_pose_of(context, car)->shunt = (Shunt){.count = 0};
    return false;
}

static void put_at(const TrafficContext *context, Vehicle *car, Pose pose) {
    free_pose_of(context, car)->position = pose.position;
    free_pose_of(context, car)->facing = pose.facing;
    car->speed = SHUNTING_SPEED;
    car->steps_stood = 0;
}

static void make_move(const TrafficContext *context, Vehicle *car) {
    Shunt *shunt = &free_pose_of(context, car)->shunt;
    Pose pose = pose_of_free_car(context, car);
    uint8_t move = shunt->moves[shunt->count - 1];
    double left = MOVE_LENGTH - shunt->gone, metres = min_of(SHUNTING_SPEED * context->step.seconds, left);
    if (!may_go_to(context, car, nf_pose_after(car, pose, move, left))) return;
    put_at(context, car, nf_pose_after(car, pose, move, metres));
    shunt->gone = metres < left ? shunt->gone + metres : 0;
    if (metres >= left) shunt->count--;
}

// Returns false if the car has no berth with a gap that it can settle into.
static bool settle(TrafficContext *context, Vehicle *car) {
    Pose pose = pose_of_free_car(context, car);
    Berth berth = nf_berth_at(context, car, pose);
    if (berth.lane == NONE || !nf_gap_is_safe(context, car, berth.lane, berth.front) ||
        !may_go_to(context, car, berth.pose))
        return false;
    double way =
        distance3(pose.position, berth.pose.position) + distance(pose.facing, berth.pose.facing) * car->length / 2;
    double metres = SHUNTING_SPEED * context->step.seconds;
    if (way <= metres) {
        nf_car_unpark(context, car, berth.lane, berth.front);
        return true;
    }
    Vec2 facing = unit_or(mix(pose.facing, berth.pose.facing, metres / way), pose.facing);
    put_at(context, car, (Pose){mix3(pose.position, berth.pose.position, metres / way), facing});
    return true;
}

static void plan(TrafficContext *context, Vehicle *car) {
    if (car->wait == NFK_WAIT_NONE) set_wait(car, NFK_WAIT_GIVING_WAY, 0);
    if (!falls_due(context, car->slot, car->has_failed ? JOB_RETRY : SECOND_THOUGHT)) return;
    if (!(car->has_failed ? spend_retry(context) : nf_route_spend_search(context))) return;
    bool has_lanes = nf_plan_shunt(context, car);
    if (!has_lanes && !car->has_failed)
        nf_post_traffic_event(context, car, NFK_EVENT_NO_PATH, NFK_CAUSE_OFF_MESH, car->next);
    if (!has_lanes || car->wait == NFK_WAIT_NO_ROUTE)
        set_wait(car, has_lanes ? NFK_WAIT_NO_ROOM : NFK_WAIT_NO_ROUTE, 0);
    car->has_failed = !has_lanes;
}

void nf_rejoin(TrafficContext *context, Vehicle *car) {
    car->speed = 0;
    if (free_pose_of(context, car)->shunt.count > 0) {
        make_move(context, car);
    } else if (car->has_failed || !settle(context, car)) {
        plan(context, car);
    }
}
