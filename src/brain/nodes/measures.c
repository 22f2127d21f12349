// Measures: the nodes that give a candidate a value. docs/tactics.md says what each gives. An infinite value says that
// there is none, and no candidate passes with it.
#include <string.h>

#include "brain/tactics/pick.h"
#include "nav/edit.h"
#include "nav/query/locate.h"
#include "sense/sight.h"

#define BODY_WORK 4          // the rays at one body take about as long as visiting this many polygons
#define EXPOSURE_SPACING 2.0 // metres between the points of a path that are tested, unless that would make too many
#define EXPOSURE_POINTS 24

static const Body *body_in(const Pick *pick, uint32_t slot) {
    return &pick->agent->context->entities->bodies.items[slot];
}

// The body of the agent in `slot`, or else one like the picking agent's, put somewhere.
static Body body_at(const Pick *pick, uint32_t slot, Vec3 position, bool crouches) {
    uint32_t model = slot == NONE ? pick->agent->slot : slot;
    Body body = *body_in(pick, model);
    body.pose.position = position;
    if (slot == NONE) body.stoop = 0;
    if (crouches) body.stoop = crouched_stoop(pick->agent->context->entities, model);
    return body;
}

// A watcher may stand up at any time, so its eyes are taken at its full height.
static Vec3 eyes_at(const Pick *pick, uint32_t slot, Vec3 position) {
    return raised_by(position, HEAD_HEIGHT * body_in(pick, slot == NONE ? pick->agent->slot : slot)->height);
}

static bool shows(const Pick *pick, RayKind kind, Vec3 eyes, Body body, double side) {
    *pick->agent->step->work += BODY_WORK;
    return body_shows(pick->agent->step->combat.obstructions, kind, eyes, &body, side);
}

// Cover stops shots at the whole width of a crouched body.
double nf_measure_cover(Pick *pick, const Measure *measure, const Candidate *candidate) {
    Vec3 eyes = eyes_at(pick, measure->subject, measure->places[0]);
    return !shows(pick, RAY_SHOT, eyes, body_at(pick, NONE, candidate->position, true), 1);
}

static double measure_visible(Pick *pick, const Measure *measure, const Candidate *candidate) {
    Body body = body_at(pick, candidate->agent, candidate->position, measure->numbers[1] != 0);
    return shows(pick, RAY_SIGHT, eyes_at(pick, measure->subject, measure->places[0]), body, SIDE_SHARE);
}

static double measure_hidden(Pick *pick, const Measure *measure, const Candidate *candidate) {
    return 1 - measure_visible(pick, measure, candidate);
}

static double measure_watchers(Pick *pick, const Measure *measure, const Candidate *candidate) {
    Body body = body_at(pick, candidate->agent, candidate->position, measure->numbers[1] != 0);
    uint32_t count = 0;
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) {
        const Contact *contact = &pick->agent->observer->contacts[i];
        uint32_t slot = known_enemy(pick->agent, contact, measure->numbers[0]);
        if (slot == NONE) continue;
        count += shows(pick, RAY_SIGHT, eyes_at(pick, slot, metres_of3(point3_at(contact->place))), body, SIDE_SHARE);
    }
    return count;
}

// Another agent is a candidate to shoot at, and anything else one to shoot from. Bodies in the way soon move on, so
// only the level and obstacles count.
static double measure_can_shoot(Pick *pick, const Measure *measure, const Candidate *candidate) {
    AgentContext *agent = pick->agent;
    bool is_victim = candidate->agent != NONE && candidate->agent != agent->slot;
    Vec3 place = candidate->position;
    if (!agent->weapon || (!is_victim && !nf_named_place(agent, PLACE_TARGET, &place))) return 0;
    Body shooter =
        body_at(pick, NONE, is_victim ? agent->body->pose.position : candidate->position, measure->numbers[0] != 0);
    Body victim = body_at(pick, is_victim ? candidate->agent : target_slot(agent), place, false);
    Vec3 muzzle = raised_by(shooter.pose.position, raised_muzzle_height(agent->weapon, &shooter));
    return is_in_range(agent->weapon, &shooter, &victim) && shows(pick, RAY_SHOT, muzzle, victim, SIDE_SHARE);
}

// Null if there is none. Measures that follow each other share one search.
static const PathQuery *way_to(Pick *pick, const Candidate *candidate, double max_cost) {
    AgentContext *agent = pick->agent;
    if (pick->way_to == candidate) return pick->way;
    NavLocation end = candidate->location;
    bool is_located = can_walk(agent) && (end.polygon != NONE || nf_locate(navmesh_of(agent), candidate->position,
                                                                           snap_reach(agent->body->radius), &end));
    pick->way_to = candidate;
    pick->way = is_located ? nf_find_way(agent, end, max_cost) : NULL;
    return pick->way;
}

