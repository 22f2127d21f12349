// Laying a train's track: the lanes that lead through its checkpoints, and those that its wagons start on.
#include "base/error.h"
#include "traffic/drive/drive.h"

#define ON_TRACK 3.0 // metres by which a kept lane may be further from a checkpoint than the nearest track is

static bool append_lane(TrafficContext *context, TrackPlan *plan, uint32_t lane) {
    return ARRAY_PUSH(context->step.memory, &plan->lanes, lane);
}

static uint32_t rail_connector(const TrafficContext *context, Span connectors, uint32_t road) {
    for (uint32_t i = 0; i < connectors.count; i++) {
        uint32_t connector = connector_in(context->network, connectors, i);
        if (lane_of(context, connector)->users & NFK_USER_TRAIN &&
            (road == NONE || road_after(context->network, connector) == road))
            return connector;
    }
    return NONE;
}

// Extends the track, which ends `*along` into its last lane, to a checkpoint. Adds the metres to `*total`.
static nfk_status extend(TrafficContext *context, TrackPlan *plan, Vec3 point, double *along, double *total) {
    LaneSearch near = {.point = point, .users = NFK_USER_TRAIN, .reach = LANE_REACH};
    uint32_t one = nf_lane_nearest(context->network, near), last = plan->lanes.items[plan->lanes.count - 1];
    if (one == NONE) return NFK_OFF_MESH;
    near.facing = scale(nf_lane_direction(context->network, lane_of(context, one),
                                          nf_lane_project(context->network, lane_of(context, one), point).along),
                        -1);
    uint32_t other = nf_lane_nearest(context->network, near);
    RouteSearch search = {lane_of(context, last)->road, lane_of(context, one)->road,
                          other == NONE ? NONE : lane_of(context, other)->road, .users = NFK_USER_TRAIN};
    search.must_move = nf_lane_project(context->network, lane_of(context, last), point).along <= *along;
    if (!nf_route_search(context, search)) return NFK_UNREACHABLE;
    for (uint32_t i = 1; i < context->scratch->found.count; i++) {
        uint32_t connector = rail_connector(context, lane_of(context, last)->exits, context->scratch->found.items[i]);
        if (connector == NONE) return NFK_UNREACHABLE;
        *total += lane_of(context, last)->length - *along + lane_of(context, connector)->length;
        *along = 0;
        last = lane_of(context, connector)->to;
        if (!append_lane(context, plan, connector) || !append_lane(context, plan, last)) return NFK_NO_MEMORY;
    }
    double reached = nf_lane_project(context->network, lane_of(context, last), point).along;
    *total += reached - *along;
    *along = reached;
    return NFK_OK;
}

// Lays the track that the wagons stand on, up to the lane of the first checkpoint.
static nfk_status lay_start(TrafficContext *context, TrackPlan *plan, uint32_t lane, double *total) {
    if (!append_lane(context, plan, lane)) return NFK_NO_MEMORY;
    while (*total < plan->length) {
        uint32_t connector = rail_connector(context, lane_of(context, lane)->entries, NONE);
        if (connector == NONE || plan->lanes.count > NFK_MAX_ROUTE_ROADS) return NFK_BLOCKED;
        lane = lane_of(context, connector)->from;
        *total += lane_of(context, connector)->length + lane_of(context, lane)->length;
        if (!append_lane(context, plan, connector) || !append_lane(context, plan, lane)) return NFK_NO_MEMORY;
    }
    for (uint32_t low = 0, high = plan->lanes.count - 1; low < high; low++, high--) {
        uint32_t kept = plan->lanes.items[low];
        plan->lanes.items[low] = plan->lanes.items[high];
        plan->lanes.items[high] = kept;
    }
    return NFK_OK;
}

