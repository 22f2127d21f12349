#include "crowd/resolve/evacuation.h"

#include "nav/query/walk.h"

#define PARKING_MARGIN 0.3 // radii of gap from a way, at which a body is put
#define PASSING_MARGIN 0.4 // radii of gap at which it goes by the passer, since it cuts the corners between nodes
#define HOLDING_RADII 2.5  // of gap from ground that an escort needs, within which others must stand
#define OCCUPIED_WEIGHT 4  // the cost of a metre on which another body must be moved too
#define LOOK_NODES 16      // of a path, among which an agent heads for the farthest that it can see
#define RETREATS 64        // places that are tried
#define RETREAT_RADII 2    // between those places

typedef struct {
    uint16_t nodes[WAY_POINTS]; // from the start; a longer path is cut short
    uint32_t count;
} NodePath;

static void trace(const uint16_t *parents, const Roadmap *roadmap, uint16_t last, NodePath *path) {
    uint32_t count = 0;
    for (uint16_t at = last; at != NO_NODE; at = parents ? parents[at] : roadmap->nodes[at].parent) count++;
    path->count = count < WAY_POINTS ? count : WAY_POINTS;
    for (uint16_t at = last; at != NO_NODE; at = parents ? parents[at] : roadmap->nodes[at].parent) {
        if (--count < WAY_POINTS) path->nodes[count] = at;
    }
}

static Vec3 place_on(const Evacuation *evacuation, const NodePath *path, uint32_t index) {
    return node_position(&evacuation->roadmap.nodes[path->nodes[index]]);
}

// The farthest point of a path, from `first` to `last`, to which an agent can walk straight. Where the path slides
// round a corner, that may be where the agent stands, and it heads for the next.
static Point head_for(const Evacuation *evacuation, uint32_t slot, const NodePath *path, uint32_t first,
                      uint32_t last) {
    const Walker *walker = &evacuation->step->crowd->walkers.items[slot];
    const Mesh *mesh = &evacuation->step->meshes->items[walker->mesh];
    const RoadmapNode *nodes = evacuation->roadmap.nodes;
    uint32_t index = last < first + LOOK_NODES ? last : first + LOOK_NODES;
    for (NavLocation end = walker->location; index > first; index--, end = walker->location) {
        if (nf_walk(mesh, &end, nodes[path->nodes[index]].location.at)) break;
    }
    while (index < last &&
           to_metres(units_between(walker->location.at, nodes[path->nodes[index]].location.at)) < mesh->radius)
        index++;
    return nodes[path->nodes[index]].location.at;
}

typedef enum { GROUND_FREE, GROUND_OCCUPIED, GROUND_BARRED } Ground;

// What a body of this radius would meet at a node. It may always move away from a body that it cannot move.
static Ground ground_at(const Evacuation *evacuation, const Occupants *occupants, const Occupant *mover, Vec3 at) {
    double radius = mover ? mover->radius : evacuation->radius;
    Vec3 start = mover ? mover->at : evacuation->route.points[0];
    Ground ground = GROUND_FREE;
    for (const Occupant *other = occupants->items; other < occupants->items + occupants->count; other++) {
        if (other == mover || !is_near_place(at, other->at, radius + other->radius)) continue;
        if (other->is_firm && distance3(at, other->at) < distance3(start, other->at)) return GROUND_BARRED;
        ground = GROUND_OCCUPIED;
    }
    return ground;
}

// Finds the nearest spot for an occupant. Where nothing is known of the ground beyond, any spot will do.
static uint16_t find_spot(Evacuation *evacuation, const Occupants *occupants, const Occupant *mover, const Tube *way) {
    Roadmap *roadmap = &evacuation->roadmap;
    double touching = evacuation->radius + mover->radius;
    double from_passer = distance(ground_of(mover->at), ground_of(way->points[0]));
    double barred = clamp(from_passer, touching, touching + PASSING_MARGIN * evacuation->radius);
    uint16_t first = nf_roadmap_begin(roadmap, mover->mesh, mover->location);
    for (uint16_t index = nf_roadmap_next(roadmap); index != NO_NODE; index = nf_roadmap_next(roadmap)) {
        Vec3 at = node_position(&roadmap->nodes[index]);
        Ground ground = index == first ? GROUND_OCCUPIED : ground_at(evacuation, occupants, mover, at);
        if (roadmap->work >= evacuation->work_limit) break;
        if (ground == GROUND_BARRED || (index != first && is_near_place(at, way->points[0], barred))) continue;
        Vec3 goal = evacuation->route.points[evacuation->route.count - 1];
        if (mover->belongs_on_way && index != first &&
            is_near_place(at, goal, min_of(mover->radius, distance3(mover->at, goal))))
            continue;
        double parking = touching + PARKING_MARGIN * evacuation->radius;
        if (ground == GROUND_FREE && first_point_near(way, way->count, at, parking) == way->count) return index;
        bool is_known = is_near_place(at, evacuation->route.points[0], evacuation->known_reach + touching);
        if (!is_known || !nf_roadmap_go_on(roadmap, index, ground == GROUND_FREE ? 1 : OCCUPIED_WEIGHT)) return index;
    }
    return NO_NODE;
}