// Cheap ground and teleporters can make a path cost less than the straight line. A pick's bounds rely on that line.
static double measure_path(Pick *pick, const Measure *measure, const Candidate *candidate) {
    if (candidate->agent == pick->agent->slot) return 0;
    if (candidate->away > measure->max) return HUGE_VAL;
    const PathQuery *way = way_to(pick, candidate, measure->max < MAX_NUMBER ? measure->max : HUGE_VAL);
    if (!way) return HUGE_VAL;
    double cost = 0;
    for (uint32_t i = 0; i < way->legs.count; i++) cost += way->legs.items[i].cost;
    return max_of(cost, candidate->away);
}

static double measure_exposure(Pick *pick, const Measure *measure, const Candidate *candidate) {
    if (candidate->agent == pick->agent->slot) return 0;
    const PathQuery *way = way_to(pick, candidate, HUGE_VAL);
    if (!way) return HUGE_VAL;
    const Mesh *mesh = navmesh_of(pick->agent);
    const NavLocations *path = &way->search.path;
    double whole = 0;
    for (uint32_t i = 1; i < path->count; i++)
        whole += distance3(position_of(mesh, path->items[i - 1]), position_of(mesh, path->items[i]));
    double spacing = max_of(EXPOSURE_SPACING, whole / EXPOSURE_POINTS);
    Vec3 eyes = eyes_at(pick, measure->subject, measure->places[0]);
    double exposed = 0;
    for (uint32_t i = 1; i < path->count; i++) {
        Vec3 from = position_of(mesh, path->items[i - 1]);
        Vec3 to = position_of(mesh, path->items[i]);
        uint32_t count = (uint32_t)(distance3(from, to) / spacing) + 1;
        for (uint32_t k = 0; k < count; k++) {
            Body body = body_at(pick, NONE, mix3(from, to, (k + 0.5) / count), measure->numbers[1] != 0);
            if (shows(pick, RAY_SIGHT, eyes, body, SIDE_SHARE)) exposed += distance3(from, to) / count;
        }
    }
    return exposed;
}

static double measure_value(Pick *pick, const Measure *measure, const Candidate *candidate) {
    (void)pick, (void)candidate;
    return measure->numbers[0];
}

static double measure_distance(Pick *pick, const Measure *measure, const Candidate *candidate) {
    (void)pick;
    return distance3(candidate->position, measure->places[0]);
}

static double measure_height(Pick *pick, const Measure *measure, const Candidate *candidate) {
    (void)pick;
    return candidate->position.y - measure->places[0].y;
}

// Without a `from`, the angle starts where the subject faces, or else at the picking agent.
static double measure_flank(Pick *pick, const Measure *measure, const Candidate *candidate) {
    Vec2 centre = ground_of(measure->places[0]);
    bool has_from = is_given(measure->node, 1);
    Vec2 front = sub(ground_of(has_from ? measure->places[1] : pick->agent->body->pose.position), centre);
    if (!has_from && measure->subject != NONE) front = body_in(pick, measure->subject)->pose.facing;
    Vec2 way = sub(ground_of(candidate->position), centre);
    return fabs(nf_angle((Vec2){dot(front, way), cross(front, way)})) * (180 / PI);
}

static double measure_terrain(Pick *pick, const Measure *measure, const Candidate *candidate) {
    const AgentContext *agent = pick->agent;
    NavLocation location = candidate->agent == agent->slot ? agent->walker->location : candidate->location;
    if (!can_walk(agent)) return 0;
    const Mesh *mesh = navmesh_of(agent);
    if (location.polygon == NONE && !nf_locate(mesh, candidate->position, snap_reach(mesh->radius), &location))
        return 0;
    uint32_t terrain = mesh->polygons.items[location.polygon].terrain;
    const char *name = nf_symbol_text(agent->context->symbols, agent->step->dynamic->terrains[terrain]);
    return strcmp(terrain ? name : GROUND_NAME, name_given(agent, measure->node, 0)) == 0;
}

static double measure_unclaimed(Pick *pick, const Measure *measure, const Candidate *candidate) {
    return nf_room_of(pick, candidate) >= min_of(measure->numbers[0], MAX_ROOM);
}

static double measure_vacant(Pick *pick, const Measure *measure, const Candidate *candidate) {
    SpotScan scan = {.tag = name_given(pick->agent, measure->node, 0), .centre = candidate->position};
    pick->reach = measure->numbers[1];
    return nf_next_vacant_spot(pick, &scan) != NULL;
}

