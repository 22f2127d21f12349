// Agents that cross wide links side by side. In each step, the agents near an entry take tracks across, nearest first.
// No two tracks touch at either end, whichever links they are on. An agent takes the track of its route if it can, and
// otherwise a nearby one, to which its route is moved. An agent that gets no track stands back.
//
// Nothing deadlocks: the agent of the first rank always gets a track once the crossings under way have ended, and an
// agent without one waits clear of the entry. If bodies block a track all the same, its agent looks along the width for
// a free one, and failing that lands beside the exit. If even that fails, it says `stuck` and keeps trying.
#include "crowd/links/queue.h"
#include "nav/links/ends.h"
#include "nav/query/locate.h"

#define TRACK_GAP 0.06 // metres between the bodies on neighbouring tracks
#define SIDE_STEPS 4   // half tracks to each side that an agent may move over; going farther takes longer than waiting
#define FAR_SIDE_STEPS 12 // the same, once standing bodies have held it up
#define MIN_SIDE_STEP 0.1 // metres

// What an agent asks of a track, from the most to the least.
typedef enum {
    WANT_NO_BODIES, // no body stands at either end
    WANT_UNUSED,    // nobody is to land at its exit
    WANT_ANY        // it may follow an agent that is crossing in the same direction
} Want;

// An agent that is choosing its track.
typedef struct {
    const CrowdStep *step;
    const LinkApproach *approach;
    const Link *link;
    LinkSpan span;    // from the agent's end to the other
    Track track;      // that of its route, until it finds another
    double side_step; // metres
} Chooser;

static bool ends_touch(const Track *a, int a_end, const Track *b, int b_end) {
    Vec3 p = a->ends[a_end];
    Vec3 q = b->ends[b_end];
    Vec2 apart = sub(ground_of(p), ground_of(q));
    double room = a->radius + b->radius + TRACK_GAP / 2;
    return dot(apart, apart) < room * room && p.y < q.y + b->height && q.y < p.y + a->height;
}

static bool clashes(const Track *track, const Track *taken, Want want) {
    if (ends_touch(track, 0, taken, 1)) return true;
    if (taken->is_crossing) return want != WANT_ANY && ends_touch(track, 1, taken, 1);
    return ends_touch(track, 0, taken, 0) || ends_touch(track, 1, taken, 0) || ends_touch(track, 1, taken, 1);
}

static bool suits(const Chooser *chooser, const Track *track, Want want) {
    const Tracks *near = &chooser->step->scratch->tracks_near;
    for (uint32_t i = 0; i < near->count; i++) {
        if (clashes(track, &near->items[i], want)) return false;
    }
    uint32_t slot = chooser->approach->slot;
    return want != WANT_NO_BODIES || (nf_crowd_has_room(chooser->step, slot, track->ends[0]) &&
                                      nf_crowd_has_room(chooser->step, slot, track->ends[1]));
}

// Tracks end on the edge of the navmesh, so the way between two may have to slide along it.
static bool leads_straight(const Mesh *mesh, NavLocation from, NavLocation to) {
    NavLocation reached = nf_crowd_step_aside(mesh, from, metres_of(offset(from.at, to.at)));
    return to_metres(units_between(reached.at, to.at)) <= EXIT_SLACK &&
           is_on_storey(mesh, reached, height_of(mesh, to));
}

// Snaps a track to the mesh. The agent must be able to walk straight to its entry, and from its exit to the old one.
static bool locate_track(const Chooser *chooser, double share, Track *track) {
    const CrowdStep *step = chooser->step;
    const Walker *walker = walker_of(step, chooser->approach);
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    NavLocation ends[2];
    NavLocation old_exit;
    if (!nf_locate_crossing(mesh, step->dynamic, chooser->link, &chooser->span, share, ends)) return false;
    for (int end = 0; end < 2; end++) track->ends[end] = position_of(mesh, ends[end]);
    return leads_straight(mesh, walker->location, ends[0]) &&
           nf_locate(mesh, chooser->track.ends[1], EXIT_SLACK, &old_exit) && leads_straight(mesh, ends[1], old_exit);
}

