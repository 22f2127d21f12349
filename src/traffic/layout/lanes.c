// The lanes and pavements of each section of street, cut back to leave room for its junctions.
#include <stdio.h>

#include "traffic/layout/layout.h"

// Metres.
#define KERB_RADIUS 3.0
#define SWITCH_LENGTH 15.0
#define MAX_TRIM 40.0
#define MIN_LANE 0.5
#define ROAD_ROUNDING 12.0 // to each side of a corner in a centre line
#define RAIL_ROUNDING 60.0

#define SHARPEST_MEETING 0.35 // the sine of the angle between two arms
#define MIN_CORNER 0.985      // the cosine of a bend that is rounded

// How far along an arm its edge is clear of another arm.
static double clear_of(const Arm *arm, const Arm *other) {
    double cosine = dot(arm->outward, other->outward),
           sine = max_of(fabs(cross(arm->outward, other->outward)), SHARPEST_MEETING);
    if (arm->street->rail && other->street->rail) return cosine < -MIN_CORNER ? 1 : SWITCH_LENGTH;
    if (cosine < -0.9) return 1 + 3 * fabs(half_width(arm->street) - half_width(other->street));
    double metres = (outer_width(other->street) + outer_width(arm->street) * cosine) / sine;
    return max_of(metres, 0) + (arm->street->rail || other->street->rail ? 1 : KERB_RADIUS);
}

static void trim_arms(Layout *layout, const RoadNode *node) {
    Arm arms[MAX_ARMS];
    uint32_t count = nf_layout_arms(layout, node, arms);
    for (uint32_t i = 0; i < count; i++) {
        double trim = 0;
        for (uint32_t j = 0; j < count; j++) trim = i == j ? trim : max_of(trim, clear_of(&arms[i], &arms[j]));
        bool has_people = count > 1 && arms[i].street->pavements && !arms[i].street->is_ring;
        arms[i].section->trim[arms[i].end] = min_of(trim, MAX_TRIM) + (has_people ? PEDESTRIAN_ROOM : 0);
    }
}

static bool push_corner(Layout *layout, Vec3 before, Vec3 corner, Vec3 after, double rounding) {
    const Memory *memory = layout->sketch.memory;
    Vec2 in = heading(before, corner), out = heading(corner, after);
    if (dot(in, out) > MIN_CORNER) return ARRAY_PUSH(memory, &layout->shifted, corner);
    double first = ground_distance(before, corner), second = ground_distance(corner, after);
    double cut = min_of(rounding, 0.49 * min_of(first, second));
    Vec3 curve[CURVE_POINTS];
    nf_curve(mix3(corner, before, cut / first), in, mix3(corner, after, cut / second), out, curve);
    return ARRAY_APPEND(memory, &layout->shifted, curve, CURVE_POINTS);
}

// Leaves the section's centre line in `points`, trimmed, and with its corners rounded.
static bool trace_section(Layout *layout, const RoadSection *section) {
    const Network *sketch = &layout->sketch.network;
    const Memory *memory = layout->sketch.memory;
    const Lane *line = centre_line(layout, section->street);
    const Street *street = &layout->streets.items[section->street];
    double begin = section->along[0] + section->trim[0], end = section->along[1] - section->trim[1];
    Vec3 before = nf_lane_point(sketch, line, begin), last = nf_lane_point(sketch, line, end);
    layout->shifted.count = layout->points.count = 0;
    if (!ARRAY_PUSH(memory, &layout->shifted, before)) return false;
    for (const Vertex *vertex = nf_lane_segment(sketch, line, begin + MIN_LANE) + 1; vertex->along < end - MIN_LANE;
         vertex++) {
        Vec3 after = vertex[1].along < end - MIN_LANE ? vertex[1].at : last;
        if (!push_corner(layout, before, vertex->at, after,
                         street->rail ? RAIL_ROUNDING : ROAD_ROUNDING + outer_width(street)))
            return false;
        before = vertex->at;
    }
    return ARRAY_PUSH(memory, &layout->shifted, last) &&
           ARRAY_APPEND(memory, &layout->points, layout->shifted.items, layout->shifted.count);
}

// Leaves in `shifted` the line that runs from one end of the section, some metres to the right of its centre line.
static void shift_line(Layout *layout, uint32_t end, double metres) {
    const Vec3 *points = layout->points.items;
    uint32_t last = layout->points.count - 1;
    for (uint32_t i = 0; i <= last; i++) {
        Vec2 in = i > 0 ? heading(points[i - 1], points[i]) : heading(points[0], points[1]);
        Vec2 middle = unit_or(add(in, i < last ? heading(points[i], points[i + 1]) : in), in);
        layout->shifted.items[end ? last - i : i] = moved(points[i], scale(right_of(middle), end ? -metres : metres));
    }
}

static bool lay_carriageway(Layout *layout, const RoadSection *section, uint32_t end) {
    const Street *street = &layout->streets.items[section->street];
    NetworkBuilder *result = &layout->result;
    if (section->lanes[end].count == 0) return true;
    if (!nf_builder_add_road(result, "")) return false;
    for (uint32_t i = 0; i < street->lanes; i++) {
        double kerbward = street->rail ? 0 : half_width(street) - (i + 0.5) * LANE_WIDTH;
        shift_line(layout, end, result->network.left_hand ? -kerbward : kerbward);
        Lane lane = plain_lane(LANE_ROAD, street->rail ? NFK_USER_TRAIN : NFK_USER_ROAD, LANE_WIDTH, street->speed);
        if (!nf_builder_add_lane(result, lane, layout->shifted.items, layout->shifted.count)) return false;
    }
    return true;
}

