// Sources: the nodes that offer candidates to a pick. docs/tactics.md says what each offers.
#include <string.h>

#include "brain/tactics/pick.h"
#include "brain/tactics/squads.h"
#include "nav/query/locate.h"

#define MAX_RADIUS 200.0   // metres, of the ground that a source looks at
#define GROUND_REACH 0.5   // metres by which a point of a ring or a grid may move to be on the navmesh
#define COVER_SPACING 1.25 // metres, at most, between candidates along a wall
#define COVER_INSET 0.05   // metres between a candidate and the edge of the navmesh
#define COS_SHIELDING 0.25 // a wall can be cover if the threat lies within 75 degrees of straight behind it
#define USUAL_COUNT 32     // of spots or allies that are offered
#define ALLY_REACH 30      // metres within which the place `ally` is looked for

static void offer_ground(Pick *pick, Vec3 point, Vec3 centre) {
    const Mesh *mesh = navmesh_of(pick->agent);
    NavLocation location;
    *pick->agent->step->work += 1;
    if (nf_locate_ground(mesh, point, GROUND_REACH, &location)) nf_offer(pick, candidate_at(mesh, location, centre));
}

static void offer_point(Pick *pick, const Node *node) {
    AgentContext *agent = pick->agent;
    Vec3 place;
    NavLocation location;
    if (!can_walk(agent) || !nf_place(agent, node, 0, &place)) return;
    nf_begin_offers(pick, 1, HUGE_VAL);
    if (nf_locate(navmesh_of(agent), place, snap_reach(agent->body->radius), &location))
        nf_offer(pick, candidate_at(navmesh_of(agent), location, place));
}

// The first point is on the agent's side of the ring.
static void offer_ring(Pick *pick, const Node *node) {
    AgentContext *agent = pick->agent;
    Vec3 centre;
    if (!can_walk(agent) || !nf_place(agent, node, 1, &centre)) return;
    nf_begin_offers(pick, nf_number(agent, node, 2), HUGE_VAL);
    uint32_t count = pick->limit - pick->first;
    Vec2 side = unit_or(sub(ground_of(agent->body->pose.position), ground_of(centre)), agent->body->pose.facing);
    Vec2 spoke = scale(side, min_of(nf_number(agent, node, 0), MAX_RADIUS));
    Vec2 turn = nf_direction(2 * PI / max_of(count, 1));
    for (uint32_t i = 0; i < count; i++, spoke = rotate(spoke, turn)) offer_ground(pick, moved(centre, spoke), centre);
}

// The spacing widens until the disc has no more points than the pick has room for.
static void offer_grid(Pick *pick, const Node *node) {
    AgentContext *agent = pick->agent;
    Vec3 centre;
    if (!can_walk(agent) || !nf_place(agent, node, 1, &centre)) return;
    nf_begin_offers(pick, NFK_MAX_CANDIDATES, HUGE_VAL);
    double radius = min_of(nf_number(agent, node, 0), MAX_RADIUS);
    double least_spacing = radius * sqrt(PI / max_of(pick->limit - pick->first, 1)) + SOON;
    double spacing = max_of(nf_number(agent, node, 2), least_spacing);
    int steps = (int)(radius / spacing);
    for (int row = -steps; row <= steps; row++) {
        for (int column = -steps; column <= steps; column++) {
            Vec2 way = {column * spacing, row * spacing};
            if (length(way) <= radius) offer_ground(pick, moved(centre, way), centre);
        }
    }
}

// A pillar that is hardly wider than a body gives cover only straight behind its middle. This takes a short edge to be
// a side of such a pillar, and gives that point as a share of the edge.
static double share_behind_pillar(Vec2 a, Vec2 b, Vec2 inwards, Vec2 threat, double body_radius) {
    double depth = 2 * body_radius; // of the pillar's middle behind the edge
    Vec2 way = sub(sub(mix(a, b, 0.5), scale(inwards, depth)), threat);
    Vec2 along = sub(b, a);
    return clamp(0.5 + depth * dot(way, along) / max_of(dot(way, inwards) * dot(along, along), SOON), 0, 1);
}

