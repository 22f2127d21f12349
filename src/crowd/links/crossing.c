// A crossing, from its start to its end.
#include "crowd/links/links.h"
#include "crowd/plan/plan.h"
#include "nav/query/locate.h"

static void post_crossing(StepContext *context, const Crossing *crossing, uint32_t type, uint32_t cause) {
    nf_post_event(context, slot_of(context->entities, crossing->who),
                  (Event){.type = type, .cause = cause, .link = crossing->link, .name = crossing->name});
}

// The event keeps the link's name alive from here on. An agent that was destroyed gets no event.
static void end_crossing(StepContext *context, const Crossing *crossing, uint32_t cause) {
    if (slot_of(context->entities, crossing->who) != NONE) post_crossing(context, crossing, NFK_EVENT_CROSSED, cause);
    nf_symbol_drop(context->symbols, crossing->name);
}

Crossing *nf_crossing_of(const Crowd *crowd, const Entities *entities, uint32_t slot) {
    for (uint32_t i = 0; crowd->walkers.items[slot].link_state == LINK_STATE_CROSSING && i < crowd->crossings.count;
         i++) {
        if (slot_of(entities, crowd->crossings.items[i].who) == slot) return &crowd->crossings.items[i];
    }
    return NULL;
}

static void move_to_landing(Crowd *crowd, Walker *walker, const RoutePoint *exit, NavLocation landing) {
    NF_ASSERT(exit->next != NONE);
    aim_route_at(&crowd->routes, &walker->route, exit->next);
    walker->link_state = LINK_STATE_CROSSING;
    walker->location = landing;
    walker->lost_sight = true;
    walker->avoidance.velocity = (Vec2f){0};
    walker->activity = NFK_ACTIVITY_WALKING;
    walker->flow.lane = (Heading){0};
    walker->duty = (Duty){0};
    note_progress(walker, distance_left(walker));
}

bool nf_crowd_start_crossing(CrowdStep *step, const LinkApproach *approach, Vec2 shift, bool lands_aside) {
    Crowd *crowd = step->crowd;
    Walker *walker = &crowd->walkers.items[approach->slot];
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    const Link *link = link_named(step->links, approach->link);
    NF_ASSERT(link && is_link_entry(&walker->route.point) && walker->link_state != LINK_STATE_CROSSING);
    const RoutePoint *exit = &crowd->routes.points.items[walker->route.point.next];
    NavLocation location;
    if (!nf_locate(mesh, metres_of3(exit->place), EXIT_SLACK, &location)) {
        walker->planning.need = NEED_PATH;
        return false;
    }
    if (length(shift) > 0) location = nf_crowd_step_aside(mesh, location, shift);
    if (!nf_crowd_find_landing(step, approach->slot, location, lands_aside, &location)) return false;
    Crossing crossing = {
        .who = handle_of(step->context.entities, approach->slot),
        .link = approach->link,
        .name = link->name,
        .motion = {step->context.entities->bodies.items[approach->slot].pose.position, position_of(mesh, location),
                   .type = link->type},
        .end = approach->end,
        .host_animates = is_crossed_by_host(link, walker),
    };
    if (link->type == NFK_LINK_LADDER && link->capacity > 1)
        crossing.motion.walk_off = metres_of(offset(exit->place.at, location.at));
    crossing.seconds = crossing_seconds(link, &crossing.motion, walker);
    if (!ARRAY_PUSH(step->context.memory, &crowd->crossings, crossing)) {
        step->context.out_of_memory = true;
        return false;
    }
    nf_symbol_hold(step->context.symbols, crossing.name);
    move_to_landing(crowd, walker, exit, location);
    if (crowd->request.active && crowd->request.slot == approach->slot) nf_crowd_restart_search(step, false);
    post_crossing(&step->context, &crossing, NFK_EVENT_CROSSING,
                  crossing.host_animates ? NFK_CAUSE_HOST : NFK_CAUSE_NONE);
    return true;
}

// An agent that dies on a ladder falls to its foot. On any other link it ends up at the nearer end.
static void drop_corpse(const CrowdStep *step, const Crossing *crossing, Walker *walker, Body *body) {
    NF_ASSERT(body->dead && walker->link_state == LINK_STATE_CROSSING);
    const Motion *motion = &crossing->motion;
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    Vec3 here = body->pose.position;
    bool goes_back = motion->type == NFK_LINK_LADDER ? motion->from.y < motion->to.y
                                                     : distance3(here, motion->from) < distance3(here, motion->to);
    if (goes_back) nf_locate(mesh, motion->from, snap_reach(mesh->radius), &walker->location);
    walker->link_state = LINK_STATE_NONE;
    body->pose.position = position_of(mesh, walker->location);
}

