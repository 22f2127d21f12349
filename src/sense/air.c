// Three ways are tried, the cheapest first. Most noises come in a straight line. The shortest walk is exact in any maze
// of solid walls. Only where the ground ends in open air can a way be shorter than both, and a small graph of the
// corners and brinks that lie near the straight line then looks for it.
#include "sense/air.h"

#include "entity/silhouette.h"
#include "nav/query/locate.h"
#include "nav/query/walk.h"

#define EAR_REACH 3.0    // metres from the navmesh within which a noise or a listener counts as on it
#define USUAL_HEIGHT 1.6 // metres above its position at which a noise without a source is made
#define FLOOR_SLACK 0.3  // metres by which a floor may lie above a position on it
#define BRINK_INSET 0.05 // metres inside the end of the ground at which sound bends, so that it slips round no wall
#define BRINK_REACH 0.3  // metres beyond the end of the ground that must be clear for it to count as a brink
#define MAX_EDGES 12     // of the navmesh, that are tested for being brinks
#define MAX_CORNERS 10   // both are those that lengthen the way the least
#define MAX_BENDS (2 * MAX_EDGES + MAX_CORNERS)
#define RAY_WORK 1
#define WALK_WORK 2

// Where a way through the air may bend.
typedef struct {
    const HalfEdge *edge;
    Vec2 point;
    double detour; // the length of the way that bends only here, seen from above
} AirBend;

// The bends of one kind that lengthen the way the least, in order of detour.
typedef struct {
    AirBend items[MAX_EDGES];
    uint32_t count, max;
    double longest; // detour that can still get onto the list
} AirBends;

_Static_assert(MAX_CORNERS <= MAX_EDGES, "both lists have one type");

typedef struct {
    Sound *sound;
    const Mesh *mesh;
    Vec3 ears;
    double range;
} AirSearch;

static double clear_share(Sound *sound, Vec3 from, Vec3 to) {
    sound->work += RAY_WORK;
    return nf_cast_ray(sound->obstructions, RAY_SHOT, from, to).share;
}

static bool is_clear(Sound *sound, Vec3 from, Vec3 to) {
    return clear_share(sound, from, to) == 1;
}

// A noise under a low ceiling must not start above it.
Sound nf_sound_begin(const SenseStep *step, PathQuery *query, uint32_t mesh, Vec3 position, uint32_t source) {
    double height = source == NONE ? USUAL_HEIGHT : HEAD_HEIGHT * step->context->entities->bodies.items[source].height;
    Vec3 low = raised_by(position, min_of(FLOOR_SLACK, height));
    Vec3 high = raised_by(position, height);
    Obstructions obstructions = step->obstructions;
    obstructions.world = NULL; // sound gets round any vehicle
    double share = nf_cast_ray(obstructions, RAY_SHOT, low, high).share;
    return (Sound){
        step, obstructions, mesh, position, .origin = share == 1 ? high : mix3(low, high, share / 2), .query = query};
}

// Listeners come in the order of their places, so most can be reached straight from the walk to an earlier one.
static bool is_in_reach_of_outpost(Sound *sound, const Mesh *mesh, NavLocation to, double range) {
    for (const Outpost *outpost = sound->outposts; outpost < sound->outposts + sound->outpost_count; outpost++) {
        if (outpost->metres + to_metres(units_between(outpost->location.at, to.at)) > range) continue;
        NavLocation end = outpost->location;
        sound->work += WALK_WORK;
        if (nf_walk(mesh, &end, to.at) && is_on_storey(mesh, end, height_of(mesh, to))) return true;
    }
    return false;
}

static void note_outposts(Sound *sound, const NavLocations *path) {
    NavLocation bend = path->items[path->count - 2];
    NavLocation end = path->items[path->count - 1];
    double metres = to_metres(nf_path_length(path));
    sound->outposts[0] = (Outpost){bend, metres - to_metres(units_between(bend.at, end.at))};
    sound->outposts[1] = (Outpost){end, metres};
    sound->outpost_count = COUNT_OF(sound->outposts);
}

