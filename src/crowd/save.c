// The crowd's durable section: each agent's order and activity. Routes and claims are in resume.c.
#include "crowd/crowd.h"
#include "crowd/detail.h"
#include "crowd/sleep.h"
#include "nav/mesh/variants.h"
#include "nav/query/locate.h"

#define UNIT 1.001 // the range of a unit vector's parts, with room for rounding

static void serialise_settings_fields(Archive *archive, MoveSettings *settings) {
    nf_named_double(archive, "speed", &settings->speed, 0, NFK_MAX_SPEED);
    nf_named_double(archive, "acceleration", &settings->acceleration, 0, MAX_ACCELERATION);
    nf_named_double(archive, "turn_rate", &settings->turn_rate, 0, MAX_TURN_RATE);
    nf_named_double(archive, "stop_distance", &settings->stop_distance, 0, NFK_MAX_COORDINATE);
    nf_named_i32(archive, "priority", &settings->priority, -MAX_PRIORITY, MAX_PRIORITY);
    nf_named_u16(archive, "mover", &settings->mover, NFK_MOVER_PLAYER);
    nf_named_u16(archive, "or_nearest", &settings->or_nearest, true);
    nf_named_u32(archive, "avoids", &settings->avoids, true);
    nf_named_u16(archive, "takes_turns", &settings->takes_turns, true);
    nf_named_u16(archive, "yields_to_enemies", &settings->yields_to_enemies, true);
}

static void serialise_move_settings(Archive *archive, const CrowdStep *step, Walker *walker) {
    SharedMoveSettings *shared = &step->crowd->shared_move_settings;
    MoveSettings settings = is_reading(archive) ? (MoveSettings){.avoids = true, .takes_turns = true}
                                                : *move_settings_of(step->crowd, walker);
    serialise_settings_fields(archive, &settings);
    if (is_reading(archive) && nf_archive_allocated(archive, SHARED_RESERVE(archive->memory, shared))) {
        nf_walker_set_move_settings(walker, shared, settings, step->context.seconds);
    }
}

// Whether the order needs a new path: it is new, its leader has moved, or the level has changed.
static bool is_path_pending(const Crowd *crowd, uint32_t slot) {
    const Walker *walker = &crowd->walkers.items[slot];
    bool is_searching = is_searched_for(crowd, slot) && !crowd->request.is_detour;
    bool is_pending = needs_path(walker) || walker->planning.drift > 0 || walker->planning.doubt == DOUBT_OUTDATED ||
                      (is_searching && crowd->request.doubt != DOUBT_ROUGH);
    return is_pending && !is_returning(walker);
}

static void serialise_order(Archive *archive, Crowd *crowd, uint32_t slot) {
    Walker *walker = &crowd->walkers.items[slot];
    bool path_pending = is_path_pending(crowd, slot);
    nf_named_point3(archive, "goal", &walker->order.goal);
    nf_named_u32(archive, "leader", &walker->order.leader.id, UINT32_MAX);
    nf_named_bool(archive, "crowded_out", &walker->order.is_crowded_out);
    nf_named_bool(archive, "held", &walker->held);
    nf_named_bool(archive, "path_pending", &path_pending);
    if (is_reading(archive) && path_pending) walker->planning.need = NEED_PATH;
}

// The API shows "queueing" or "crossing" in place of the activity, which goes on underneath. The activity `stuck` also
// records that the event has been posted.
static void serialise_activity(Archive *archive, Walker *walker) {
    bool queueing = walker->link_state == LINK_STATE_QUEUED;
    bool crossing = walker->link_state == LINK_STATE_CROSSING;
    nf_named_u8(archive, "activity", &walker->activity, NFK_ACTIVITY_NO_PATH);
    nf_named_bool(archive, "queueing", &queueing);
    nf_named_bool(archive, "crossing", &crossing);
    bool said_no_path = walker->order.falls_short == SHORT_OF_GOAL;
    bool waits = awaits_ground(walker);
    nf_named_bool(archive, "said_no_path", &said_no_path);
    nf_named_bool(archive, "awaits_ground", &waits);
    if (is_reading(archive) && (said_no_path || waits))
        walker->order.falls_short = waits ? SHORT_OF_TILES : SHORT_OF_GOAL;
    if (walker->activity == NFK_ACTIVITY_STUCK) {
        nf_named_float(archive, "least_distance_left", &walker->progress.least_left, -LONGEST_ROUTE, LONGEST_ROUTE);
    }
    if (is_reading(archive) && queueing) walker->link_state = LINK_STATE_QUEUED;
    if (is_reading(archive) && crossing) walker->link_state = LINK_STATE_CROSSING;
}