// Offers points along an edge of the navmesh, if the threat is behind it.
static void offer_wall(Pick *pick, const HalfEdge *edge, Vec3 centre, Vec2 threat) {
    const Mesh *mesh = navmesh_of(pick->agent);
    Vec2 a = metres_of(edge->at);
    Vec2 b = metres_of(edge_end(mesh, edge));
    if (cross(sub(b, a), sub(threat, a)) >= 0) return;
    Vec2 inwards = left_of(unit_or(sub(b, a), (Vec2){1, 0}));
    uint32_t count = (uint32_t)(distance(a, b) / COVER_SPACING) + 1;
    for (uint32_t i = 0; i < count; i++) {
        double share = count == 1 ? share_behind_pillar(a, b, inwards, threat, mesh->radius) : (i + 0.5) / count;
        Vec2 point = add(mix(a, b, share), scale(inwards, COVER_INSET));
        if (distance(point, ground_of(centre)) > pick->reach) continue;
        if (dot(inwards, sub(point, threat)) < COS_SHIELDING * distance(point, threat)) continue;
        NavLocation location = {nf_nearest_in_polygon(mesh, edge->polygon, point_of(point)), edge->polygon};
        nf_offer(pick, candidate_at(mesh, location, centre));
    }
}

// Whatever can give cover also ends the navmesh, so cover needs no baking, and follows every change to the level. Rays
// tell later which edges are walls, and which are pits or too low.
static void offer_cover(Pick *pick, const Node *node) {
    AgentContext *agent = pick->agent;
    Vec3 threat;
    Vec3 centre;
    if (!can_walk(agent) || !nf_place(agent, node, 0, &threat) || !nf_place(agent, node, 2, &centre)) return;
    const Mesh *mesh = navmesh_of(agent);
    nf_begin_offers(pick, nf_number(agent, node, 3), min_of(nf_number(agent, node, 1), MAX_RADIUS));
    PolygonScan scan = nf_scan_polygons(mesh, box_around(ground_of(centre), pick->reach));
    for (uint32_t polygon = nf_next_polygon(&scan); polygon != NONE; polygon = nf_next_polygon(&scan)) {
        *agent->step->work += 1;
        for (const HalfEdge *edge = edges_of(mesh, polygon); edge < edges_end(mesh, polygon); edge++) {
            if (edge->twin == NONE) offer_wall(pick, edge, centre, ground_of(threat));
        }
        scan.box = box_around(ground_of(centre), max_of(pick->reach, 0));
    }
}

static bool has_word(const char *words, const char *word) {
    size_t size = strlen(word);
    for (const char *at = strstr(words, word); at && *at; at = strstr(at + 1, word)) {
        if ((at == words || at[-1] == ' ') && (at[size] == ' ' || at[size] == '\0')) return true;
    }
    return false;
}

const Spot *nf_next_vacant_spot(const Pick *pick, SpotScan *scan) {
    const AgentContext *agent = pick->agent;
    const Spots *spots = &agent->step->brains->spots;
    Box box = box_around(ground_of(scan->centre), max_of(pick->reach, 0));
    for (const Spot *spot = nf_next_spot_in(spots, box, &scan->next); spot;
         spot = nf_next_spot_in(spots, box, &scan->next)) {
        *agent->step->work += ++scan->visited % ITEMS_A_WORK == 0;
        if ((spot->holder != NONE && spot->holder != agent->slot) || !spot->is_enabled) continue;
        if (!(spot->teams >> agent->body->team & 1) || distance3(metres_of3(spot->at), scan->centre) > pick->reach)
            continue;
        if (spot->tags != scan->last_tags)
            scan->last_matched = has_word(nf_symbol_text(agent->context->symbols, spot->tags), scan->tag);
        scan->last_tags = spot->tags;
        if (scan->last_matched) return spot;
    }
    return NULL;
}

void nf_offer_spots(Pick *pick, const Node *node) {
    AgentContext *agent = pick->agent;
    SpotScan scan = {.tag = name_given(agent, node, 0)};
    if (!can_walk(agent) || !nf_place(agent, node, 2, &scan.centre)) return;
    const Mesh *mesh = navmesh_of(agent);
    nf_begin_offers(pick, USUAL_COUNT, nf_number(agent, node, 1));
    for (const Spot *spot = nf_next_vacant_spot(pick, &scan); spot; spot = nf_next_vacant_spot(pick, &scan)) {
        NavLocation location;
        *agent->step->work += 1;
        if (!nf_locate(mesh, metres_of3(spot->at), snap_reach(mesh->radius), &location)) continue;
        Candidate candidate = candidate_at(mesh, location, scan.centre);
        candidate.spot.id = spot->id;
        nf_offer(pick, candidate);
    }
}

