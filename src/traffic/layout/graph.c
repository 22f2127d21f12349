// The graph of streets: finding where centre lines meet, and replacing some of those junctions with roundabouts.
#include <stdio.h>

#include "traffic/layout/layout.h"

// Metres.
#define TOUCHING 1.5 // from a street's end to a street that it joins
#define SAME_NODE 3.0
#define SHORTEST_LOOP 12.0 // of a street from a node back to it; a shorter stretch is dropped
#define BEARING_REACH 5.0  // along an arm, at which its direction is taken

#define RING_SPEED 8.0 // metres a second
#define RING_POINTS 17

typedef struct {
    uint32_t street, node;
    double along;
} Cut;

typedef ARRAY(Cut) Cuts;

static uint64_t signature_of(const Layout *layout, uint32_t index) {
    const Street *street = &layout->streets.items[index];
    const double style[] = {street->lanes,     street->speed, street->priority, street->one_way,
                            street->pavements, street->rail,  street->is_ring};
    uint64_t signature = signed_with(0, style, COUNT_OF(style));
    Span shape = centre_line(layout, index)->shape;
    for (uint32_t i = 0; i < shape.count; i++) {
        Vec3 at = layout->sketch.network.vertices.items[shape.first + i].at;
        signature = signed_with(signature, (double[]){at.x, at.y, at.z}, 3);
    }
    return signature;
}

nfk_status nf_layout_street(Layout *layout, const char *name, Street street, const Vec3 *points, uint32_t count) {
    NetworkBuilder *sketch = &layout->sketch;
    if (count < 2) return FAIL(layout->error, NFK_INVALID, "road \"%s\" needs two points at least", name);
    if ((uint64_t)sketch->network.vertices.count + count > NFK_MAX_ROAD_POINTS) {
        return FAIL(layout->error, NFK_LIMIT, "the roads have more points than the limit of %d", NFK_MAX_ROAD_POINTS);
    }
    street.low = street.high = ground_of(points[0]);
    for (uint32_t i = 1; i < count; i++) {
        street.low = (Vec2){min_of(street.low.x, points[i].x), min_of(street.low.z, points[i].z)};
        street.high = (Vec2){max_of(street.high.x, points[i].x), max_of(street.high.z, points[i].z)};
    }
    Vec2 margin = {outer_width(&street), outer_width(&street)};
    street.low = sub(street.low, margin);
    street.high = add(street.high, margin);
    if (!nf_builder_add_road(sketch, name) ||
        !nf_builder_add_lane(sketch, plain_lane(LANE_ROAD, 0, 0, street.speed), points, count) ||
        !ARRAY_PUSH(sketch->memory, &layout->streets, street)) {
        return FAIL_NO_MEMORY(layout->error);
    }
    uint32_t index = layout->streets.count - 1;
    layout->streets.items[index].signature = signature_of(layout, index);
    if (centre_line(layout, index)->length > 2 * SAME_NODE) return NFK_OK;
    return FAIL(layout->error, NFK_INVALID, "road \"%s\" must be longer than %g m", name, 2 * SAME_NODE);
}

typedef struct {
    const Layout *layout;
    Vec3 point;
    uint32_t node;
    double distance;
} NodeSearch;

// Keeps the first node that is at the point.
static void try_same_node(void *argument, uint32_t node) {
    NodeSearch *search = argument;
    Vec3 at = search->layout->nodes.items[node].at;
    if (node < search->node && ground_distance(at, search->point) < SAME_NODE &&
        fabs(at.y - search->point.y) < SAME_LEVEL)
        search->node = node;
}

static nfk_status cut(Layout *layout, Cuts *cuts, uint32_t street, double along, Vec3 at) {
    NodeSearch search = {layout, at, .node = layout->nodes.count};
    nf_layout_visit_nodes(layout, at, try_same_node, &search);
    uint32_t node = search.node;
    if (node >= NFK_MAX_ROAD_POINTS || cuts->count >= 2 * MAX_ARMS * NFK_MAX_ROAD_POINTS) {
        return FAIL(layout->error, NFK_LIMIT, "the roads meet in more places than the limit of %d",
                    NFK_MAX_ROAD_POINTS);
    }
    const Memory *memory = layout->sketch.memory;
    bool has_node = node < layout->nodes.count || nf_layout_add_node(layout, (RoadNode){.at = at});
    return has_node && ARRAY_PUSH(memory, cuts, (Cut){street, node, along}) ? NFK_OK : FAIL_NO_MEMORY(layout->error);
}