// The listener is found from its body, and never from its walker, whose place is on whichever variant of a navmesh
// serves its team.
static bool is_within_a_walk(Sound *sound, const Mesh *mesh, Vec3 feet, double range) {
    const SenseStep *step = sound->step;
    if (!sound->is_located) sound->is_on_mesh = nf_locate_ground(mesh, sound->feet, EAR_REACH, &sound->location);
    sound->is_located = true;
    NavLocation to;
    if (!sound->is_on_mesh || !nf_locate(mesh, feet, EAR_REACH, &to)) return false;
    if (island_of(mesh, sound->location) != island_of(mesh, to)) return false;
    if (is_in_reach_of_outpost(sound, mesh, to, range)) return true;
    QueryFilter filter = {
        mesh, sound->mesh, step->links, .dynamic = step->dynamic, .on_foot = true, .ignores_terrain = true};
    PathQuery *query = sound->query;
    nf_path_query_begin(query, &filter, sound->location, to);
    nf_path_query_give_up_at(query, range);
    nfk_status status = nf_path_query_run(query, &filter, UINT64_MAX);
    sound->work += query->work;
    sound->out_of_memory |= status == NFK_NO_MEMORY;
    if (status == NFK_OK) note_outposts(sound, &query->search.path);
    return status == NFK_OK;
}

static double detour_by(const AirSearch *search, Vec2 point) {
    return distance(ground_of(search->sound->origin), point) + distance(point, ground_of(search->ears));
}

// The bend's height is left for later, since most are displaced by better ones.
static void offer_bend(const AirSearch *search, AirBends *bends, const HalfEdge *edge, Vec2 point) {
    double detour = detour_by(search, point);
    if (detour >= bends->longest) return;
    uint32_t at = bends->count < bends->max ? bends->count++ : bends->max - 1;
    for (; at > 0 && detour < bends->items[at - 1].detour; at--) bends->items[at] = bends->items[at - 1];
    bends->items[at] = (AirBend){edge, point, detour};
    if (bends->count == bends->max) bends->longest = bends->items[bends->max - 1].detour;
}

// At the height of a head above the ground.
static Vec3 position_of_bend(const Mesh *mesh, const AirBend *bend) {
    double ground = height_of(mesh, (NavLocation){point_of(bend->point), bend->edge->polygon});
    return at_height(bend->point, ground + HEAD_HEIGHT * mesh->height);
}

typedef void OfferEdge(const AirSearch *search, AirBends *bends, const HalfEdge *edge);

static void offer_corner(const AirSearch *search, AirBends *bends, const HalfEdge *edge) {
    if (pivot_of(search->mesh, edge) != NONE) offer_bend(search, bends, edge, metres_of(edge->at));
}

// An edge offers its point that is nearest to the straight line. One of the short edges that round a corner offers its
// middle, since only from there does its normal lead to that corner.
static void offer_nearest_point(const AirSearch *search, AirBends *bends, const HalfEdge *edge) {
    Vec2 a = metres_of(edge->at);
    Vec2 b = metres_of(edge_end(search->mesh, edge));
    double share = 0.5;
    if (to_metres(edge->length) > search->mesh->radius) {
        Vec2 from = ground_of(search->sound->origin);
        Vec2 way = sub(ground_of(search->ears), from);
        double area = cross(way, sub(b, a));
        share = fabs(area) > 1e-9 ? clamp(cross(way, sub(from, a)) / area, 0, 1) : nearest_share(from, a, b);
    }
    offer_bend(search, bends, edge, mix(a, b, share));
}

// The bends with at most this detour lie in an ellipse, whose foci are the noise and the listener.
static Box box_of_bends(const AirSearch *search, double detour) {
    Vec2 middle = mix(ground_of(search->sound->origin), ground_of(search->ears), 0.5);
    Vec2 focus = sub(ground_of(search->ears), middle);
    double squared = detour * detour / 4;
    Vec2 half = {sqrt(max_of(squared - focus.z * focus.z, 0)), sqrt(max_of(squared - focus.x * focus.x, 0))};
    return (Box){point_of(sub(middle, half)), point_of(add(middle, half))};
}