static double measure_health(Pick *pick, const Measure *measure, const Candidate *candidate) {
    (void)measure;
    const Entities *entities = pick->agent->context->entities;
    uint32_t slot = candidate->agent == NONE ? pick->agent->slot : candidate->agent;
    return entities->lives.items[slot].health / presence_of(entities, slot)->full_health;
}

static double measure_weapon_range(Pick *pick, const Measure *measure, const Candidate *candidate) {
    (void)measure, (void)candidate;
    return pick->agent->weapon ? pick->agent->weapon->range : 0;
}

static double measure_reload(Pick *pick, const Measure *measure, const Candidate *candidate) {
    (void)measure, (void)candidate;
    const Fighter *fighter = pick->agent->fighter;
    return fighter ? max_of(fighter->ready_at - pick->agent->context->now, 0) : 0;
}

static double measure_clock(Pick *pick, const Measure *measure, const Candidate *candidate) {
    (void)candidate;
    double now = pick->agent->context->now;
    double period = measure->numbers[0];
    return period > SOON ? now - period * floor(now / period) : now;
}

// It leaves the world's random stream as it is, so that asking why changes nothing.
static double measure_chance(Pick *pick, const Measure *measure, const Candidate *candidate) {
    const AgentContext *agent = pick->agent;
    uint64_t who = (uint64_t)agent->slot << 32 | agent->context->tick;
    uint64_t what = (uint64_t)(measure->node - agent->nodes) << 32 | (uint64_t)(candidate - pick->candidates);
    Random random = {scramble(scramble(agent->context->random->state + who) + what)};
    return random_share(&random);
}

static bool passes(AgentContext *agent, const Node *node) {
    double score = 0;
    return nf_measure_self(agent, node, &score);
}

// clang-format off
#define MEASURE(name, function, kind, ...) \
    {name, .test = passes, .measure = (function), .gives = (kind), .parameters = {__VA_ARGS__, \
     [AT_MIN] = {"min", TAKES_NUMBER, MAY_OMIT}, {"max", TAKES_NUMBER, MAY_OMIT}, {"weight", TAKES_NUMBER, MAY_OMIT}, \
     {"worst", TAKES_NUMBER, MAY_OMIT}, {"best", TAKES_NUMBER, MAY_OMIT}, {"curve", TAKES_CURVE, MAY_OMIT}}}
#define CROUCHED {"crouched", TAKES_FLAG, 0}

const NodeType nf_measure_nodes[] = {
    MEASURE("value", measure_value, GIVES_NUMBER, {"of", TAKES_NUMBER, REQUIRED}),
    MEASURE("distance", measure_distance, GIVES_NUMBER, {"to", TAKES_PLACE, PLACE_HERE}),
    MEASURE("height", measure_height, GIVES_NUMBER, {"above", TAKES_PLACE, PLACE_HERE}),
    MEASURE("flank", measure_flank, GIVES_NUMBER, {"of", TAKES_PLACE, PLACE_TARGET}, {"from", TAKES_PLACE, MAY_OMIT}),
    MEASURE("health", measure_health, GIVES_NUMBER, {0}),
    MEASURE("weapon_range", measure_weapon_range, GIVES_NUMBER, {0}),
    MEASURE("reload", measure_reload, GIVES_NUMBER, {0}),
    MEASURE("clock", measure_clock, GIVES_NUMBER, {"period", TAKES_AMOUNT, 0}),
    MEASURE("chance", measure_chance, GIVES_NUMBER, {0}),
    MEASURE("terrain", measure_terrain, GIVES_YES_OR_NO, {"name", TAKES_NAME, REQUIRED}),
    MEASURE("unclaimed", measure_unclaimed, GIVES_YES_OR_NO, {"within", TAKES_AMOUNT, 0}),
    MEASURE("vacant", measure_vacant, GIVES_YES_OR_NO, {"tag", TAKES_NAME, REQUIRED}, {"radius", TAKES_AMOUNT, USUAL_REACH}),
    MEASURE("visible", measure_visible, GIVES_YES_BY_RAYS, {"from", TAKES_PLACE, PLACE_TARGET}, CROUCHED),
    MEASURE("hidden", measure_hidden, GIVES_YES_BY_RAYS, {"from", TAKES_PLACE, PLACE_TARGET}, CROUCHED),
    MEASURE("can_shoot", measure_can_shoot, GIVES_YES_BY_RAYS, CROUCHED),
    MEASURE("watchers", measure_watchers, GIVES_COUNT_BY_RAYS, {"seconds", TAKES_AMOUNT, USUAL_RECALL}, CROUCHED),
    MEASURE("path", measure_path, GIVES_PATH_LENGTH, {0}),
    MEASURE("exposure", measure_exposure, GIVES_PART_OF_PATH, {"to", TAKES_PLACE, PLACE_TARGET}, CROUCHED),
    {0},
};
// clang-format on