static nfk_status cut_at_crossings(Layout *layout, Cuts *cuts, uint32_t one, uint32_t other) {
    const Vertex *vertices = layout->sketch.network.vertices.items;
    Span first = centre_line(layout, one)->shape, second = centre_line(layout, other)->shape;
    for (const Vertex *a = vertices + first.first; a + 1 < vertices + first.first + first.count; a++) {
        for (const Vertex *b = one == other ? a + 2 : vertices + second.first;
             b + 1 < vertices + second.first + second.count; b++) {
            Vec2 u = sub(ground_of(a[1].at), ground_of(a->at)), v = sub(ground_of(b[1].at), ground_of(b->at));
            Vec2 between = sub(ground_of(b->at), ground_of(a->at));
            if (fabs(cross(u, v)) < fabs(dot(u, v)) &&
                !(nf_layout_note_overlap(layout, one, a, other, b) && nf_layout_note_overlap(layout, other, b, one, a)))
                return FAIL_NO_MEMORY(layout->error);
            if (fabs(cross(u, v)) < 1e-9) continue;
            double s = cross(between, v) / cross(u, v), t = cross(between, u) / cross(u, v);
            if (!within(s, -1e-9, 1 + 1e-9) || !within(t, -1e-9, 1 + 1e-9)) continue;
            Vec3 at = mix3(a->at, a[1].at, s);
            if (fabs(at.y - mix3(b->at, b[1].at, t).y) >= SAME_LEVEL) continue;
            TRY(cut(layout, cuts, one, a->along + s * (a[1].along - a->along), at));
            TRY(cut(layout, cuts, other, b->along + t * (b[1].along - b->along), at));
        }
    }
    return NFK_OK;
}

// Where a line that is drawn on through `end` meets a centre line, or the nearest point of that if it is far off.
static Vec3 meeting_point(const Network *sketch, const Lane *line, Vec3 end, Vec2 way) {
    Projection foot = nf_lane_project(sketch, line, end);
    double sine = cross(nf_lane_direction(sketch, line, foot.along), way);
    if (foot.distance < SHORTEST_LOOP * fabs(sine))
        foot = nf_lane_project(sketch, line, moved(end, scale(way, -foot.aside / sine)));
    return nf_lane_point(sketch, line, foot.along);
}

// An end that is on another road's tarmac counts as being on its centre line. `pairs` are those of one street.
static Vec3 place_of_end(const Layout *layout, const Keyed *pairs, uint32_t count, double along) {
    const Network *sketch = &layout->sketch.network;
    const Street *streets = layout->streets.items;
    const Lane *own = centre_line(layout, (uint32_t)pairs->key), *nearest = NULL;
    Vec3 end = nf_lane_point(sketch, own, along);
    double least = INFINITY;
    for (uint32_t i = 0; i < count && !streets[pairs->key].rail; i++) {
        uint32_t other = pairs[i].index;
        if (other == pairs->key || streets[other].rail) continue;
        Projection foot = nf_lane_project(sketch, centre_line(layout, other), end);
        if (foot.distance > min_of(least, half_width(&streets[other])) || fabs(foot.rise) >= SAME_LEVEL) continue;
        least = foot.distance;
        nearest = centre_line(layout, other);
    }
    if (!nearest || least < TOUCHING) return end;
    return meeting_point(sketch, nearest, end, nf_lane_direction(sketch, own, along));
}

static nfk_status cut_at_end(Layout *layout, Cuts *cuts, const Keyed *pairs, uint32_t count, double along) {
    const Network *sketch = &layout->sketch.network;
    uint32_t street = (uint32_t)pairs->key;
    Vec3 end = place_of_end(layout, pairs, count, along);
    TRY(cut(layout, cuts, street, along, end));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = pairs[i].index;
        if (other == street) continue;
        Projection foot = nf_lane_project(sketch, centre_line(layout, other), end);
        if (foot.distance < TOUCHING && fabs(foot.rise) < SAME_LEVEL) TRY(cut(layout, cuts, other, foot.along, end));
    }
    return NFK_OK;
}

