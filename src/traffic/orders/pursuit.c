// Pursuit. A car in traffic is followed from road to road. Any other quarry is a goal that moves.
#include "traffic/orders/orders.h"

// Metres.
#define CAUGHT 15.0  // from front to front, beyond the quarry's length and the distance of a headway
#define ESCAPED 60.0 // after which catching up is reported again
#define MOVED 5.0    // by which the quarry must move for the goal to follow it

#define FORESIGHT 2.0 // seconds

const Vehicle *nf_quarry_in_traffic(const TrafficContext *context, const Vehicle *car) {
    if (car->job != NFK_JOB_PURSUE || car->orders.quarry_is_agent) return NULL;
    const Vehicle *quarry = vehicle_by_id(context, car->orders.quarry);
    return quarry && is_driving_car(quarry) ? quarry : NULL;
}

bool nf_awaits_quarry(const TrafficContext *context, const Vehicle *car) {
    if (car->job != NFK_JOB_PURSUE || car->orders.quarry_is_agent) return false;
    const Vehicle *quarry = vehicle_by_id(context, car->orders.quarry);
    return quarry && quarry->stage == STAGE_WAITING;
}

double nf_lead_of_quarry(const TrafficContext *context, const Vehicle *car) {
    const Vehicle *quarry = nf_quarry_in_traffic(context, car);
    if (!quarry || !is_driving_car(car)) return INFINITY;
    uint32_t road = lane_of(context, car->lane)->road;
    return road != NONE && road == lane_of(context, quarry->lane)->road ? quarry->at - car->at : INFINITY;
}

static bool follow_in_traffic(TrafficContext *context, Vehicle *car, const Vehicle *quarry) {
    double lead = nf_lead_of_quarry(context, car);
    if (!car->orders.has_caught_up && fabs(lead) < quarry->length + CAUGHT + HEADWAY * quarry->speed) {
        car->orders.has_caught_up = true;
        nf_post_traffic_event(context, car, NFK_EVENT_ARRIVED, NFK_CAUSE_NONE, 0);
    }
    if (car->orders.has_caught_up && falls_due(context, car->slot, 1)) {
        Vec3 own = nf_vehicle_pose(context, car, 0, 0).position;
        car->orders.has_caught_up = ground_distance(own, nf_vehicle_pose(context, quarry, 0, 0).position) < ESCAPED;
    }
    bool is_overtaken = car->leg + 1 == car->route.count && car->claims == NONE && lead < -car->length;
    return car->orders.leave_at == FOR_GOOD || is_overtaken ||
           route_at(context, car, car->route.count - 1) != route_at(context, quarry, quarry->leg);
}

// Where the quarry is about to be. Returns false if it is gone.
static bool locate_quarry(const TrafficContext *context, const Orders *orders, Vec3 *place) {
    if (orders->quarry_is_agent) {
        uint32_t slot = slot_of(context->step.entities, (nfk_agent){orders->quarry});
        if (slot == NONE) return false;
        const Body *body = &context->step.entities->bodies.items[slot];
        *place = moved(body->pose.position, scale(widen(body->velocity), FORESIGHT));
        return true;
    }
    const Vehicle *quarry = vehicle_by_id(context, orders->quarry);
    if (!quarry || !is_present(quarry)) return false;
    VehiclePose pose = nf_vehicle_pose(context, quarry, 0, 0);
    *place = moved(pose.position, scale(pose.facing, quarry->speed * FORESIGHT));
    return true;
}

// A car whose quarry is gone roams. The goal of one that follows a car is kept where that car is, since it may park.
bool nf_pursuit_aim(TrafficContext *context, Vehicle *car) {
    if (nf_awaits_quarry(context, car)) return car->leg + 1 == car->route.count;
    Vec3 *goal = &context->traffic->point_pool.items[car->points.first].at, place = *goal;
    if (!locate_quarry(context, &car->orders, &place)) {
        nf_post_traffic_event(context, car, NFK_EVENT_NO_PATH, NFK_CAUSE_LEADER_GONE, 0);
        car->job = NFK_JOB_ROAM;
        car->points.count = car->orders.quarry = 0;
        car->has_failed = car->orders.quarry_is_agent = false;
        return true;
    }
    const Vehicle *quarry = nf_quarry_in_traffic(context, car);
    bool has_moved =
        ground_distance(place, *goal) > MOVED && fabs(place.x) + fabs(place.y) + fabs(place.z) < ROAD_REACH;
    if (has_moved) *goal = place;
    if (!quarry) return has_moved;
    if (is_driving_car(car) && car->driver.goal_at >= 0)
        car->driver.goal_at = nf_goal_along(context, car, route_at(context, car, car->route.count - 1));
    return follow_in_traffic(context, car, quarry);
}
