// Finds the agents that must plan again after an edit to a link.
#include "crowd/links/links.h"
#include "crowd/plan/plan.h"
#include "crowd/plan/reproject.h"

static bool route_takes(const Routes *routes, const Route *route, nfk_link link) {
    for (uint32_t i = route->ahead; i != NONE && routes->points.items[i].link.id; i = routes->points.items[i].next) {
        if (routes->points.items[i].link.id == link.id) return true;
    }
    return false;
}

// Whether the edit makes no difference to the paths of a team.
static bool serves_alike(const Link *before, const Link *after, uint32_t team) {
    if (!link_admits(before, team) || !link_admits(after, team))
        return link_admits(before, team) == link_admits(after, team);
    return same_point3(before->ends[0], after->ends[0]) && same_point3(before->ends[1], after->ends[1]) &&
           before->width == after->width && distance3(before->along, after->along) == 0 &&
           before->cost == after->cost && before->type == after->type && before->two_way == after->two_way;
}

// For each end of a link: the metres to the nearest end of another link that costs less than its span.
typedef struct {
    double to[2];
} Nearness;

static Nearness shortcuts_near(const Links *links, const Link *link) {
    Nearness nearness = {{HUGE_VAL, HUGE_VAL}};
    for (const Link *other = links->slots.items; other < links->slots.items + links->slots.count; other++) {
        double span = to_metres(units_between(other->ends[0].at, other->ends[1].at));
        double cost = link_cost(other, metres_of3(other->ends[0]), metres_of3(other->ends[1]));
        if (other == link || !other->enabled || cost >= span) continue;
        for (int i = 0; i < 4; i++) {
            double *least = &nearness.to[i / 2];
            *least =
                min_of(*least, to_metres(units_between(link->ends[i / 2].at, other->ends[i % 2].at)) - other->width);
        }
    }
    return nearness;
}

// Whether the link could beat the walker's route, if there were no walls.
static bool may_gain(const CrowdStep *step, const Link *link, const Nearness *nearness, const Walker *walker) {
    Vec2 here = metres_of(walker->location.at);
    double slack = 4 * snap_reach(step->meshes->items[walker->mesh].radius) + link->width; // by which its ends may move
    double cost_to_beat =
        nf_cost_ratio(step->dynamic, walker->access.profile) * route_left(&walker->route, here) + slack;
    for (int end = 0; end <= link->two_way; end++) {
        Vec3 entry = metres_of3(link->ends[end]);
        Vec3 exit = metres_of3(link->ends[1 - end]);
        double before = min_of(distance(here, ground_of(entry)), nearness->to[end]);
        double after = min_of(distance(ground_of(exit), metres_of(walker->order.goal.at)), nearness->to[1 - end]);
        if (before + link_cost(link, entry, exit) + after < cost_to_beat) return true;
    }
    return false;
}

bool nf_crowd_has_links(const CrowdStep *step) {
    for (uint32_t i = 0; i < step->meshes->count; i++) {
        if (has_jumps(&step->meshes->items[i])) return true;
    }
    return step->links->count > 0;
}

void nf_crowd_release_queues(const CrowdStep *step) {
    if (nf_crowd_has_links(step)) return;
    for (uint32_t slot = 0; slot < step->crowd->walkers.count; slot++) {
        Walker *walker = &step->crowd->walkers.items[slot];
        if (walker->link_state == LINK_STATE_QUEUED) walker->link_state = LINK_STATE_NONE;
    }
}

void nf_crowd_link_changed(const CrowdStep *step, nfk_link handle, const Link *before) {
    static const Link gone = {0};
    Crowd *crowd = step->crowd;
    const Link *after = names_link(step->links, handle) ? live_link(step->links, handle) : &gone;
    Nearness nearness = crowd->walkers.count > 0 ? shortcuts_near(step->links, after) : (Nearness){0};
    for (uint32_t slot = 0; slot < crowd->walkers.count; slot++) {
        Walker *walker = &crowd->walkers.items[slot];
        if (!step->context.entities->bodies.items[slot].exists || serves_alike(before, after, walker->access.team))
            continue;
        bool opens = link_admits(after, walker->access.team);
        bool lacks_way = walker->route.ahead == NONE || walker->order.falls_short;
        if (opens && (lacks_way || after->is_found || may_gain(step, after, &nearness, walker)))
            nf_walker_reconsider(crowd, walker);
        if (route_takes(&crowd->routes, &walker->route, handle)) walker->planning.need = NEED_PATH;
    }
    nf_crowd_release_queues(step);
    if (crowd->request.active) nf_crowd_restart_search(step, true);
}