// The ellipse shrinks as the list fills.
static inline void gather_bends(const AirSearch *search, AirBends *bends, uint32_t max, OfferEdge *offer) {
    const Mesh *mesh = search->mesh;
    bends->count = 0;
    bends->max = max;
    bends->longest = search->range;
    PolygonScan scan = nf_scan_polygons(mesh, box_of_bends(search, bends->longest));
    for (uint32_t polygon = nf_next_polygon(&scan); polygon != NONE; polygon = nf_next_polygon(&scan)) {
        double longest = bends->longest;
        search->sound->work++;
        for (const HalfEdge *edge = edges_of(mesh, polygon); edge < edges_end(mesh, polygon); edge++) {
            if (edge->twin == NONE) offer(search, bends, edge);
        }
        if (bends->longest < longest) scan.box = box_of_bends(search, bends->longest);
    }
}

// Lists the bends at edges beyond which there is air and not a wall. The navmesh ends a radius before the ground does.
// Over a lower storey, sound bends beyond the edge, at the height of a head on each, so that it gets under a deck.
static uint32_t list_brinks(const AirSearch *search, Vec3 *points) {
    double radius = search->mesh->radius;
    double head = HEAD_HEIGHT * search->mesh->height;
    uint32_t count = 0;
    AirBends edges;
    gather_bends(search, &edges, MAX_EDGES, offer_nearest_point);
    for (const AirBend *bend = edges.items; bend < edges.items + edges.count; bend++) {
        Vec3 point = position_of_bend(search->mesh, bend);
        Vec2 outwards =
            left_of(unit_or(metres_of(offset(edge_end(search->mesh, bend->edge), bend->edge->at)), (Vec2){1, 0}));
        Vec3 beyond = moved(point, scale(outwards, radius + BRINK_REACH));
        if (!is_clear(search->sound, point, beyond)) continue;
        double share = clear_share(search->sound, beyond, raised_by(beyond, -search->range));
        if (share < 1 && share * search->range > 2 * head) {
            points[count++] = beyond;
            points[count++] = raised_by(beyond, head - share * search->range);
        } else {
            points[count++] = moved(point, scale(outwards, max_of(radius - BRINK_INSET, 0)));
        }
    }
    return count;
}

// Dijkstra's search, which casts a ray only for a leg that would shorten a way and leave it within range.
static bool has_way_by(const AirSearch *search, Vec3 *points, uint32_t count) {
    double lengths[MAX_BENDS];
    for (uint32_t i = 0; i < count; i++) lengths[i] = HUGE_VAL;
    Vec3 here = search->sound->origin;
    for (double so_far = 0; count > 0;) {
        uint32_t next = 0;
        for (uint32_t i = 0; i < count; i++) {
            double length = so_far + distance3(here, points[i]);
            bool helps = length < lengths[i] && length + distance3(points[i], search->ears) <= search->range;
            if (helps && is_clear(search->sound, here, points[i])) lengths[i] = length;
            if (lengths[i] < lengths[next]) next = i;
        }
        if (lengths[next] == HUGE_VAL) return false;
        here = points[next];
        so_far = lengths[next];
        if (is_clear(search->sound, here, search->ears)) return true;
        points[next] = points[--count];
        lengths[next] = lengths[count];
    }
    return false;
}

static bool has_way_over_a_brink(Sound *sound, const Mesh *mesh, Vec3 ears, double range) {
    AirSearch search = {sound, mesh, ears, range};
    Vec3 points[MAX_BENDS];
    uint32_t count = list_brinks(&search, points);
    if (count == 0) return false;
    AirBends corners;
    gather_bends(&search, &corners, MAX_CORNERS, offer_corner);
    for (uint32_t i = 0; i < corners.count; i++) points[count++] = position_of_bend(mesh, &corners.items[i]);
    return has_way_by(&search, points, count);
}

// A listener that crouches hears as if it stood, since sound comes down behind a low wall.
bool nf_sound_reaches(Sound *sound, const Body *listener, double range) {
    Vec3 feet = listener->pose.position;
    Vec3 ears = raised_by(feet, HEAD_HEIGHT * listener->height);
    if (distance3(sound->feet, feet) >= range) return false;
    if (is_clear(sound, sound->origin, ears)) return true;
    if (sound->mesh == NONE) return false;
    const Mesh *mesh = &sound->step->meshes->items[sound->mesh];
    return is_within_a_walk(sound, mesh, feet, range) || has_way_over_a_brink(sound, mesh, ears, range);
}
