// Chooses where an agent runs to, and where it shoots from.
#include "brain/tactics/tactics.h"
#include "nav/query/locate.h"

#define REFUGES 24          // random candidates that are compared
#define REFUGE_WORK 24      // polygons that scoring a candidate counts for, besides its search
#define OPENNESS_RADIUS 6.0 // metres round a candidate within which walls lower its score
#define CLEARANCE_WEIGHT 3  // in a score, of each metre by which the path misses the threat
#define OPENNESS_WEIGHT 1.5 // of each metre of openness; each metre from the threat counts as 1
#define SIDESTEP_RINGS 4    // of candidates to shoot from
#define SIDESTEP_METRES 1.5 // between those rings

bool nf_can_reach(const AgentContext *agent, NavLocation end) {
    if (!may_share(agent)) return false;
    QueryFilter filter = filter_of(agent);
    nfk_status status =
        nf_connectivity_reaches(connectivity_of(agent), &filter, agent->walker->location, end, agent->step->work);
    agent->context->out_of_memory |= status == NFK_NO_MEMORY;
    return status == NFK_OK;
}

NavLocation nf_nearest_reachable(const AgentContext *agent, Vec3 place) {
    if (!may_share(agent)) return agent->walker->location;
    QueryFilter filter = filter_of(agent);
    uint64_t work = 0;
    NavLocation location;
    agent->context->out_of_memory |=
        !nf_connectivity_nearest(connectivity_of(agent), &filter, agent->walker->location, place, &location, &work);
    return location;
}

const PathQuery *nf_find_way(const AgentContext *agent, NavLocation end, double max_cost) {
    PathQuery *query = &agent->step->scratch->path_query;
    QueryFilter filter = filter_of(agent);
    if (!nf_can_reach(agent, end)) return NULL;
    nf_path_query_begin(query, &filter, agent->walker->location, end);
    if (max_cost < HUGE_VAL) nf_path_query_give_up_at(query, max_cost);
    nfk_status status = nf_path_query_run(query, &filter, UINT64_MAX);
    *agent->step->work += query->work;
    agent->context->out_of_memory |= status == NFK_NO_MEMORY;
    return status == NFK_OK ? query : NULL;
}

// The mean distance to a wall in eight directions, in metres, up to OPENNESS_RADIUS.
static double openness(const Mesh *mesh, NavLocation location) {
    Vec2 direction = {1, 0};
    double sum = 0;
    for (int i = 0; i < 8; i++, direction = rotate(direction, nf_direction(PI / 4))) {
        NavLocation end = location;
        nf_walk(mesh, &end, point_of(add(metres_of(location.at), scale(direction, OPENNESS_RADIUS))));
        sum += length(metres_of(offset(location.at, end.at)));
    }
    return sum / 8;
}

// How near the path to `end` comes to the threat, in metres. Negative if it would cost more than `longest`.
static double closest_approach(const AgentContext *agent, NavLocation end, Vec2 threat, double longest) {
    const PathQuery *query = nf_find_way(agent, end, longest);
    *agent->step->work += REFUGE_WORK;
    if (!query) return -1;
    const Search *search = &query->search;
    double closest = HUGE_VAL;
    for (uint32_t i = 1; i < search->path.count; i++) {
        Vec2 a = metres_of(search->path.items[i - 1].at);
        Vec2 b = metres_of(search->path.items[i].at);
        closest = min_of(closest, distance(threat, mix(a, b, nearest_share(threat, a, b))));
    }
    return closest;
}

// Ground that only links lead to counts too. A search overwrites the marks of the islands, so each draw floods anew.
static NavLocation random_reachable(AgentContext *agent, double reach) {
    QueryFilter filter = filter_of(agent);
    LinkConnectivity *connectivity = connectivity_of(agent);
    NavLocation here = agent->walker->location;
    bool is_linked = has_links(filter.links, filter.mesh);
    bool flooded = is_linked && nf_connectivity_flood(connectivity, &filter, here, FLOOD_FROM, agent->step->work);
    agent->context->out_of_memory |= is_linked && !flooded;
    return nf_random_location(filter.mesh, here, flooded ? connectivity->islands.items : NULL, reach, &agent->random);
}

// A good refuge is far from the threat and in the open, and the path to it does not pass the threat. That path may
// cost twice the reach, at the price of the ground that the agent stands on.
Vec3 nf_find_refuge(AgentContext *agent, Vec3 threat, double reach) {
    const Mesh *mesh = navmesh_of(agent);
    NavLocation best = agent->walker->location;
    QueryFilter filter = filter_of(agent);
    double longest =
        2 * reach * terrain_cost(filter.dynamic, filter.profile, mesh->polygons.items[best.polygon].terrain);
    double from_threat = distance3(agent->body->pose.position, threat);
    double best_score = -HUGE_VAL;
    for (int i = 0; i < REFUGES; i++) {
        NavLocation location = random_reachable(agent, reach);
        double away = distance3(position_of(mesh, location), threat);
        double upper_bound = away + CLEARANCE_WEIGHT * min_of(away, from_threat) + OPENNESS_WEIGHT * OPENNESS_RADIUS;
        if (upper_bound <= best_score) continue; // this saves a search
        double closest = closest_approach(agent, location, ground_of(threat), longest);
        if (closest < 0) continue;
        double score = away + CLEARANCE_WEIGHT * closest + OPENNESS_WEIGHT * openness(mesh, location);
        if (score <= best_score) continue;
        best = location;
        best_score = score;
    }
    return position_of(mesh, best);
}

// Tries straight walks, the shortest first, and at each length those across the line of fire first. The first side is
// random, so that two agents that block each other do not keep stepping the same way.
bool nf_find_firing_location(AgentContext *agent, const Zone *within_zone, Vec3 *location) {
    static const Vec2 directions[] = {{0, 1}, {0, -1}, {0.7, 0.7}, {0.7, -0.7}, {-0.7, 0.7}, {-0.7, -0.7}};
    NF_ASSERT(agent->fighter && target_slot(agent) != NONE);
    const CombatStep *combat = &agent->step->combat;
    const Mesh *mesh = navmesh_of(agent);
    const Body *target = &agent->context->entities->bodies.items[target_slot(agent)];
    Vec2 here = metres_of(agent->walker->location.at);
    Vec2 ahead = unit_or(sub(ground_of(target->pose.position), here), agent->body->pose.facing);
    uint32_t side = random_below(&agent->random, 2);
    for (uint32_t i = 0; i < SIDESTEP_RINGS * COUNT_OF(directions); i++) {
        uint32_t ring = 1 + i / COUNT_OF(directions);
        NavLocation end = agent->walker->location;
        nf_walk(mesh, &end,
                point_of(add(here, scale(rotate(ahead, directions[(i ^ side) % COUNT_OF(directions)]),
                                         SIDESTEP_METRES * ring))));
        Body there = *agent->body;
        *location = there.pose.position = position_of(mesh, end);
        if (within_zone && distance3(*location, within_zone->position) > within_zone->radius - there.radius) continue;
        if (!is_in_range(agent->weapon, &there, target)) continue;
        if (nf_has_line_of_fire(combat, agent->slot, *location, target_slot(agent))) return true;
    }
    return false;
}
