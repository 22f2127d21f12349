// What an edit to a link means for those under way.
#include "crowd/links.h"

static bool route_takes(const Routes *routes, const Route *route, nfk_link link) {
    for (uint32_t i = route->ahead; i != NONE && routes->points.items[i].link.id; i = routes->points.items[i].next) {
        if (routes->points.items[i].link.id == link.id) return true;
    }
    return false;
}

static bool same_place(Point3 a, Point3 b) {
    return same_point(a.at, b.at) && a.y == b.y;
}

// Whether paths of a team would find the link as they did.
static bool serves_alike(const Link *before, const Link *after, uint32_t team) {
    if (!link_admits(before, team) || !link_admits(after, team))
        return link_admits(before, team) == link_admits(after, team);
    return same_place(before->ends[0], after->ends[0]) && same_place(before->ends[1], after->ends[1]) &&
           before->cost == after->cost && before->kind == after->kind && before->two_way == after->two_way;
}

// Whether straight walks to and from the link would beat the walker's route. Its ends may snap by `slack` metres.
static bool may_gain(const Link *link, const Walker *walker, double slack) {
    Vec2 here = metres_of(walker->spot.at);
    if (walker->falls_short || walker->route.point.link.id) return true; // its other links may be shortcuts too
    for (int end = 0; end <= link->two_way; end++) {
        Vec3 entry = metres_of3(link->ends[end]);
        Vec3 exit = metres_of3(link->ends[1 - end]);
        double least = distance(here, ground_of(entry)) + link_cost(link, entry, exit) +
                       distance(ground_of(exit), ground_of(walker->goal)) - 5 * slack;
        if (least < route_left(&walker->route, here)) return true;
    }
    return false;
}

void nf_crowd_link_changed(const CrowdStep *step, nfk_link handle, const Link *before, const Link *after) {
    Crowd *crowd = step->crowd;
    for (uint32_t slot = 0; slot < crowd->walkers.count; slot++) {
        Walker *walker = &crowd->walkers.items[slot];
        if (step->links->count == 0 && walker->passage == PASSAGE_QUEUED) walker->passage = PASSAGE_NONE;
        if (!step->bodies->slots.items[slot].exists || walker->route.ahead == NONE) continue;
        uint32_t team = team_of(step->bodies, slot);
        if (serves_alike(before, after, team)) continue;
        double slack = snap_reach(step->meshes->items[walker->mesh].radius);
        if (route_takes(&crowd->routes, &walker->route, handle) ||
            (link_admits(after, team) && may_gain(after, walker, slack))) {
            walker->need = NEED_PATH;
        }
    }
    // The search under way has seen the links as they were. A detour takes none.
    Request *request = &crowd->request;
    if (!request->active || request->is_detour) return;
    request->active = false;
    crowd->walkers.items[request->slot].need = NEED_PATH;
}