static void serialise_brain_requests(Archive *archive, Walker *walker) {
    Order *order = &walker->order;
    nf_named_bool(archive, "rooted", &walker->rooted);
    nf_named_vec2f(archive, "look", &walker->look, UNIT);
    if (!nf_begin_field(archive, "brain_order", order->is_quiet)) return;
    if (is_reading(archive)) order->is_quiet = true;
    nf_named_float(archive, "speed", &order->speed, 0, NFK_MAX_SPEED);
    nf_named_bool(archive, "passes", &order->passes);
    nf_end_field(archive);
}

// An event waits here only after a step that ran out of memory. The game is not told when an agent has returned.
static void serialise_pending_event(Archive *archive, Walker *walker) {
    bool ends_return = walker->event == NFK_EVENT_ARRIVED && is_returning(walker);
    if (!nf_begin_field(archive, "event", walker->event && !ends_return)) return;
    nf_named_u8(archive, "type", &walker->event, UINT8_MAX);
    nf_named_u8(archive, "cause", &walker->cause, UINT8_MAX);
    nf_named_u32(archive, "awaited", &walker->progress.awaited.id, UINT32_MAX);
    nf_end_field(archive);
}

// Where an agent stood before it gave way, so that it still goes back there.
static void serialise_rest_place(Archive *archive, RestPlace *rest) {
    if (!nf_begin_field(archive, "displaced", rest->status == REST_DISPLACED || rest->status == REST_RETURNING)) return;
    if (is_reading(archive)) rest->status = REST_DISPLACED;
    named_whereabouts(archive, "from", &rest->place);
    nf_end_field(archive);
}

// The foothold is the point of the navmesh that the agent is at. Its body is elsewhere while it crosses a link, or if
// the host has moved it off the navmesh. Which variants of a navmesh exist depends on the edits so far, so the save
// names the baked navmesh, and the team and cost profile pick the variant. Another release may carve obstacles
// differently, so loading takes the nearest ground, however far that is.
static void serialise_foothold(Archive *archive, const CrowdStep *step, Walker *walker) {
    const Mesh *mesh = is_reading(archive) ? NULL : &step->meshes->items[walker->mesh];
    uint32_t original = mesh ? mesh->original : NONE;
    Vec3 foothold = mesh ? position_of(mesh, walker->location) : (Vec3){0};
    nf_named_u32(archive, "navmesh", &original, NFK_MAX_NAVMESHES - 1);
    nf_named_vec3(archive, "foothold", &foothold, LATTICE_REACH);
    if (!is_reading(archive) || !nf_archive_require(archive, original < nf_original_count(step->meshes))) return;
    uint32_t forbidden = nf_forbidden_to(step->dynamic, walker->access.profile);
    walker->mesh = nf_mesh_serving(step->meshes, original, walker->access.team, forbidden);
    if (!nf_archive_require(archive, walker->mesh != NONE)) return;
    nf_archive_require(archive, nf_locate(&step->meshes->items[walker->mesh], foothold, HUGE_VAL, &walker->location));
}

static void serialise_detail(Archive *archive, Crowd *crowd, Body *body) {
    uint8_t detail = body->detail;
    nf_named_u8(archive, "detail", &detail, NFK_DETAIL_LOW);
    if (!is_reading(archive)) return;
    body->detail = detail & 3U;
    crowd->uses_detail |= detail == NFK_DETAIL_LOW;
}