// Drops the crossings of agents that have died, or that the host has destroyed or teleported.
static void drop_interrupted(CrowdStep *step) {
    Crossings *crossings = &step->crowd->crossings;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < crossings->count; i++) {
        const Crossing *crossing = &crossings->items[i];
        uint32_t slot = slot_of(step->context.entities, crossing->who);
        Walker *walker = slot == NONE ? NULL : &step->crowd->walkers.items[slot];
        bool is_on_link = walker && walker->link_state == LINK_STATE_CROSSING;
        if (is_on_link && !step->context.entities->bodies.items[slot].dead) {
            crossings->items[kept++] = *crossing;
        } else {
            if (is_on_link) drop_corpse(step, crossing, walker, &step->context.entities->bodies.items[slot]);
            end_crossing(&step->context, crossing, NFK_CAUSE_INTERRUPTED);
        }
    }
    crossings->count = kept;
}

// Decides which agents wait and which start to cross. It then puts each crossing body at its landing until
// nf_crowd_advance_crossings, so that steering and avoidance keep that place free.
bool nf_crowd_serve_links(CrowdStep *step) {
    Crowd *crowd = step->crowd;
    drop_interrupted(step);
    if (nf_crowd_has_links(step)) nf_crowd_queue(step);
    for (uint32_t i = 0; i < crowd->crossings.count; i++) {
        Crossing *crossing = &crowd->crossings.items[i];
        uint32_t slot = slot_of(step->context.entities, crossing->who);
        const Walker *walker = &crowd->walkers.items[slot];
        Body *body = &step->context.entities->bodies.items[slot];
        crossing->motion.to = position_of(&step->meshes->items[walker->mesh], walker->location); // a carve may move it
        crossing->seen = body->pose;
        crossing->seen_velocity = body->velocity;
        body->pose.position = crossing->motion.to;
        body->velocity = (Vec2f){0};
    }
    return crowd->crossings.count > 0;
}

static void follow_motion(const CrowdStep *step, const Crossing *crossing, Walker *walker, Body *body) {
    Pose *pose = &body->pose;
    Vec2 was_at = ground_of(pose->position);
    pose->position = nf_motion_position(&crossing->motion, share_crossed(crossing));
    Vec2 turn_limit = widen(move_settings_of(step->crowd, walker)->turn_limit);
    pose->facing = turn_towards(pose->facing, nf_motion_facing(&crossing->motion, pose->facing), turn_limit);
    walker->avoidance.facing = narrow(pose->facing);
    Vec2 move = crossing->motion.type == NFK_LINK_TELEPORTER ? (Vec2){0} : sub(ground_of(pose->position), was_at);
    body->velocity = narrow(shorten_to(scale(move, 1 / step->context.seconds), NFK_MAX_SPEED));
}

// Returns whether the agent has landed. Holding an agent pauses any crossing but a jump.
static bool advance_crossing(const CrowdStep *step, Crossing *crossing) {
    uint32_t slot = slot_of(step->context.entities, crossing->who);
    NF_ASSERT(slot != NONE);
    Walker *walker = &step->crowd->walkers.items[slot];
    Body *body = &step->context.entities->bodies.items[slot];
    bool pauses = walker->held && crossing->motion.type != NFK_LINK_JUMP;
    body->pose = crossing->seen;
    body->velocity = crossing->seen_velocity;
    if (!pauses) crossing->elapsed = min_of(crossing->elapsed + step->context.seconds, crossing->seconds);
    if (!crossing->host_animates) follow_motion(step, crossing, walker, body);
    bool lands = crossing->finished || (!crossing->host_animates && share_crossed(crossing) >= 1);
    if (lands) body->pose.position = crossing->motion.to;
    bool leaps = lands && crossing->motion.type == NFK_LINK_TELEPORTER;
    body->stride = leaps ? (PoseChange){0} : stride_between(crossing->seen, body->pose);
    if (!lands) return false;
    walker->link_state = LINK_STATE_NONE;
    bool runs_on = crossing->motion.type == NFK_LINK_JUMP && !crossing->finished && is_under_way(walker);
    body->velocity = runs_on ? narrow(shorten_to(widen(body->velocity), walker->speed / 2)) : (Vec2f){0};
    walker->avoidance.velocity = body->velocity;
    return true;
}

void nf_crowd_advance_crossings(CrowdStep *step) {
    Crossings *crossings = &step->crowd->crossings;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < crossings->count; i++) {
        if (advance_crossing(step, &crossings->items[i])) {
            end_crossing(&step->context, &crossings->items[i], NFK_CAUSE_NONE);
        } else {
            crossings->items[kept++] = crossings->items[i];
        }
    }
    crossings->count = kept;
}
