// The API that changes a vehicle's size, speed and other traits in play.
#include "base/tasks.h"
#include "traffic/api/definition.h"

nfk_status nfk_vehicle_get_traits(nfk_world *world, nfk_vehicle vehicle, nfk_vehicle_traits *def, uint32_t size) {
    Vehicle *found;
    TRY(nf_take_vehicle(world, vehicle, &found));
    TRY(CHECK_OUTPUT(nf_error_of(world), def, size));
    Frame frame = nf_frame_of(world);
    *def = (nfk_vehicle_traits){
        .size = size,
        .lane_users = found->users,
        .length = length_out(frame, found->length),
        .width = length_out(frame, found->width),
        .speed = length_out(frame, found->orders.set_speed > 0 ? found->orders.set_speed : found->top_speed),
        .acceleration = length_out(frame, found->acceleration),
        .braking = length_out(frame, found->braking),
        .gap = length_out(frame, found->gap),
        .emergency = found->is_emergency,
        .height = length_out(frame, found->height),
    };
    return NFK_OK;
}

nfk_status nf_take_vehicle_traits(nfk_world *world, const nfk_vehicle_traits *traits, Vehicle *model) {
    const struct {
        const char *name;
        double given, min, max;
        float *trait;
    } rows[] = {
        {"length", traits->length, MIN_TRAIT, NFK_MAX_VEHICLE_SIZE, &model->length},
        {"width", traits->width, MIN_TRAIT, NFK_MAX_VEHICLE_SIZE, &model->width},
        {"speed", traits->speed, MIN_TRAIT, NFK_MAX_SPEED, &model->top_speed},
        {"acceleration", traits->acceleration, MIN_TRAIT, NFK_MAX_SPEED, &model->acceleration},
        {"braking", traits->braking, MIN_TRAIT, NFK_MAX_SPEED, &model->braking},
        {"gap", traits->gap, 0, NFK_MAX_VEHICLE_SIZE, &model->gap},
        {"height", traits->height, 0, NFK_MAX_VEHICLE_SIZE, &model->height},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        TRY(nf_take_trait(world, rows[i].name, rows[i].given, rows[i].min, rows[i].max, rows[i].trait));
    if (model->type == NFK_VEHICLE_CAR) model->users = traits->lane_users & ~(uint32_t)NFK_USER_PEDESTRIAN;
    model->is_emergency = traits->emergency != 0;
    if (model->type == NFK_VEHICLE_CAR || !model->is_emergency) return NFK_OK;
    return FAIL(nf_error_of(world), NFK_INVALID, "only a car can be an emergency vehicle");
}

// A car grows backwards from its front, so it needs a plain stretch of lane behind it.
static bool has_room_to_grow(const TrafficContext *context, const Vehicle *car, const Vehicle *wanted) {
    if (car->stage == STAGE_WAITING || car->stage == STAGE_HOSTED) return true;
    if (car->stage == STAGE_PARKED || car->claims != NONE || car->driver.aside != 0 || is_passing(car) ||
        car->at < wanted->length)
        return false;
    uint32_t behind = car->driver.nodes[0].behind;
    if (behind == NONE)
        return car->at > wanted->length + asking_distance(context, car) ||
               lane_state(context, car->lane)->booked == room_for(car);
    const Vehicle *follower = node_car(context, behind);
    return car->at - wanted->length - node_at(context, behind) >
           stopping_distance(follower->speed, follower->braking) + STOP_SHORT;
}

static nfk_status check_change(nfk_world *world, const Vehicle *vehicle, const Vehicle *wanted) {
    TrafficContext context = nf_traffic_context(world);
    nfk_error *error = nf_error_of(world);
    bool is_resized =
        wanted->length != vehicle->length || wanted->width != vehicle->width || wanted->gap != vehicle->gap;
    if (vehicle->type != NFK_VEHICLE_CAR && is_resized)
        return FAIL(error, NFK_INVALID, "only a car can change its length, width or gap");
    if (wanted->users != vehicle->users && vehicle->lane != NONE &&
        !(lane_of(&context, vehicle->lane)->users & wanted->users))
        return FAIL(error, NFK_BLOCKED, "the car is on a lane that its new lane_users do not allow");
    if ((wanted->length > vehicle->length && !has_room_to_grow(&context, vehicle, wanted)) ||
        (is_resized && is_turning(vehicle)))
        return FAIL(error, NFK_BLOCKED, "the car has no room to change its size where it is");
    if (vehicle->type == NFK_VEHICLE_TRAIN && wanted->braking < vehicle->braking && vehicle->speed >= STANDING)
        return FAIL(error, NFK_BLOCKED, "a train's braking can be lowered only while it stands");
    return NFK_OK;
}

static void change_car(TrafficContext *context, Vehicle *car, Vehicle wanted) {
    bool is_driving = car->stage == STAGE_DRIVING, has_new_users = wanted.users != car->users;
    wanted.orders.set_speed = 0;
    if (is_driving && wanted.top_speed < car->speed) {
        wanted.orders.set_speed = wanted.top_speed;
        wanted.top_speed = (float)car->speed;
    }
    if (car->stage == STAGE_PARKED) {
        FreePose *pose = free_pose_of(context, car);
        pose->position = moved(pose->position, scale(pose->facing, (car->length - wanted.length) / 2));
    }
    if (is_driving && !car->driver.finishing)
        lane_state(context, car->driver.destination_lane)->booked += room_for(&wanted) - room_for(car);
    *car = wanted;
    if (has_new_users && car->stage != STAGE_WAITING && !car->driver.finishing) nf_route_cut(context, car);
    note_duties(car);
    if (!is_driving) return;
    nf_note_lane(context, car);
    car->claims_due = -INFINITY;
    for (Claim *claim = claim_at(context, car->claims); claim; claim = claim_at(context, claim->next))
        update_tail(context, car, claim);
}

nfk_status nfk_vehicle_set_traits(nfk_world *world, nfk_vehicle vehicle, const nfk_vehicle_traits *def) {
    Vehicle *found;
    TRY(nf_take_vehicle(world, vehicle, &found));
    REQUIRE_GIVEN(nf_error_of(world), def);
    nfk_vehicle_traits whole = {.size = sizeof whole};
    TRY(TAKE_DEF(nf_error_of(world), def, &whole));
    Vehicle wanted = *found;
    fenv_t hosts = enter_standard_math();
    nfk_status status = nf_take_vehicle_traits(world, &whole, &wanted);
    if (status == NFK_OK) status = check_change(world, found, &wanted);
    TrafficContext context = nf_traffic_context(world);
    if (status == NFK_OK && found->type == NFK_VEHICLE_CAR) change_car(&context, found, wanted);
    if (status == NFK_OK && found->type != NFK_VEHICLE_CAR) *found = wanted;
    leave_standard_math(&hosts);
    note_moves(context.step.entities, ENTITY_VEHICLE);
    return status;
}