static void serialise_walker(Archive *archive, const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    if (is_reading(archive)) *walker = (Walker){.mesh = NONE, .route = NO_ROUTE, .avoidance.calm_steps = LONG_CALM};
    serialise_move_settings(archive, step, walker);
    serialise_order(archive, step->crowd, slot);
    serialise_activity(archive, walker);
    serialise_brain_requests(archive, walker);
    serialise_pending_event(archive, walker);
    serialise_detail(archive, step->crowd, &step->context.entities->bodies.items[slot]);
    serialise_rest_place(archive, &walker->rest);
    nf_named_vec2f(archive, "desired_velocity", &walker->avoidance.velocity, 2 * NFK_MAX_SPEED);
    nf_named_vec2f(archive, "desired_facing", &walker->avoidance.facing, UNIT);
    nf_named_u8(archive, "team", &walker->access.team, NFK_MAX_TEAM);
    nf_named_u8(archive, "cost_profile", &walker->access.profile, (uint8_t)step->dynamic->profiles.count);
    nf_named_u8(archive, "stranded_by", &walker->stranded_by, NFK_CAUSE_COVERED);
    if (walker->mover != NFK_MOVER_PLAYER && !is_stranded(walker)) serialise_foothold(archive, step, walker);
}

static void serialise_crossing(Archive *archive, Symbols *symbols, Crossing *crossing) {
    nf_named_u32(archive, "agent", &crossing->who.id, UINT32_MAX);
    nf_named_u32(archive, "link", &crossing->link.id, UINT32_MAX);
    nf_named_u32(archive, "name", &crossing->name, UINT32_MAX);
    nf_named_vec3(archive, "from", &crossing->motion.from, LATTICE_REACH);
    nf_named_vec3(archive, "to", &crossing->motion.to, LATTICE_REACH);
    nf_named_vec2(archive, "walk_off", &crossing->motion.walk_off, 2 * LATTICE_REACH);
    nf_named_u8(archive, "type", &crossing->motion.type, NFK_LINK_TELEPORTER);
    nf_named_double(archive, "seconds", &crossing->seconds, 0, NFK_MAX_LINK_SECONDS);
    nf_named_double(archive, "elapsed", &crossing->elapsed, 0, crossing->seconds);
    nf_named_u8(archive, "reversed", &crossing->end, 1);
    nf_named_bool(archive, "host_animates", &crossing->host_animates);
    nf_named_bool(archive, "finished", &crossing->finished);
    if (is_reading(archive)) nf_symbol_hold(symbols, crossing->name);
}

// The first agent at a link says `stuck` once, after a long wait. So each link's wait is stored, by the link's slot.
static void serialise_link_waits(Archive *archive, Links *links) {
    uint32_t count = links->slots.count;
    nf_begin_list(archive, "link_waits", &count, count);
    for (uint32_t slot = 0; nf_next_record(archive); slot++) {
        Link *link = &links->slots.items[slot];
        if (!link->exists) continue;
        nf_named_u8(archive, "reversed", &link->turn.end, 1);
        nf_named_u32(archive, "steps", &link->turn.waited, UINT32_MAX);
    }
}

void nf_crowd_serialise(Archive *archive, nfk_world *world) {
    CrowdStep step = nf_crowd_step(world);
    const Entities *entities = step.context.entities;
    Crowd *crowd = step.crowd;
    BEGIN_LIST(archive, "agents", &crowd->walkers, entities->bodies.count);
    nf_archive_require(archive, crowd->walkers.count == entities->bodies.count);
    if (is_reading(archive))
        nf_archive_allocated(archive, ARRAY_RESIZE(archive->memory, &crowd->wakefulness, crowd->walkers.count));
    for (uint32_t slot = 0; nf_next_record(archive); slot++) {
        if (entities->bodies.items[slot].exists) {
            if (is_reading(archive)) wake(crowd, slot);
            serialise_walker(archive, &step, slot);
        } else if (is_reading(archive)) {
            crowd->walkers.items[slot].route = NO_ROUTE;
        }
    }
    BEGIN_LIST(archive, "crossings", &crowd->crossings, NFK_MAX_AGENTS);
    for (uint32_t i = 0; nf_next_record(archive); i++) {
        serialise_crossing(archive, step.context.symbols, &crowd->crossings.items[i]);
    }
    serialise_link_waits(archive, step.links);
    nf_interests_serialise(archive, crowd);
}