// The index of the path's node that is nearest to an occupant, or NONE unless a body on the path would touch it.
static uint32_t place_in_path(const Evacuation *evacuation, const NodePath *path, const Occupant *occupant,
                              double reach) {
    uint32_t nearest = NONE;
    for (uint32_t i = 0; i < path->count; i++) {
        if (!is_near_place(place_on(evacuation, path, i), occupant->at, reach)) continue;
        reach = distance(ground_of(place_on(evacuation, path, i)), ground_of(occupant->at));
        nearest = i;
    }
    return nearest;
}

static void give_duty(Occupant *occupant, Point target, double to_spot) {
    if (occupant->has_duty && !same_point(occupant->target, occupant->location.at)) return; // the first move counts
    occupant->has_duty = true;
    occupant->target = target;
    occupant->to_spot = (float)to_spot;
}

// Sends each body on a path up to the place of the next, and has those beside it stand.
static void move_up(const Evacuation *evacuation, Occupants *occupants, const Occupant *mover, const NodePath *path) {
    uint32_t places[MAX_OCCUPANTS];
    for (uint32_t i = 0; i < occupants->count; i++) {
        Occupant *other = &occupants->items[i];
        double touching = mover->radius + other->radius;
        places[i] = other == mover   ? 0
                    : other->is_firm ? NONE
                                     : place_in_path(evacuation, path, other, 0.95 * touching);
        if (other->is_firm || other->has_moved || other->has_duty || other->goes_along) continue;
        if (place_in_path(evacuation, path, other, touching + HOLDING_RADII * mover->radius) != NONE)
            give_duty(other, other->location.at, 0);
    }
    for (uint32_t i = 0; i < occupants->count; i++) {
        Occupant *other = &occupants->items[i];
        if (places[i] == NONE || other->has_moved) continue;
        uint32_t next = path->count - 1;
        for (uint32_t j = 0; j < occupants->count; j++) {
            if (places[j] > places[i] + 1 && places[j] < next) next = places[j];
        }
        give_duty(other, head_for(evacuation, other->slot, path, places[i], next),
                  (path->count - places[i]) * way_spacing(evacuation));
    }
}

// The occupant that the passer would hit first, of those that have not been dealt with. Null if there is none.
static Occupant *first_in_way(const Evacuation *evacuation, Occupants *occupants, const Tube *way, uint64_t done) {
    Occupant *first = NULL;
    uint32_t end = way->cleared;
    for (uint32_t i = 0; i < occupants->count; i++) {
        Occupant *occupant = &occupants->items[i];
        if (done >> i & 1 || occupant->is_firm || (occupant->goes_along && way == &evacuation->route)) continue;
        uint32_t hit =
            first_point_hit(way, end, occupant->at, (1 + WAY_MARGIN) * evacuation->radius + occupant->radius);
        if (hit == end) continue;
        first = occupant;
        end = hit;
    }
    return first;
}

// Moves every occupant off a way. `free_points` gets how many of the way's points none of them needs meanwhile. If it
// is null, this is only a trial, and nobody is given a duty.
static bool clear_way(Evacuation *evacuation, Occupants *occupants, const Tube *way, uint32_t *free_points) {
    uint64_t done = 0;
    NodePath path;
    if (free_points) *free_points = way->count;
    for (Occupant *mover; (mover = first_in_way(evacuation, occupants, way, done));) {
        uint16_t spot = find_spot(evacuation, occupants, mover, way);
        if (spot == NO_NODE) return false;
        if (free_points) {
            trace(NULL, &evacuation->roadmap, spot, &path);
            move_up(evacuation, occupants, mover, &path);
            double reach = (1 + WAY_MARGIN) * evacuation->radius + mover->radius;
            for (uint32_t i = 0; i < path.count; i++)
                *free_points = first_point_near(way, *free_points, place_on(evacuation, &path, i), reach);
        }
        done |= 1ULL << (mover - occupants->items);
        mover->has_moved = true;
        mover->location = evacuation->roadmap.nodes[spot].location;
        mover->at = node_position(&evacuation->roadmap.nodes[spot]);
    }
    return true;
}

// Those who are near a way must not step into it. Those behind the passer may follow it.
static void hold_others(const Evacuation *evacuation, Occupants *occupants, const Tube *way) {
    for (Occupant *other = occupants->items; other < occupants->items + occupants->count; other++) {
        if (other->is_firm || other->has_duty || other->has_moved || other->goes_along) continue;
        double reach = (1 + HOLDING_RADII) * evacuation->radius + other->radius;
        if (first_point_hit(way, way->cleared, other->at, reach) < way->cleared)
            give_duty(other, other->location.at, 0);
    }
}

// The places to which the passer could back off, nearest first, and the ways there.
typedef struct {
    uint16_t places[RETREATS];
    uint32_t count;
    uint16_t former; // the node at the place that was chosen before
    uint16_t parents[ROADMAP_NODES];
} Retreats;