static bool lay_pavement(Layout *layout, const RoadSection *section, bool on_right) {
    const Street *street = &layout->streets.items[section->street];
    if (section->pavements[on_right] == NONE) return true;
    double metres = half_width(street) + PAVEMENT_WIDTH / 2;
    shift_line(layout, 0, on_right ? metres : -metres);
    Lane lane = plain_lane(LANE_PAVEMENT, NFK_USER_PEDESTRIAN, PAVEMENT_WIDTH, TOWN_SPEED);
    return nf_builder_add_footpath(&layout->result, lane, layout->shifted.items, layout->shifted.count, NULL);
}

// A section's lanes come in this order, whether they are laid or copied.
static void number_lanes(const Layout *layout, RoadSection *section) {
    const Street *street = &layout->streets.items[section->street];
    uint32_t next = layout->result.network.lanes.count;
    for (int end = 0; end < 2; end++) {
        section->lanes[end] = (Span){next, end && street->one_way ? 0 : street->lanes};
        next += section->lanes[end].count;
    }
    for (int on_right = 1; on_right >= 0; on_right--) {
        bool is_there = street->pavements && !(street->is_ring && on_right == layout->result.network.left_hand);
        section->pavements[on_right] = is_there ? next : NONE;
        next += is_there ? 2 : 0;
    }
}

// A name counts the stretches before it, so it may change while the lanes stay the same.
static bool name_carriageways(Layout *layout, const RoadSection *section) {
    Network *network = &layout->result.network;
    char name[NFK_MAX_NAME + 1];
    (void)snprintf(name, sizeof name, "-%.240s#%u", street_name(layout, section->street),
                   layout->streets.items[section->street].stretches++);
    uint32_t start;
    if (!nf_builder_add_text(&layout->result, name, &start)) return false;
    for (uint32_t end = 0; end < 2; end++) {
        if (section->lanes[end].count > 0)
            network->roads.items[lane_at(network, section->lanes[end].first)->road].name = start + !end;
    }
    return true;
}

static bool lay_lanes(Layout *layout, const RoadSection *section) {
    return trace_section(layout, section) && lay_carriageway(layout, section, 0) &&
           lay_carriageway(layout, section, 1) && lay_pavement(layout, section, true) &&
           lay_pavement(layout, section, false);
}

// Notes how much of each lane of the section that was just laid is to be drawn on its turns instead.
static bool note_trims(NetworkBuilder *result, const RoadSection *section) {
    if (!ARRAY_RESIZE(result->memory, &result->trims, result->network.lanes.count)) return false;
    uint32_t pavements = section->lanes[1].first + section->lanes[1].count;
    double whole = section->along[1] - section->along[0] - section->trim[0] - section->trim[1];
    for (uint32_t i = section->lanes[0].first; i < result->trims.count; i++) {
        bool is_back = i < pavements ? i >= section->lanes[1].first : (i - pavements) % 2;
        double stretch = lane_at(&result->network, i)->length / whole;
        result->trims.items[i] = (Trim){stretch * section->taken[is_back], stretch * section->taken[!is_back]};
    }
    return true;
}

// Junctions that are too close for their trims share the length between them. Cars then claim both in one chain.
static void fit_trims(RoadSection *section) {
    double room = max_of(section->along[1] - section->along[0] - MIN_LANE, 0),
           wanted = section->trim[0] + section->trim[1];
    for (int end = 0; end < 2 && wanted > room; end++) section->trim[end] *= room / wanted;
}

// Lanes that were cut for an overlap are never copied, since their turns are laid from the whole lanes.
static bool lay_section(Layout *layout, RoadSection *section) {
    bool is_cut = section->taken[0] + section->taken[1] > 0;
    const double extent[] = {section->along[0], section->along[1], section->trim[0], section->trim[1], is_cut};
    section->signature = signed_with(layout->streets.items[section->street].signature, extent, COUNT_OF(extent));
    number_lanes(layout, section);
    const LaneBlock *block = is_cut ? NULL : nf_builder_find_block(&layout->result, section->signature);
    section->is_copy = block != NULL;
    return (block ? nf_builder_copy_block(&layout->result, block, NONE) : lay_lanes(layout, section)) &&
           name_carriageways(layout, section) && (!is_cut || note_trims(&layout->result, section)) &&
           nf_builder_end_block(&layout->result, section->lanes[0].first, section->signature);
}

nfk_status nf_layout_lanes(Layout *layout) {
    bool has_room = true;
    for (uint32_t i = 0; i < layout->nodes.count; i++) trim_arms(layout, &layout->nodes.items[i]);
    for (uint32_t i = 0; i < layout->sections.count; i++) fit_trims(&layout->sections.items[i]);
    nf_layout_take_over(layout);
    for (uint32_t i = 0; i < layout->sections.count && has_room; i++)
        has_room = lay_section(layout, &layout->sections.items[i]);
    for (uint32_t i = 0; i < layout->nodes.count && has_room; i++) has_room = nf_layout_junction(layout, i);
    if (has_room && layout->result.trims.count > 0) has_room = nf_builder_cut_lanes(&layout->result);
    return has_room ? NFK_OK : FAIL_NO_MEMORY(layout->error);
}
