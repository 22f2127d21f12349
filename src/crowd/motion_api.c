// The API for reading and writing agents' motion in bulk.
#include "crowd/detail.h"
#include "crowd/links/links.h"
#include "entity/api.h"

static nfk_status get_poses(nfk_world *world, const nfk_agent *agents, uint32_t count, nfk_pose *poses, uint32_t stride,
                            bool smooth) {
    TRY(nf_check_batch(world, agents, count, poses));
    TRY(CHECK_STRIDE(nf_error_of(world), poses, stride));
    CrowdStep step = nf_crowd_step(world);
    const Entities *entities = step.context.entities;
    Frame frame = nf_frame_of(world);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = slot_of(entities, agents[i]);
        const Body *body = &entities->bodies.items[slot];
        Pose pose = smooth ? nf_crowd_smooth_pose(&step, slot, nf_step_share(world)) : body->pose;
        poses[i] = (nfk_pose){point_out(frame, pose.position), direction_out(frame, at_height(pose.facing, 0)),
                              point_out(frame, at_height(widen(body->velocity), 0))};
    }
    return NFK_OK;
}

nfk_status nfk_agent_get_poses(nfk_world *world, const nfk_agent *agents, uint32_t count, nfk_pose *poses,
                               uint32_t stride) {
    return get_poses(world, agents, count, poses, stride, false);
}

nfk_status nfk_agent_get_smooth_poses(nfk_world *world, const nfk_agent *agents, uint32_t count, nfk_pose *poses,
                                      uint32_t stride) {
    return get_poses(world, agents, count, poses, stride, true);
}

// Checks a pose, and writes it into a copy of the body.
static nfk_status take_pose(nfk_world *world, const CrowdStep *step, uint32_t slot, nfk_pose pose, Body *body) {
    Vec3 velocity;
    *body = step->context.entities->bodies.items[slot];
    const Crossing *crossing = nf_crossing_of(step->crowd, step->context.entities, slot);
    if (step->crowd->walkers.items[slot].mover == NFK_MOVER_NAVFOLK && !(crossing && crossing->host_animates)) {
        return FAIL(nf_error_of(world), NFK_INVALID, "navfolk moves this agent; teleport it, or change its mover");
    }
    TRY(nf_take_point(nf_api(world), "the position", pose.position, &body->pose.position));
    TRY(nf_take_facing(nf_api(world), pose.facing, &body->pose.facing));
    TRY(nf_take_any_point(nf_api(world), "the velocity", pose.velocity, &velocity));
    body->velocity = narrow(shorten_to(ground_of(velocity), NFK_MAX_SPEED));
    body->stride = (PoseChange){0};
    return NFK_OK;
}

nfk_status nfk_agent_set_poses(nfk_world *world, const nfk_agent *agents, uint32_t count, const nfk_pose *poses,
                               uint32_t stride) {
    TRY(nf_check_batch(world, agents, count, poses));
    TRY(CHECK_STRIDE(nf_error_of(world), poses, stride));
    CrowdStep step = nf_crowd_step(world);
    Body body;
    for (uint32_t i = 0; i < count; i++) {
        TRY(take_pose(world, &step, slot_of(step.context.entities, agents[i]), poses[i], &body));
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = slot_of(step.context.entities, agents[i]);
        Walker *walker = &step.crowd->walkers.items[slot];
        TRY(take_pose(world, &step, slot, poses[i], &body));
        step.context.entities->bodies.items[slot] = body;
        if (walker->mesh != NONE && walker->link_state != LINK_STATE_CROSSING)
            nf_walker_track(walker, &step.meshes->items[walker->mesh], body.pose.position);
        nf_crowd_seek_ground(step.crowd, slot);
    }
    note_moves(step.context.entities, ENTITY_AGENT);
    return NFK_OK;
}

static uint32_t activity_of(const Walker *walker) {
    if (is_stranded(walker)) return NFK_ACTIVITY_STRANDED;
    if (awaits_ground(walker) && walker->route.ahead == NONE) return NFK_ACTIVITY_WAITING;
    if (walker->link_state == LINK_STATE_CROSSING) return NFK_ACTIVITY_CROSSING;
    return walker->link_state == LINK_STATE_QUEUED && walker->route.ahead != NONE ? NFK_ACTIVITY_QUEUEING
                                                                                  : walker->activity;
}