static void offer_agent(Pick *pick, uint32_t slot, Vec3 position) {
    nf_offer(
        pick,
        (Candidate){position, {.polygon = NONE}, slot, .away = distance3(position, pick->agent->body->pose.position)});
}

// An enemy is offered where the agent last sensed it.
static void offer_enemies(Pick *pick, const Node *node) {
    AgentContext *agent = pick->agent;
    double seconds = nf_number(agent, node, 0);
    nf_begin_offers(pick, NFK_MAX_CONTACTS, HUGE_VAL);
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) {
        const Contact *contact = &agent->observer->contacts[i];
        uint32_t slot = known_enemy(agent, contact, seconds);
        if (slot == NONE || (agent->weapon && !hurts_class(agent->weapon->hurts, agent->context->entities, slot)))
            continue;
        offer_agent(pick, slot, metres_of3(point3_at(contact->place)));
    }
}

static void offer_if_ally(Pick *pick, uint32_t slot) {
    const AgentContext *agent = pick->agent;
    const Body *body = &agent->context->entities->bodies.items[slot];
    if (slot != agent->slot && body->exists && !body->dead && body->team == agent->body->team)
        offer_agent(pick, slot, body->pose.position);
}

// An agent's allies are its squad if it has one, and otherwise its team. The spatial index is good only within a step.
static void offer_allies_within(Pick *pick, double count, double reach) {
    const AgentContext *agent = pick->agent;
    nf_begin_offers(pick, count, min_of(reach, NFK_MAX_SENSE_RANGE));
    if (agent->instance->squad) {
        Squad squad = nf_squad_named(agent->step->brains, agent->instance->squad);
        for (const SquadMember *mate = squad.begin; mate != squad.end; mate++) offer_if_ally(pick, mate->slot);
    } else if (agent->step->is_thinking) {
        const SpatialIndex *spatial = agent->context->spatial;
        SpatialScan scan = scan_box(spatial, box_around(ground_of(agent->body->pose.position), pick->reach));
        for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan))
            offer_if_ally(pick, spatial->slots.items[sorted]);
    } else {
        for (uint32_t slot = 0; slot < agent->context->entities->bodies.count; slot++) offer_if_ally(pick, slot);
    }
}

static void offer_allies(Pick *pick, const Node *node) {
    offer_allies_within(pick, USUAL_COUNT, nf_number(pick->agent, node, 0));
}

nfk_agent nf_nearest_ally(AgentContext *agent) {
    Candidate nearest;
    Pick pick = {.agent = agent, .candidates = &nearest};
    offer_allies_within(&pick, 1, ALLY_REACH);
    return pick.count ? handle_of(agent->context->entities, nearest.agent) : (nfk_agent){0};
}

// clang-format off
#define AROUND {"around", TAKES_PLACE, PLACE_HERE}
// clang-format on

const NodeType nf_source_nodes[] = {
    {"point", .source = offer_point, .parameters = {{"place", TAKES_PLACE, PLACE_HERE}}},
    {"ring", .source = offer_ring, .parameters = {{"radius", TAKES_AMOUNT, 5}, AROUND, {"count", TAKES_AMOUNT, 16}}},
    {"grid", .source = offer_grid, .parameters = {{"radius", TAKES_AMOUNT, 10}, AROUND, {"spacing", TAKES_AMOUNT, 2}}},
    {"cover", .source = offer_cover, .measure = nf_measure_cover, .gives = GIVES_YES_BY_RAYS,
     .parameters =
         {{"from", TAKES_PLACE, PLACE_TARGET}, {"radius", TAKES_AMOUNT, 15}, AROUND, {"count", TAKES_AMOUNT, 50}}},
    {"spots", .source = nf_offer_spots, .parameters = {SPOT_PARAMETERS}},
    {"enemies", .source = offer_enemies, .offers_agents = true,
     .parameters = {{"seconds", TAKES_AMOUNT, USUAL_RECALL}}},
    {"allies", .source = offer_allies, .offers_agents = true, .parameters = {{"radius", TAKES_AMOUNT, ALLY_REACH}}},
    {0},
};