static nfk_status lay_track(TrafficContext *context, TrackPlan *plan, uint32_t lane, double *run) {
    double along = nf_lane_project(context->network, lane_of(context, lane), plan->checkpoints[0].at).along,
           total = along;
    plan->lanes.count = plan->marks.count = 0;
    nfk_status started = lay_start(context, plan, lane, &total);
    if (started == NFK_NO_MEMORY) return started;
    double start = total;
    for (uint32_t i = 0; i < plan->count; i++) {
        nfk_status status = i ? extend(context, plan, plan->checkpoints[i].at, &along, &total) : NFK_OK;
        plan->failed = i;
        if (status != NFK_OK) return status;
        if (started == NFK_BLOCKED && i == 0)
            plan->lanes.items[plan->lanes.count - 1] = lane; // to learn whether this direction is the shorter
        if (!ARRAY_PUSH(context->step.memory, &plan->marks, (uint32_t)min_of(100 * total, NONE - 1)))
            return NFK_NO_MEMORY;
    }
    *run = total - start;
    plan->failed = 0;
    return started;
}

// The train sets out in whichever direction gives the shorter run.
nfk_status nf_track_plan(TrafficContext *context, TrackPlan *plan) {
    NF_ASSERT(plan->count >= 2);
    LaneSearch near = {.point = plan->checkpoints[0].at, .users = NFK_USER_TRAIN, .reach = LANE_REACH};
    uint32_t one = nf_lane_nearest(context->network, near);
    if (one == NONE) return NFK_OFF_MESH;
    const Lane *lane = lane_of(context, one);
    near.facing =
        scale(nf_lane_direction(context->network, lane, nf_lane_project(context->network, lane, near.point).along), -1);
    uint32_t other = nf_lane_nearest(context->network, near);
    double run = INFINITY, other_run = INFINITY;
    if (other != NONE && lay_track(context, plan, other, &other_run) == NFK_NO_MEMORY) return NFK_NO_MEMORY;
    nfk_status status = lay_track(context, plan, one, &run);
    return other_run < run ? lay_track(context, plan, other, &run) : status;
}

// Metres along the kept lanes to a point that is beside them and beyond `after`, or a negative number.
static double find_on_track(const TrafficContext *context, const TrackPlan *plan, Vec3 point, double after) {
    LaneSearch near = {.point = point, .users = NFK_USER_TRAIN, .reach = LANE_REACH};
    uint32_t nearest = nf_lane_nearest(context->network, near);
    if (nearest == NONE) return -1;
    double reach = nf_lane_project(context->network, lane_of(context, nearest), point).distance + ON_TRACK, start = 0,
           best = -1;
    for (uint32_t i = 0; i < plan->lanes.count; i++) {
        const Lane *lane = lane_of(context, plan->lanes.items[i]);
        Projection foot = nf_lane_project(context->network, lane, point);
        if (foot.distance < reach && start + foot.along > after) {
            reach = foot.distance;
            best = start + foot.along;
        }
        start += lane->length;
    }
    return best;
}

nfk_status nf_track_replan(TrafficContext *context, const Vehicle *train, TrackPlan *plan) {
    double total = 0, along = 0, mark = nf_train_length(context, train);
    for (uint32_t leg = 0; leg < train->route.count; leg++) {
        const Lane *lane = lane_of(context, route_at(context, train, leg));
        if (!append_lane(context, plan, route_at(context, train, leg))) return NFK_NO_MEMORY;
        total += lane->length;
        along = lane->length;
        if (total >= plan->length && !is_connector(lane)) break;
    }
    bool is_extended = false;
    for (plan->failed = 0; plan->failed < plan->count; plan->failed++) {
        Vec3 point = plan->checkpoints[plan->failed].at;
        mark = is_extended ? -1 : find_on_track(context, plan, point, mark);
        if (mark < 0) {
            TRY(extend(context, plan, point, &along, &total));
            is_extended = true;
            mark = total;
        }
        if (!ARRAY_PUSH(context->step.memory, &plan->marks, (uint32_t)min_of(100 * mark, NONE - 1)))
            return NFK_NO_MEMORY;
    }
    return NFK_OK;
}
