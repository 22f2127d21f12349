// Pedestrians off the pavement. The crowd then moves the body, like any agent, and the pedestrian only mirrors it.
//
// On the pavement the body is a player, which the crowd leaves alone. So leaving and coming back are changes of its
// mover.
#include "navfolk/agent.h"
#include "traffic/orders/orders.h"
#include "traffic/pedestrian/pedestrian.h"

// Metres.
#define ON_PAVEMENT 0.75 // from its middle
#define NEAR_ENOUGH 3.0  // from its middle, for a body that the navmesh takes no nearer
#define MAX_RISE 1.0
#define MIN_PAVEMENT 2.0 // long, so that a body can stand beside it and not beyond an end
#define ABREAST 0.05

static uint32_t body_slot(const TrafficContext *context, const Vehicle *pedestrian) {
    return slot_of(context->step.entities, pedestrian->body);
}

static void step_off(TrafficContext *context, Vehicle *pedestrian) {
    pedestrian->stroll.state = STROLL_AWAY;
    pedestrian->has_failed = false;
    nf_take_off_network(context, pedestrian);
    set_wait(pedestrian, NFK_WAIT_AWAY, 0);
    note_moves(context->step.entities, ENTITY_VEHICLE);
}

void nf_note_if_away(TrafficContext *context, Vehicle *pedestrian) {
    uint8_t mover = nf_mover_of(context->crowd, body_slot(context, pedestrian));
    if (mover == NFK_MOVER_PLAYER) return;
    pedestrian->stroll.mover = mover;
    if (!is_away(pedestrian)) step_off(context, pedestrian);
}

static nfk_status hand_to_crowd(nfk_world *world, TrafficContext *context, const Vehicle *pedestrian) {
    nfk_status status = nf_set_mover(world, pedestrian->body, pedestrian->stroll.mover);
    context->step.out_of_memory |= status == NFK_NO_MEMORY;
    return status;
}

static void strand(TrafficContext *context, Vehicle *pedestrian) {
    step_off(context, pedestrian);
    pedestrian->stroll.state = STROLL_STRANDED;
}

// A body that has no navmesh under it stays a player, for the game to put elsewhere.
void nf_pedestrian_strand(nfk_world *world, TrafficContext *context, Vehicle *pedestrian) {
    if (!pedestrian->body.id) {
        nf_post_traffic_event(context, pedestrian, NFK_EVENT_VANISHED, NFK_CAUSE_NONE, 0);
        nf_vehicle_retire(context, pedestrian);
    } else if (hand_to_crowd(world, context, pedestrian) != NFK_NO_MEMORY) {
        strand(context, pedestrian);
    }
}

void nf_pedestrian_walk_off(nfk_world *world, TrafficContext *context, Vehicle *pedestrian) {
    if (pedestrian->claims == NONE && pedestrian->body.id && pedestrian->stroll.mover == NFK_MOVER_NAVFOLK &&
        hand_to_crowd(world, context, pedestrian) == NFK_OK)
        strand(context, pedestrian);
}

// The search widens, so that its cost follows the distance.
bool nf_nearest_pavement(const Network *network, Vec3 from, Vec3 *point) {
    LaneSearch near = {.point = from, .users = NFK_USER_PEDESTRIAN, .min_length = MIN_PAVEMENT};
    uint32_t index = NONE;
    for (int shift = 4; shift >= 0 && index == NONE; shift -= 2) {
        near.reach = (double)NFK_MAX_PAVEMENT_DISTANCE / (1 << shift);
        index = nf_lane_nearest(network, near);
    }
    if (index == NONE) return false;
    const Lane *lane = lane_at(network, index);
    double along = clamp(nf_lane_project(network, lane, from).along, MIN_PAVEMENT / 2, lane->length - MIN_PAVEMENT / 2);
    *point = nf_lane_point(network, lane, along);
    return true;
}