static int compare_cuts(const void *a, const void *b) {
    const Cut *first = a, *second = b;
    if (first->street != second->street) return COMPARE(first->street, second->street);
    return first->along != second->along ? COMPARE(first->along, second->along) : COMPARE(first->node, second->node);
}

static nfk_status add_section(Layout *layout, RoadSection section) {
    for (uint32_t end = 0; end < 2; end++) {
        RoadNode *node = &layout->nodes.items[section.nodes[end]];
        if (node->end_count == MAX_ARMS) {
            return FAIL(layout->error, NFK_LIMIT, "road \"%s\" makes a junction of more than %d arms",
                        street_name(layout, section.street), MAX_ARMS);
        }
        node->ends[node->end_count++] = 2 * layout->sections.count + end;
    }
    return ARRAY_PUSH(layout->sketch.memory, &layout->sections, section) ? NFK_OK : FAIL_NO_MEMORY(layout->error);
}

static nfk_status cut_streets(Layout *layout, Cuts *cuts, KeyedList *pairs) {
    if (!nf_layout_pair_streets(layout, pairs)) return FAIL_NO_MEMORY(layout->error);
    for (uint32_t i = 0; i < pairs->count; i++) {
        Keyed pair = pairs->items[i];
        if (pair.index >= pair.key) TRY(cut_at_crossings(layout, cuts, (uint32_t)pair.key, pair.index));
    }
    for (uint32_t street = 0, first = 0, end = 0; street < layout->streets.count; street++, first = end) {
        while (end < pairs->count && pairs->items[end].key == street) end++;
        TRY(cut_at_end(layout, cuts, &pairs->items[first], end - first, 0));
        TRY(cut_at_end(layout, cuts, &pairs->items[first], end - first, centre_line(layout, street)->length));
    }
    ARRAY_SORT(cuts, compare_cuts);
    for (uint32_t i = 1; i < cuts->count; i++) {
        Cut from = cuts->items[i - 1], to = cuts->items[i];
        if (from.street != to.street || (from.node == to.node && to.along - from.along < SHORTEST_LOOP)) continue;
        TRY(add_section(layout, (RoadSection){from.street, {from.node, to.node}, .along = {from.along, to.along}}));
    }
    return NFK_OK;
}

nfk_status nf_layout_meet(Layout *layout) {
    Cuts cuts = {0};
    KeyedList pairs = {0};
    nfk_status status = cut_streets(layout, &cuts, &pairs);
    ARRAY_FREE(layout->sketch.memory, &pairs);
    ARRAY_FREE(layout->sketch.memory, &cuts);
    return status;
}

uint32_t nf_layout_arms(const Layout *layout, const RoadNode *node, Arm arms[MAX_ARMS]) {
    uint32_t count = node->end_count;
    NF_ASSERT(count <= MAX_ARMS);
    for (uint32_t i = 0; i < count; i++) {
        RoadSection *section = &layout->sections.items[node->ends[i] / 2];
        Arm arm = {section, &layout->streets.items[section->street], .end = node->ends[i] % 2};
        const Lane *line = centre_line(layout, section->street);
        double start = section->along[arm.end],
               step = clamp(section->along[!arm.end] - start, -BEARING_REACH, BEARING_REACH);
        arm.outward = heading(nf_lane_point(&layout->sketch.network, line, start),
                              nf_lane_point(&layout->sketch.network, line, start + step));
        arm.angle = nf_angle(arm.outward);
        uint32_t at = i;
        for (; at > 0 && arms[at - 1].angle > arm.angle; at--) arms[at] = arms[at - 1];
        arms[at] = arm;
    }
    return count;
}

// Cuts an arm back to the roundabout's ring, and gives it a node of its own there.
static nfk_status move_to_ring(Layout *layout, const Arm *arm, double radius) {
    RoadSection *section = arm->section;
    if (arm->street->rail || section->along[1] - section->along[0] < radius + 4 * SAME_NODE) {
        return FAIL(layout->error, NFK_INVALID, "road \"%s\" %s", street_name(layout, section->street),
                    arm->street->rail ? "is a railway, and cannot join a roundabout"
                                      : "is too short for its roundabout");
    }
    section->along[arm->end] += arm->end ? -radius : radius;
    section->nodes[arm->end] = layout->nodes.count;
    RoadNode node = {
        .at = nf_lane_point(&layout->sketch.network, centre_line(layout, section->street), section->along[arm->end])};
    node.ends[node.end_count++] = 2 * (uint32_t)(section - layout->sections.items) + arm->end;
    return nf_layout_add_node(layout, node) ? NFK_OK : FAIL_NO_MEMORY(layout->error);
}