static uint32_t delay_of(const Walker *walker, double step_seconds) {
    bool was_shoved = walker->avoidance.calm_steps * step_seconds < 0.5 && !is_returning(walker);
    if (is_fixed(walker)) return NFK_DELAY_NONE;
    if (is_off_route(walker)) return NFK_DELAY_GIVING_WAY;
    if (is_blocked(walker)) return NFK_DELAY_BLOCKED;
    if (is_opposed(&walker->claim)) return NFK_DELAY_TURN;
    if (is_waiting(&walker->claim)) return NFK_DELAY_QUEUE;
    if (is_returning(walker)) return NFK_DELAY_RETURNING;
    if (was_shoved || walker->rest.status == REST_DISPLACED) return NFK_DELAY_GIVING_WAY;
    if (!is_under_way(walker)) return NFK_DELAY_NONE;
    if (is_hindered(walker)) return walker->progress.hindrance == HINDRANCE_QUEUE ? NFK_DELAY_QUEUE : NFK_DELAY_CROWD;
    return has_lane(walker) ? NFK_DELAY_LANE : NFK_DELAY_NONE;
}

nfk_status nfk_agent_get_steering(nfk_world *world, const nfk_agent *agents, uint32_t count, nfk_steering *steering,
                                  uint32_t stride) {
    TRY(nf_check_batch(world, agents, count, steering));
    TRY(CHECK_STRIDE(nf_error_of(world), steering, stride));
    CrowdStep step = nf_crowd_step(world);
    Frame frame = nf_frame_of(world);
    for (uint32_t i = 0; i < count; i++) {
        const Walker *walker = &step.crowd->walkers.items[slot_of(step.context.entities, agents[i])];
        nfk_steering whole = {
            .desired_velocity = point_out(frame, at_height(widen(walker->avoidance.velocity), 0)),
            .desired_facing = direction_out(frame, at_height(widen(walker->avoidance.facing), 0)),
            .distance_left = length_out(frame, distance_left(walker)),
            .activity = activity_of(walker),
            .delay = delay_of(walker, step.context.seconds),
        };
        if (awaited_slot(step.context.entities, walker) != NONE) whole.awaited = walker->progress.awaited;
        steering[i] = whole;
    }
    return NFK_OK;
}

nfk_status nfk_agent_get_corners(nfk_world *world, nfk_agent agent, nfk_vec3 *corners, uint32_t capacity,
                                 uint32_t *count) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    REQUIRE_GIVEN(nf_error_of(world), count);
    const Crowd *crowd = nf_crowd_of(world);
    const RoutePoint *points = crowd->routes.points.items;
    *count = 0;
    for (uint32_t i = crowd->walkers.items[slot].route.ahead; i != NONE; i = points[i].next, ++*count) {
        if (corners && *count < capacity) corners[*count] = point_out(nf_frame_of(world), metres_of3(points[i].place));
    }
    return NFK_OK;
}

const char *nfk_activity_name(uint32_t activity) {
    static const char *const names[] = {
        [NFK_ACTIVITY_IDLE] = "idle",         [NFK_ACTIVITY_PLANNING] = "planning", [NFK_ACTIVITY_WALKING] = "walking",
        [NFK_ACTIVITY_STUCK] = "stuck",       [NFK_ACTIVITY_ARRIVED] = "arrived",   [NFK_ACTIVITY_NO_PATH] = "no_path",
        [NFK_ACTIVITY_QUEUEING] = "queueing", [NFK_ACTIVITY_CROSSING] = "crossing", [NFK_ACTIVITY_WAITING] = "waiting",
        [NFK_ACTIVITY_STRANDED] = "stranded",
    };
    return activity < COUNT_OF(names) && names[activity] ? names[activity] : "unknown";
}

const char *nfk_delay_name(uint32_t delay) {
    static const char *const names[] = {
        [NFK_DELAY_NONE] = "none",           [NFK_DELAY_CROWD] = "crowd",     [NFK_DELAY_TURN] = "turn",
        [NFK_DELAY_QUEUE] = "queue",         [NFK_DELAY_LANE] = "lane",       [NFK_DELAY_GIVING_WAY] = "giving_way",
        [NFK_DELAY_RETURNING] = "returning", [NFK_DELAY_BLOCKED] = "blocked",
    };
    return delay < COUNT_OF(names) ? names[delay] : "unknown";
}