// The pedestrian takes the lane that runs the way its body faces, at the very place where the body stands.
static bool try_stepping_on(nfk_world *world, TrafficContext *context, Vehicle *pedestrian, double reach) {
    Pose pose = context->step.entities->bodies.items[body_slot(context, pedestrian)].pose;
    uint32_t index = nf_lane_nearest(
        context->network, (LaneSearch){pose.position, pose.facing, NFK_USER_PEDESTRIAN, reach, MIN_PAVEMENT});
    if (index == NONE) return false;
    const Lane *lane = lane_of(context, index);
    Projection foot = nf_lane_project(context->network, lane, pose.position);
    if (fabs(foot.rise) > MAX_RISE || foot.distance > fabs(foot.aside) + ABREAST) return false;
    if (nf_set_mover(world, pedestrian->body, NFK_MOVER_PLAYER) != NFK_OK) {
        context->step.out_of_memory = true;
        return true;
    }
    pedestrian->stroll.state = STROLL_ON_PAVEMENT;
    pedestrian->lane = pedestrian->driver.destination_lane = index;
    pedestrian->at = foot.along;
    pedestrian->driver.aside = foot.aside;
    pedestrian->driver.shadow_lane = NONE;
    pedestrian->leg = 0;
    pedestrian->has_failed = false;
    pedestrian->orders.leave_at = 0;
    context->traffic->route_pool.items[pedestrian->route.first] = lane->road;
    nf_route_cut(context, pedestrian);
    set_wait(pedestrian, NFK_WAIT_NONE, 0);
    return true;
}

// The pedestrian says so once, and then keeps trying.
static void fail_to_return(TrafficContext *context, Vehicle *pedestrian, uint8_t cause) {
    if (!pedestrian->has_failed) nf_post_traffic_event(context, pedestrian, NFK_EVENT_NO_PATH, cause, pedestrian->next);
    pedestrian->has_failed = true;
    pedestrian->stroll.state = STROLL_STRANDED;
}

static void come_back(nfk_world *world, TrafficContext *context, Vehicle *pedestrian, bool has_ended) {
    if (!try_stepping_on(world, context, pedestrian, has_ended ? NEAR_ENOUGH : ON_PAVEMENT) && has_ended)
        fail_to_return(context, pedestrian, NFK_CAUSE_UNREACHABLE);
}

static void leave_strand(const nfk_world *world, TrafficContext *context, Vehicle *pedestrian) {
    if (is_laid_out(nf_next_network_of(world)) ||
        (pedestrian->has_failed && !falls_due(context, pedestrian->slot, JOB_RETRY)))
        return;
    uint32_t slot = body_slot(context, pedestrian);
    Vec3 point;
    if (nf_nearest_pavement(context->network, context->step.entities->bodies.items[slot].pose.position, &point)) {
        nf_errand_begin(context->crowd, slot, point);
        pedestrian->stroll.state = STROLL_RETURNING;
    } else {
        fail_to_return(context, pedestrian, NFK_CAUSE_OFF_MESH);
    }
}

// An order that the game has given meanwhile comes first.
void nf_pedestrians_come_back(nfk_world *world, TrafficContext *context) {
    for (uint32_t i = 0; context->has_returners && i < context->traffic->present.count; i++) {
        Vehicle *pedestrian = vehicle_at(context, context->traffic->present.items[i]);
        if (pedestrian->stage != STAGE_DRIVING || pedestrian->wait != NFK_WAIT_AWAY ||
            pedestrian->stroll.state < STROLL_RETURNING)
            continue;
        Errand errand = nf_errand_of(context->crowd, body_slot(context, pedestrian));
        if (errand == ERRAND_OVERRULED) {
            pedestrian->stroll.state = STROLL_AWAY;
        } else if (pedestrian->stroll.state == STROLL_RETURNING) {
            come_back(world, context, pedestrian, errand == ERRAND_ENDED);
        } else {
            leave_strand(world, context, pedestrian);
        }
    }
}