// Traffic that keeps right has the island on its left, so its angle about the centre falls.
static nfk_status add_arc(Layout *layout, Vec3 centre, uint32_t from, uint32_t to, bool pavements) {
    Vec3 start = layout->nodes.items[from].at, end = layout->nodes.items[to].at, points[RING_POINTS];
    double way = layout->result.network.left_hand ? 1 : -1;
    double sweep = way * turn_between(heading(centre, start), heading(centre, end));
    if (sweep <= 0) sweep += 2 * PI;
    for (int i = 0; i < RING_POINTS; i++) {
        double share = (double)i / (RING_POINTS - 1);
        double radius = ground_distance(centre, start) * (1 - share) + ground_distance(centre, end) * share;
        points[i] = moved(centre, scale(rotate(heading(centre, start), nf_direction(way * sweep * share)), radius));
        points[i].y = mix3(start, end, share).y;
    }
    char name[32];
    (void)snprintf(name, sizeof name, "ring%u", layout->streets.count + 1);
    Street ring = {1, RING_SPEED, INT32_MAX, .one_way = true, .pavements = pavements, .is_ring = true};
    TRY(nf_layout_street(layout, name, ring, points, RING_POINTS));
    uint32_t street = layout->streets.count - 1;
    return add_section(layout, (RoadSection){street, {from, to}, .along = {0, centre_line(layout, street)->length}});
}

static nfk_status make_roundabout(Layout *layout, uint32_t index) {
    Arm arms[MAX_ARMS];
    RoadNode node = layout->nodes.items[index];
    uint32_t count = nf_layout_arms(layout, &node, arms), first = layout->nodes.count;
    bool pavements = false;
    for (uint32_t i = 0; i < count; i++) {
        pavements = pavements || arms[i].street->pavements;
        TRY(move_to_ring(layout, &arms[i], node.rule.radius));
        layout->nodes.items[first + i].rule.no_crosswalks = node.rule.no_crosswalks;
    }
    layout->nodes.items[index].end_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = (i + (layout->result.network.left_hand ? 1 : count - 1)) % count;
        TRY(add_arc(layout, node.at, first + i, first + next, pavements));
    }
    return NFK_OK;
}

// Keeps the nearest node that has roads, and of two the later.
static void try_nearest_node(void *argument, uint32_t index) {
    NodeSearch *search = argument;
    const RoadNode *node = &search->layout->nodes.items[index];
    double away = ground_distance(node->at, search->point) + fabs(node->at.y - search->point.y) / 2;
    bool loses_tie = away == search->distance && search->node != NONE && index < search->node;
    if (away > search->distance || loses_tie || node->end_count == 0) return;
    search->distance = away;
    search->node = index;
}

nfk_status nf_layout_override(Layout *layout, const nfk_junction_def *rule) {
    NodeSearch search = {layout, rule->position, NONE, OVERRIDE_REACH};
    nf_layout_visit_nodes(layout, rule->position, try_nearest_node, &search);
    uint32_t nearest = search.node;
    if (nearest == NONE) {
        return FAIL(layout->error, NFK_NOT_FOUND, "no roads meet within %d m of (%g, %g) m", OVERRIDE_REACH,
                    rule->position.x, rule->position.z);
    }
    layout->nodes.items[nearest].rule = *rule;
    return rule->control == NFK_CONTROL_ROUNDABOUT ? make_roundabout(layout, nearest) : NFK_OK;
}

void nf_layout_free(Layout *layout) {
    const Memory *memory = layout->sketch.memory;
    nf_builder_free(&layout->sketch);
    nf_builder_free(&layout->result);
    ARRAY_FREE(memory, &layout->streets);
    ARRAY_FREE(memory, &layout->sections);
    ARRAY_FREE(memory, &layout->nodes);
    ARRAY_FREE(memory, &layout->overlaps);
    ARRAY_FREE(memory, &layout->buckets);
    ARRAY_FREE(memory, &layout->points);
    ARRAY_FREE(memory, &layout->shifted);
}
