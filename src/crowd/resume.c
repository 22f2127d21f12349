// The crowd's working state in a save, and how the crowd starts again when another release wrote that state.
#include "base/error.h"
#include "crowd/plan/plan.h"
#include "crowd/sleep.h"

#define ON_FOOTHOLD 0.01 // metres within which a body counts as standing on its navmesh location

// A position alone could lie on the edge between two polygons, so a reference to the polygon is stored with it.
static void serialise_location(Archive *archive, const Mesh *mesh, NavLocation *location) {
    PolygonRef ref = is_reading(archive) ? (PolygonRef){0} : ref_of(mesh, location->polygon);
    nf_serialise_point(archive, &location->at);
    nf_serialise_point(archive, &ref.place);
    nf_serialise_u32(archive, &ref.index, NONE);
    nf_serialise_u32(archive, &ref.generation, UINT32_MAX);
    if (!is_reading(archive) || archive->status != NFK_OK) return;
    location->polygon = polygon_named(mesh, ref);
    nf_archive_require(archive, location->polygon != NONE);
}

static void serialise_planning(Archive *archive, Planning *planning) {
    nf_serialise_u8(archive, &planning->need, NEED_PATH);
    nf_serialise_u8(archive, &planning->doubt, DOUBT_OUTDATED);
    nf_serialise_bool(archive, &planning->need_is_hard);
    nf_serialise_bool(archive, &planning->doubt_is_hard);
    nf_serialise_bool(archive, &planning->avoids_blockers);
    nf_serialise_bool(archive, &planning->is_chosen);
    nf_serialise_u8(archive, &planning->choices, UINT8_MAX);
    nf_serialise_float(archive, &planning->drift, 0, LONGEST_ROUTE);
    nf_serialise_float(archive, &planning->snap, 0, LONGEST_ROUTE);
    nf_serialise_float(archive, &planning->sketch_left, 0, LONGEST_ROUTE);
}

static void serialise_progress(Archive *archive, Progress *progress) {
    nf_serialise_u32(archive, &progress->stalled_steps, LONG_STALL);
    nf_serialise_u16(archive, &progress->confined_steps, UINT16_MAX);
    nf_serialise_u16(archive, &progress->jammed_steps, UINT16_MAX);
    nf_serialise_point(archive, &progress->stall_centre);
    nf_serialise_float(archive, &progress->least_left, -LONGEST_ROUTE, LONGEST_ROUTE);
    nf_serialise_u32(archive, &progress->awaited.id, NONE);
    nf_serialise_u16(archive, &progress->borrowed_priority, 2 * MAX_PRIORITY);
    nf_serialise_u16(archive, &progress->overdue_steps, UINT16_MAX);
    nf_serialise_u8(archive, &progress->hindrance, HINDRANCE_BLOCKED);
    nf_serialise_u8(archive, &progress->bypasses, UINT8_MAX);
    nf_serialise_u8(archive, &progress->escorts, UINT8_MAX);
    nf_serialise_bool(archive, &progress->may_settle);
}

static void serialise_giving_way(Archive *archive, Walker *walker) {
    nf_passage_claim_serialise(archive, &walker->claim);
    serialise_heading(archive, &walker->flow.lane);
    nf_serialise_float(archive, &walker->flow.momentum, 0, MAX_MOMENTUM);
    nf_serialise_u8(archive, &walker->flow.contest, MAX_CONTEST);
    nf_serialise_u8(archive, &walker->flow.skipped_looks, UINT8_MAX);
    nf_serialise_bool(archive, &walker->flow.is_in_street);
    nf_serialise_bool(archive, &walker->flow.sees_crowd);
    nf_serialise_vec2f(archive, &walker->avoidance.shove, 2 * NFK_MAX_SPEED);
    nf_serialise_float(archive, &walker->avoidance.frustration, 0, 1);
    nf_serialise_u16(archive, &walker->avoidance.calm_steps, LONG_CALM);
    nf_serialise_bool(archive, &walker->avoidance.is_clear);
    nf_serialise_u8(archive, &walker->rest.tries, MAX_RETURN_TRIES);
    nf_serialise_u8(archive, &walker->rest.status, REST_CLOSING);
    if (walker->rest.status == REST_HOME) {
        nf_serialise_u32(archive, &walker->rest.place.low, UINT32_MAX);
        nf_serialise_u32(archive, &walker->rest.place.high, UINT32_MAX);
    }
    nf_serialise_u8(archive, &walker->duty.kind, DUTY_PASS);
    if (walker->duty.kind == DUTY_NONE) return;
    nf_serialise_bool(archive, &walker->duty.is_wedged);
    nf_serialise_point(archive, &walker->duty.target);
    nf_serialise_float(archive, &walker->duty.metres, -LONGEST_ROUTE, LONGEST_ROUTE);
}