static void move_route(const Chooser *chooser) {
    Routes *routes = &chooser->step->crowd->routes;
    Walker *walker = walker_of(chooser->step, chooser->approach);
    RoutePoint *entry = &routes->points.items[walker->route.ahead];
    Vec2 here = metres_of(walker->location.at);
    double left_before = route_left(&walker->route, here);
    entry->place = point3_of(chooser->track.ends[0]);
    routes->points.items[entry->next].place = point3_of(chooser->track.ends[1]);
    aim_route_at(routes, &walker->route, walker->route.ahead);
    walker->progress.least_left += (float)max_of(route_left(&walker->route, here) - left_before, 0);
}

// Tries the tracks to both sides of the one nearest to the agent, from the inside out.
static bool move_over(Chooser *chooser, Want want) {
    const Walker *walker = walker_of(chooser->step, chooser->approach);
    double width = span_width(&chooser->span);
    if (!is_link_entry(&walker->route.point) || width == 0) return false;
    double nearest = span_share_nearest(&chooser->span, 0, metres_of(walker->location.at));
    for (int i = 0; i <= 2 * (want == WANT_NO_BODIES ? FAR_SIDE_STEPS : SIDE_STEPS); i++) {
        int steps = i % 2 ? (i + 1) / 2 : -(i / 2);
        double beyond = nearest + steps * chooser->side_step / width;
        double share = clamp(beyond, 0, 1);
        if (fabs(beyond - share) * width >= chooser->side_step) continue;
        Track track = chooser->track;
        for (int end = 0; end < 2; end++) track.ends[end] = span_point(&chooser->span, end, share);
        if (!suits(chooser, &track, want) || !locate_track(chooser, share, &track) || !suits(chooser, &track, want))
            continue;
        chooser->track = track;
        move_route(chooser);
        return true;
    }
    return false;
}

// Lists the taken tracks that could touch any that the agent may choose. Returns how many are on its link.
static uint32_t list_tracks_near(const Chooser *chooser) {
    CrowdScratch *scratch = chooser->step->scratch;
    const Track *own = &chooser->track;
    double reach =
        chooser->approach->away * 2 + FAR_SIDE_STEPS * chooser->side_step + own->radius + 2 * snap_reach(own->radius);
    uint32_t on_link = 0;
    scratch->tracks_near.count = 0;
    for (uint32_t i = 0; i < scratch->tracks.count; i++) {
        const Track *taken = &scratch->tracks.items[i];
        bool is_near = false;
        for (int k = 0; k < 4; k++) {
            Vec2 apart = sub(ground_of(own->ends[k / 2]), ground_of(taken->ends[k % 2]));
            is_near |= dot(apart, apart) < (reach + taken->radius) * (reach + taken->radius);
        }
        if (is_near) scratch->tracks_near.items[scratch->tracks_near.count++] = *taken;
        on_link += taken->link.id == own->link.id;
    }
    return on_link;
}

static bool is_impatient(const CrowdStep *step, const Walker *walker) {
    return walker->progress.stalled_steps * step->context.seconds >= IMPATIENCE;
}

static bool find_track(Chooser *chooser, Want want) {
    return suits(chooser, &chooser->track, want) || move_over(chooser, want);
}

static bool choose_track(Chooser *chooser) {
    uint32_t on_link = list_tracks_near(chooser);
    if (chooser->link->capacity > 0 && on_link >= chooser->link->capacity) return false;
    bool is_held_up = is_impatient(chooser->step, walker_of(chooser->step, chooser->approach));
    return (is_held_up && find_track(chooser, WANT_NO_BODIES)) || find_track(chooser, WANT_ANY);
}