static bool is_new_place(const Evacuation *evacuation, const Retreats *retreats, Vec3 at) {
    double apart = RETREAT_RADII * evacuation->radius;
    for (uint32_t i = 0; i < retreats->count; i++) {
        if (is_near_place(at, node_position(&evacuation->roadmap.nodes[retreats->places[i]]), apart)) return false;
    }
    return first_point_near(&evacuation->route, evacuation->route.count, at, apart) == evacuation->route.count;
}

static void list_retreats(Evacuation *evacuation, const Escort *escort, Retreats *retreats) {
    const Walker *passer = &evacuation->step->crowd->walkers.items[evacuation->slot];
    Roadmap *roadmap = &evacuation->roadmap;
    retreats->count = 0;
    retreats->former = NO_NODE;
    uint16_t first = nf_roadmap_begin(roadmap, passer->mesh, passer->location);
    while (retreats->count < RETREATS && roadmap->count < ROADMAP_NODES / 2) {
        uint16_t index = nf_roadmap_next(roadmap);
        if (index == NO_NODE) return;
        Vec3 at = node_position(&roadmap->nodes[index]);
        Ground ground = ground_at(evacuation, &evacuation->occupants, NULL, at);
        if (ground == GROUND_BARRED && index != first) continue;
        retreats->parents[index] = roadmap->nodes[index].parent;
        if (is_new_place(evacuation, retreats, at)) retreats->places[retreats->count++] = index;
        if (escort->retreats && retreats->former == NO_NODE &&
            is_near_place(at, metres_of3(escort->retreat), way_spacing(evacuation) / 2))
            retreats->former = index;
        nf_roadmap_go_on(roadmap, index, ground == GROUND_FREE ? 1 : OCCUPIED_WEIGHT);
    }
}

// The way from the end of a retreat back to the route, and on along that.
static void way_on_from(const Evacuation *evacuation, const Tube *back, Tube *on) {
    const Tube *route = &evacuation->route;
    uint32_t joins = route->count;
    on->count = 0;
    on->heading = (Vec2){0};
    for (uint32_t i = back->count; i-- > 0 && joins == route->count;) {
        on->points[on->count++] = back->points[i];
        joins = first_point_near(route, route->count, back->points[i], evacuation->radius);
    }
    NF_ASSERT(joins < route->count); // the retreat starts on the route
    on->cleared = on->count + (route->cleared > joins ? route->cleared - joins : 0);
    for (uint32_t i = joins; i < route->count; i++) on->points[on->count++] = route->points[i];
}

static bool try_retreat(Evacuation *evacuation, const Retreats *retreats, uint16_t place) {
    NodePath path;
    Tube back;
    Tube on;
    Occupants occupants = evacuation->occupants;
    trace(retreats->parents, &evacuation->roadmap, place, &path);
    back.count = back.cleared = path.count;
    back.points[0] = evacuation->route.points[0];
    for (uint32_t i = 1; i < path.count; i++) back.points[i] = place_on(evacuation, &path, i);
    if (path.count < 2) return false;
    back.heading = sub(ground_of(back.points[path.count > 2 ? 2 : 1]), ground_of(back.points[0]));
    if (!clear_way(evacuation, &occupants, &back, &evacuation->free_points)) return false;
    hold_others(evacuation, &occupants, &back);
    hold_others(evacuation, &occupants, &evacuation->route);
    way_on_from(evacuation, &back, &on);
    if (place != retreats->former && !clear_way(evacuation, &occupants, &on, NULL)) return false;
    evacuation->occupants = occupants;
    uint32_t last = evacuation->free_points > 1 ? evacuation->free_points - 1 : 0;
    evacuation->retreat_target =
        last ? head_for(evacuation, evacuation->slot, &path, 0, last) : point_of(ground_of(back.points[0]));
    return true;
}

EvacuationResult nf_evacuation_plan(Evacuation *evacuation, Escort *escort) {
    Occupants occupants = evacuation->occupants;
    nf_roadmap_clear(&evacuation->roadmap, evacuation->step->meshes);
    if (clear_way(evacuation, &occupants, &evacuation->route, &evacuation->free_points)) {
        hold_others(evacuation, &occupants, &evacuation->route);
        evacuation->occupants = occupants;
        escort->retreats = false;
        return EVACUATION_AHEAD;
    }
    Retreats retreats;
    list_retreats(evacuation, escort, &retreats);
    bool is_there = is_near_place(evacuation->route.points[0], metres_of3(escort->retreat), evacuation->radius / 2);
    if (retreats.former != NO_NODE && !is_there && try_retreat(evacuation, &retreats, retreats.former))
        return EVACUATION_RETREAT;
    retreats.former = NO_NODE;
    for (uint32_t i = 0; i < retreats.count && evacuation->roadmap.work < evacuation->work_limit; i++) {
        if (!try_retreat(evacuation, &retreats, retreats.places[i])) continue;
        escort->retreats = true;
        escort->retreat = point3_of(node_position(&evacuation->roadmap.nodes[retreats.places[i]]));
        return EVACUATION_RETREAT;
    }
    return EVACUATION_FAILED;
}
