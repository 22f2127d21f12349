// Scouting: looking along an agent's route for the next passage in which agents cannot pass each other, and measuring
// it.
#include "crowd/passage/passage.h"
#include "nav/query/walls.h"

#define RANGE_SECONDS 1.2        // an agent scouts as far as it walks in this time, plus
#define RANGE_RADII 8            // this many radii,
#define QUEUE_RADII 40           // or this many where there may be a long queue
#define LAY_BY_RADII 6           // two passages with less wide ground between them count as one
#define LONGEST_RADII 160        // of passage in one claim; the rest is claimed on getting there
#define CLEAR_RADII 4            // past the exit, at which a claim is given up
#define MIN_SCOUTING_RADIUS 0.02 // metres; a smaller agent is as good as a point, and needs no turns
#define ALERT_CHECKS 12          // checks of the way for which an alert lasts
#define ALONG_CHORD 0.85         // the cosine above which a route runs past an opening, not through it

typedef struct {
    const Mesh *mesh;
    const Routes *routes;
    NavLocation location;
    const RoutePoint *ahead;
    Vec2 heading;
    double left;
    double radius;
    double stride; // metres between measurements, where walls are near
    double widest; // the widest narrow gap on the mesh, which is a diameter narrower than the level
} Scout;

// Returns false at the end of the route or a link, or at a wall that the walker has been jostled behind.
static bool advance(Scout *scout, double metres) {
    NF_ASSERT(metres >= 0);
    for (;;) {
        Vec2 here = metres_of(scout->location.at);
        Vec2 way = sub(metres_of(scout->ahead->place.at), here);
        double leg = length(way);
        if (leg > 1e-4) scout->heading = scale(way, 1 / leg);
        if (metres < leg) {
            scout->left = scout->ahead->left + leg - metres;
            return nf_walk(scout->mesh, &scout->location, point_of(add(here, scale(scout->heading, metres))));
        }
        scout->left = scout->ahead->left;
        if (!nf_walk(scout->mesh, &scout->location, scout->ahead->place.at) || ends_walk(scout->ahead)) return false;
        scout->ahead = &scout->routes->points.items[scout->ahead->next];
        metres -= leg;
    }
}

// `stride` gets how far the scout may go before it measures again.
static bool is_narrow(const Scout *scout, Chord *chord, double *stride) {
    double clearance;
    bool found = nf_find_chord(scout->mesh, scout->location, scout->widest, chord, &clearance);
    *stride = scout->stride + max_of(clearance - scout->widest / 2, 0);
    return found &&
           fabs(dot(sub(chord->b, chord->a), scout->heading)) <= ALONG_CHORD * distance(chord->a, chord->b) + 1e-3;
}

static void put_mouth(const Scout *scout, Chord chord, PassageClaim *claim) {
    Vec2 across = sub(chord.b, chord.a);
    Vec2 inward = length(across) > 1e-2 ? left_of(unit_or(across, scout->heading)) : scout->heading;
    if (dot(inward, scout->heading) < 0) inward = scale(inward, -1);
    claim->mouth = point3_of(at_height(mix(chord.a, chord.b, 0.5), height_of(scout->mesh, scout->location)));
    claim->inward = heading_of(inward);
    claim->entry = (float)scout->left;
}

// The mouth is the narrowest place near the start, since walls that funnel are found some way before it.
static void measure_stretch(Scout *scout, Chord chord, PassageClaim *claim) {
    double start = scout->left;
    double gap = distance(chord.a, chord.b) + 2 * scout->radius;
    double funnel = gap;
    double stride;
    put_mouth(scout, chord, claim);
    claim->exit = (float)start;
    while (claim->exit - scout->left < LAY_BY_RADII * scout->radius &&
           start - scout->left < LONGEST_RADII * scout->radius && advance(scout, scout->stride)) {
        if (!is_narrow(scout, &chord, &stride)) continue;
        double here = distance(chord.a, chord.b) + 2 * scout->radius;
        if (here < 0.97 * gap && start - scout->left < funnel) put_mouth(scout, chord, claim);
        gap = min_of(gap, here);
        claim->exit = (float)scout->left;
    }
    claim->gap = (float)gap;
    claim->is_door = claim->entry - claim->exit <= gap;
}