static void serialise_sleep(Archive *archive, const CrowdStep *step, uint32_t slot) {
    Nap *nap = &step->crowd->walkers.items[slot].nap;
    Body *body = &step->context.entities->bodies.items[slot];
    uint8_t period = (uint8_t)turn_period(&step->context);
    uint8_t wakefulness = step->crowd->wakefulness.items[slot] & (uint8_t)~SETTLING;
    uint8_t turn = body->turn;
    nf_serialise_u8(archive, &wakefulness, UINT8_MAX);
    nf_serialise_u8(archive, &turn, period);
    nf_serialise_u8(archive, &nap->steps, period - 1);
    nf_serialise_bool(archive, &nap->has_begun);
    if (nap->has_begun) nf_serialise_u8(archive, &nap->moved_at, UINT8_MAX);
    if (!is_reading(archive)) return;
    step->crowd->wakefulness.items[slot] = wakefulness == AWAKE ? AWAKE : wakefulness | SETTLING;
    step->crowd->uses_detail |= turn != 0 || nap->has_begun || nap->steps > 0;
    body->turn = turn & 15U;
}

static void serialise_request(Archive *archive, const CrowdStep *step) {
    PathRequest *request = &step->crowd->request;
    uint32_t count = step->crowd->walkers.count;
    for (uint32_t i = 0; i < COUNT_OF(step->crowd->next_in_round); i++)
        nf_serialise_u32(archive, &step->crowd->next_in_round[i], count);
    nf_serialise_u32(archive, &request->slot, count);
    nf_serialise_bool(archive, &request->active);
    if (!request->active || !nf_archive_require(archive, request->slot < count)) return;
    uint32_t mesh = step->crowd->walkers.items[request->slot].mesh;
    if (!nf_archive_require(archive, step->context.entities->bodies.items[request->slot].exists && mesh != NONE))
        return;
    nf_serialise_bool(archive, &request->is_detour);
    nf_serialise_bool(archive, &request->is_barred);
    nf_serialise_float(archive, &request->longest, 0, 4 * LONGEST_ROUTE);
    nf_serialise_u8(archive, &request->doubt, DOUBT_OUTDATED);
    serialise_location(archive, &step->meshes->items[mesh], &request->start);
    serialise_location(archive, &step->meshes->items[mesh], &request->goal);
    nf_serialise_u64(archive, &request->work);
}

void nf_crowd_resume(Archive *archive, nfk_world *world) {
    CrowdStep step = nf_crowd_step(world);
    Crowd *crowd = step.crowd;
    for (uint32_t slot = 0; slot < crowd->walkers.count && archive->status == NFK_OK; slot++) {
        Walker *walker = &crowd->walkers.items[slot];
        if (!step.context.entities->bodies.items[slot].exists) continue;
        nf_serialise_u8(archive, &walker->event, UINT8_MAX);
        nf_serialise_u8(archive, &walker->cause, UINT8_MAX);
        nf_serialise_bool(archive, &walker->lost_sight);
        serialise_sleep(archive, &step, slot);
        nf_serialise_u32(archive, &walker->order.since, UINT32_MAX);
        serialise_planning(archive, &walker->planning);
        serialise_progress(archive, &walker->progress);
        serialise_giving_way(archive, walker);
        nf_route_serialise(archive, &crowd->routes, &walker->route);
        if (walker->mesh != NONE) serialise_location(archive, &step.meshes->items[walker->mesh], &walker->location);
    }
    serialise_request(archive, &step);
    nf_blockers_serialise(archive, &crowd->blockers);
    nf_escorts_serialise(archive, &crowd->escorts);
    nf_serialise_u32(archive, &crowd->next_to_choose, crowd->walkers.count);
}

// A stuck agent must still beat its best distance before it counts as walking, or it would say `stuck` again.
static nfk_status restore_route(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    bool keeps_best = walker->activity == NFK_ACTIVITY_STUCK && walker->planning.need != NEED_PATH;
    float best = walker->progress.least_left;
    TRY(nf_crowd_plan_now(step, slot));
    if (keeps_best) walker->progress.least_left = (float)min_of(walker->progress.least_left, best);
    return NFK_OK;
}

// This release may have carved away the ground that an agent stood on. The agent then moves to the nearest ground, as
// it does when an obstacle covers it.
static void put_on_foothold(const CrowdStep *step, const Walker *walker, Body *body) {
    if (!body->exists || walker->mover != NFK_MOVER_NAVFOLK || is_stranded(walker) ||
        walker->link_state == LINK_STATE_CROSSING)
        return;
    Vec3 foothold = position_of(&step->meshes->items[walker->mesh], walker->location);
    if (distance(ground_of(foothold), ground_of(body->pose.position)) > ON_FOOTHOLD) body->pose.position = foothold;
}

// Agents that were under way get their routes here, outside the path budget, so that none brakes while it waits for
// one.
nfk_status nf_crowd_restart(nfk_world *world) {
    CrowdStep step = nf_crowd_step(world);
    if (nf_crowd_validate(&step)) return NFK_BAD_DATA; // planning needs a sound state
    for (uint32_t slot = 0; slot < step.crowd->walkers.count; slot++) {
        Walker *walker = &step.crowd->walkers.items[slot];
        put_on_foothold(&step, walker, &step.context.entities->bodies.items[slot]);
        if (walker->activity == NFK_ACTIVITY_PLANNING) walker->planning.need = NEED_PATH;
        if (walker->activity == NFK_ACTIVITY_WALKING || walker->activity == NFK_ACTIVITY_STUCK) {
            TRY(restore_route(&step, slot));
        }
    }
    nf_crowd_post_events(&step);
    return step.context.out_of_memory ? NFK_NO_MEMORY : NFK_OK;
}