// While an agent waits at its entry, its stalled steps count those for which only standing bodies have held it up.
static void cross_when_free(CrowdStep *step, const Chooser *chooser) {
    Walker *walker = walker_of(step, chooser->approach);
    LinkApproach approach = *chooser->approach;
    if (!is_link_entry(&walker->route.point)) return;
    approach.away = distance(metres_of(walker->location.at), ground_of(chooser->track.ends[0]));
    bool has_free_entry = nf_crowd_has_room(step, approach.slot, chooser->track.ends[0]);
    if (!nf_crowd_is_at_entry(step, &approach, has_free_entry)) return;
    walker->link_state = LINK_STATE_QUEUED;
    if (!suits(chooser, &chooser->track, WANT_UNUSED)) return;
    walker->progress.stalled_steps++;
    if (awaits_path(step->crowd, approach.slot) && !is_impatient(step, walker)) return;
    bool lands_aside = walker->progress.stalled_steps * step->context.seconds >= 2 * IMPATIENCE;
    if (!nf_crowd_start_crossing(step, &approach, (Vec2){0}, lands_aside))
        nf_crowd_note_no_landing(step, &approach, walker->progress.stalled_steps);
}

// Returns false if the route's jump has gone with its tile, or an obstacle is now in its way.
static bool find_span(Chooser *chooser) {
    if (!chooser->link->is_found) {
        chooser->span = nf_link_span(chooser->link);
        if (chooser->approach->end == 1) chooser->span = reversed_span(&chooser->span);
        return true;
    }
    const CrowdStep *step = chooser->step;
    const Mesh *mesh = &step->meshes->items[walker_of(step, chooser->approach)->mesh];
    const Vec3 *ends = chooser->track.ends;
    const Jump *jump = nf_find_jump(mesh, chooser->track.link, ends[0], ends[1]);
    if (jump) chooser->span = jump->span;
    return jump && !nf_is_jump_obstructed(mesh, step->dynamic, ends[0], ends[1]);
}

// Returns whether the agent has taken a track.
static bool admit(CrowdStep *step, const LinkApproach *approach) {
    const Routes *routes = &step->crowd->routes;
    Walker *walker = walker_of(step, approach);
    const Body *body = body_of(step, approach);
    const RoutePoint *entry = next_link_entry(routes, &walker->route);
    Chooser chooser = {
        .step = step,
        .approach = approach,
        .link = live_link(step->links, approach->link),
        .track = {.link = approach->link,
                  .ends = {metres_of3(entry->place), metres_of3(routes->points.items[entry->next].place)},
                  .radius = body->radius,
                  .height = body->height},
        .side_step = max_of(body->radius + TRACK_GAP / 2, MIN_SIDE_STEP),
    };
    if (!find_span(&chooser)) {
        walker->planning.need = NEED_PATH;
        return false;
    }
    if (!choose_track(&chooser)) return false;
    cross_when_free(step, &chooser);
    chooser.track.is_crossing = walker->link_state == LINK_STATE_CROSSING;
    if (chooser.track.is_crossing)
        chooser.track.ends[1] = position_of(&step->meshes->items[walker->mesh], walker->location);
    step->scratch->tracks.items[step->scratch->tracks.count++] = chooser.track;
    return true;
}

void nf_crowd_serve_wide_links(CrowdStep *step, const LinkApproach *first, const LinkApproach *end) {
    const Crossings *crossings = &step->crowd->crossings;
    const Entities *entities = step->context.entities;
    Tracks *tracks = &step->scratch->tracks;
    uint64_t most = crossings->count + (uint64_t)(end - first);
    if (!ARRAY_RESERVE(step->context.memory, tracks, most) ||
        !ARRAY_RESERVE(step->context.memory, &step->scratch->tracks_near, most)) {
        step->context.out_of_memory = true;
        return;
    }
    tracks->count = crossings->count;
    for (uint32_t i = 0; i < crossings->count; i++) {
        const Crossing *crossing = &crossings->items[i];
        const Body *body = &entities->bodies.items[slot_of(entities, crossing->who)];
        tracks->items[i] =
            (Track){crossing->link, {crossing->motion.from, crossing->motion.to}, body->radius, body->height, true};
    }
    for (const LinkApproach *approach = first; approach < end; approach++) {
        if (!is_ready(step, approach) || !admit(step, approach)) nf_crowd_line_up(step, approach);
    }
}