static bool find_stretch(Scout *scout, double until, PassageClaim *claim) {
    Chord chord;
    double stride;
    while (!is_narrow(scout, &chord, &stride)) {
        if (scout->left <= until || !advance(scout, stride)) return false;
    }
    measure_stretch(scout, chord, claim);
    return true;
}

// After a new route, a claim keeps its status only if the route leads through the same passage.
static void scout_route(const CrowdStep *step, Walker *walker, const Body *body, double left, double range) {
    PassageClaim *claim = &walker->claim;
    PassageClaim before = *claim;
    Box near = box_around(metres_of(walker->location.at), 2 * range);
    double largest = min_of(largest_radius_in(step->context.spatial, near), 3 * body->radius);
    double widest = 2 * PASSING_ROOM * (body->radius + largest);
    Scout scout = {
        .mesh = &step->meshes->items[walker->mesh],
        .routes = &step->crowd->routes,
        .location = walker->location,
        .ahead = &walker->route.point,
        .heading = body->pose.facing,
        .radius = body->radius,
        .stride = body->radius,
        .widest = widest - 2 * body->radius,
    };
    bool found = advance(&scout, max_of(left - claim->scouted, 0)) && find_stretch(&scout, left - 2 * range, claim);
    claim->scouted = (float)max_of(scout.left, 0);
    bool is_same = left - claim->entry < 2 * claim->gap ||
                   distance3(metres_of3(before.mouth), metres_of3(claim->mouth)) < 2 * claim->gap;
    if (!found) {
        claim->status = CLAIM_NONE;
    } else if (before.status == CLAIM_NONE || !is_same) {
        claim->status = CLAIM_NEW;
    }
}

void nf_crowd_alert(PassageClaim *claim) {
    claim->alert_checks = ALERT_CHECKS;
}

double nf_crowd_scout_range(const Walker *walker, double radius) {
    return (knows_queue(&walker->claim) ? QUEUE_RADII : RANGE_RADII) * radius + RANGE_SECONDS * walker->speed;
}

void nf_crowd_scout(const CrowdStep *step, Walker *walker, const Body *body) {
    NF_ASSERT(is_under_way(walker));
    PassageClaim *claim = &walker->claim;
    const MoveSettings *settings = move_settings_of(step->crowd, walker);
    if (body->radius < MIN_SCOUTING_RADIUS || !settings->takes_turns || !settings->avoids) {
        *claim = (PassageClaim){.scouted = UNSCOUTED};
        return;
    }
    double left = distance_left(walker);
    if (claim->alert_checks > 0) claim->alert_checks--;
    bool is_backing_out = is_off_route(walker) || (is_waiting(claim) && left < claim->entry + 2 * claim->gap &&
                                                   !is_zero(walker->avoidance.shove));
    if (is_backing_out) claim->scouted = UNSCOUTED;
    if (claim->scouted != UNSCOUTED && left < claim->exit - CLEAR_RADII * body->radius) claim->status = CLAIM_NONE;
    double range = nf_crowd_scout_range(walker, body->radius);
    bool needs_more = claim->status == CLAIM_NONE && claim->scouted > 0 && left - claim->scouted < range;
    if (needs_more || claim->scouted == UNSCOUTED) scout_route(step, walker, body, left, range);
}

void nf_passage_claim_serialise(Archive *archive, PassageClaim *claim) {
    nf_serialise_u8(archive, &claim->status, CLAIM_GRANTED);
    nf_serialise_bool(archive, &claim->is_door);
    nf_serialise_u8(archive, &claim->alert_checks, ALERT_CHECKS);
    nf_serialise_float(archive, &claim->scouted, 0, UNSCOUTED);
    nf_serialise_float(archive, &claim->entry, 0, UNSCOUTED);
    nf_serialise_float(archive, &claim->exit, 0, UNSCOUTED);
    nf_serialise_float(archive, &claim->gap, 0, 20 * NFK_MAX_RADIUS);
    nf_serialise_float(archive, &claim->hold_off, 0, UNSCOUTED);
    nf_serialise_point3(archive, &claim->mouth);
    serialise_heading(archive, &claim->inward);
    nf_serialise_u32(archive, &claim->since, NONE);
    nf_serialise_u32(archive, &claim->turn_start, NONE);
}
