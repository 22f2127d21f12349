#include "crowd/links/queue.h"

#include "crowd/follow/follow.h"
#include "crowd/sleep.h"

#define QUEUE_LENGTH 40 // metres of route from an entry within which a walker is in its queue
#define SPACING 1.2     // radii of gap behind another waiting agent
#define AT_ENTRY 0.5    // radii from the entry within which a crossing can start
#define CAR_PACKING 1.6 // a party of n stands within this many radii of a lift's entry, times the root of n
#define FAVOUR 2        // radii by which an agent at a wide link counts as nearer while its direction is favoured
#define SENIORITY \
    0.05 // metres by which an agent counts as nearer for each second since its order, so that none starves
#define STUCK_SECONDS 5

static uint8_t end_nearest(const Link *link, Point3 place) {
    if (!link->two_way) return 0;
    LinkSpan span = nf_link_span(link);
    return distance_to_end(&span, 1, metres_of3(place)) < distance_to_end(&span, 0, metres_of3(place));
}

// The two directions across a wide link are favoured in turn, so that a stream from one end cannot starve the other.
static bool is_favoured(const CrowdStep *step, Point3 entry, Point3 exit) {
    bool is_forward =
        entry.y != exit.y && same_point(entry.at, exit.at) ? entry.y < exit.y : compare_points(entry.at, exit.at) < 0;
    uint64_t turn = (uint64_t)((double)step->context.number * step->context.seconds / LONGEST_TURN);
    return is_forward == (turn % 2 == 0);
}

static LinkApproach approach_to(const CrowdStep *step, const Link *link, uint32_t slot, double away) {
    const Routes *routes = &step->crowd->routes;
    const Walker *walker = &step->crowd->walkers.items[slot];
    const RoutePoint *entry = next_link_entry(routes, &walker->route);
    double radius = step->context.entities->bodies.items[slot].radius;
    LinkApproach approach = {.link = entry->link,
                             .slot = slot,
                             .end = end_nearest(link, entry->place),
                             .is_stuck = walker->activity == NFK_ACTIVITY_STUCK,
                             .away = away,
                             .rank = away - SENIORITY * seconds_since(step, walker->order.since)};
    if (link->type == NFK_LINK_LIFT && link->capacity > 1) {
        approach.admission = ADMIT_PARTY;
        approach.car_radius = CAR_PACKING * radius * sqrt(link->capacity);
    } else if (is_wide(link)) {
        approach.admission = ADMIT_ABREAST;
        if (is_favoured(step, entry->place, routes->points.items[entry->next].place)) approach.rank -= FAVOUR * radius;
    }
    return approach;
}

// Agents are served together if they share this number. All wide links are, since their ends may adjoin or overlap.
static uint64_t queue_of(const LinkApproach *approach) {
    return approach->admission == ADMIT_ABREAST ? UINT64_MAX : approach->link.id;
}

// Sorts by queue, and then by rank. Stuck agents come last, so that they do not hold up the others.
static int compare_approaches(const void *first, const void *second) {
    const LinkApproach *a = first;
    const LinkApproach *b = second;
    if (queue_of(a) != queue_of(b)) return COMPARE(queue_of(a), queue_of(b));
    if (a->is_stuck != b->is_stuck) return COMPARE(a->is_stuck, b->is_stuck);
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->slot, b->slot);
}

static bool list_approaches(const CrowdStep *step, LinkApproaches *approaches) {
    Crowd *crowd = step->crowd;
    bool stored = true;
    approaches->count = 0;
    FOR_EACH_WITH(slot, crowd, AWAKE) {
        Walker *walker = &crowd->walkers.items[slot];
        const RoutePoint *point = &walker->route.point;
        if (walker->link_state == LINK_STATE_QUEUED) walker->link_state = LINK_STATE_NONE;
        if (!point->link.id || !is_under_way(walker)) continue;
        double away = distance(metres_of(walker->location.at), metres_of(point->place.at)) + point->to_link;
        if (away > QUEUE_LENGTH + STANDOFF * step->context.entities->bodies.items[slot].radius) continue;
        uint32_t team = team_of(step->context.entities, slot);
        if (!names_link(step->links, point->link) || !link_admits(live_link(step->links, point->link), team)) {
            walker->planning.need = NEED_PATH;
            continue;
        }
        const Link *link = live_link(step->links, point->link);
        stored &= ARRAY_PUSH(step->context.memory, approaches, approach_to(step, link, slot, away));
    }
    ARRAY_SORT(approaches, compare_approaches);
    return stored;
}

bool nf_crowd_is_at_entry(const CrowdStep *step, const LinkApproach *approach, bool must_reach) {
    const Walker *walker = walker_of(step, approach);
    double radii = !must_reach && walker->progress.stalled_steps * step->context.seconds > 1 ? STANDOFF : AT_ENTRY;
    double near = max_of(radii * body_of(step, approach)->radius, 0.1);
    return is_link_entry(&walker->route.point) && approach->away <= near && nf_crowd_sees_way(step, walker, 2 * near);
}

// Agents are handled in order of rank, so any that is already queued for this link is ahead.
static bool is_behind_another(const CrowdStep *step, const LinkApproach *approach, double runout) {
    const Body *body = body_of(step, approach);
    Vec2 here = ground_of(body->pose.position);
    double gap = SPACING * body->radius + runout;
    SpatialScan scan = scan_bodies(step->context.spatial, here, body->radius + gap);
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        uint32_t slot = step->context.spatial->slots.items[sorted];
        const Walker *walker = &step->crowd->walkers.items[slot];
        const Body *other = &step->context.entities->bodies.items[slot];
        if (walker->link_state != LINK_STATE_QUEUED || walker->route.point.link.id != approach->link.id) continue;
        bool is_close = distance(here, ground_of(other->pose.position)) <= body->radius + gap + other->radius;
        if (is_close && share_storey(body, other)) return true;
    }
    return false;
}

void nf_crowd_line_up(const CrowdStep *step, const LinkApproach *approach) {
    Walker *walker = walker_of(step, approach);
    double runout = runout_of(step, walker);
    if (is_opposed(&walker->claim)) return; // it must first clear a passage for agents that come off the link
    if (approach->away > standoff_for(step, approach) + runout && !is_behind_another(step, approach, runout)) return;
    walker->link_state = LINK_STATE_QUEUED;
    note_progress(walker, distance_left(walker)); // waiting is not being stuck
    if (walker->activity == NFK_ACTIVITY_STUCK) walker->activity = NFK_ACTIVITY_WALKING;
}

// Whether an agent that has arrived at the same goal stands on the landing.
static bool is_crowded_out(const CrowdStep *step, const LinkApproach *approach) {
    const Walker *walker = walker_of(step, approach);
    const Routes *routes = &step->crowd->routes;
    Body landed = *body_of(step, approach);
    landed.pose.position = metres_of3(routes->points.items[next_link_entry(routes, &walker->route)->next].place);
    Vec2 exit = ground_of(landed.pose.position);
    SpatialScan scan = scan_bodies(step->context.spatial, exit, landed.radius);
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        uint32_t slot = step->context.spatial->slots.items[sorted];
        const Walker *other = &step->crowd->walkers.items[slot];
        const Body *body = &step->context.entities->bodies.items[slot];
        bool covers = share_storey(&landed, body) &&
                      distance(exit, ground_of(body->pose.position)) < landed.radius + body->radius;
        if (covers && other->activity == NFK_ACTIVITY_ARRIVED && have_same_goal(walker, other)) return true;
    }
    return false;
}

void nf_crowd_note_no_landing(CrowdStep *step, const LinkApproach *approach, uint32_t steps) {
    uint32_t patience = (uint32_t)(STUCK_SECONDS / step->context.seconds);
    Walker *walker = walker_of(step, approach);
    if (steps >= patience && !walker->event && !walker->order.passes && is_crowded_out(step, approach)) {
        set_pending_event(walker, NFK_EVENT_ARRIVED, NFK_CAUSE_CROWD);
        return;
    }
    if (steps != patience) return;
    nfk_symbol name = live_link(step->links, approach->link)->name;
    nf_post_event(&step->context, approach->slot,
                  (Event){.type = NFK_EVENT_STUCK, .cause = NFK_CAUSE_LINK, .link = approach->link, .name = name});
}

void nf_crowd_queue(CrowdStep *step) {
    LinkApproaches *approaches = &step->scratch->approaches;
    step->context.out_of_memory |= !list_approaches(step, approaches);
    for (uint32_t start = 0, stop = 0; start < approaches->count; start = stop) {
        const LinkApproach *first = &approaches->items[start];
        while (stop < approaches->count && queue_of(&approaches->items[stop]) == queue_of(first)) stop++;
        switch (first->admission) {
        case ADMIT_SINGLY: nf_crowd_serve_narrow_link(step, first, approaches->items + stop); break;
        case ADMIT_ABREAST: nf_crowd_serve_wide_links(step, first, approaches->items + stop); break;
        case ADMIT_PARTY: nf_crowd_serve_lift(step, first, approaches->items + stop); break;
        }
    }
}
