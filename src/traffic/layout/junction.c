// One junction: who has priority, its signal plan, its turns and its crosswalks.
#include <stdio.h>
#include <string.h>

#include "traffic/layout/layout.h"

// Seconds.
#define DEFAULT_GREEN 20.0
#define AMBER 3.0
#define ALL_RED 2.0
#define WALKING_SHARE 0.6 // the share of a green in which pedestrians may set out

// Metres.
#define CROSSWALK_INSET 2.2 // from the stop line to the crosswalk's middle
#define CROSSWALK_WIDTH 2.5
#define LOOP_RADIUS 4.5 // of the turning circle at a dead end

#define STRAIGHT_ON (-0.75) // the cosine between two arms
#define LOOP_POINTS 15

// Each arm has a light of each kind.
enum { LIGHT_AHEAD, LIGHT_ACROSS, LIGHT_WALK, LIGHTS_AN_ARM };

typedef struct {
    Layout *layout;
    const RoadNode *node;
    Arm arms[MAX_ARMS];
    uint32_t count;
    uint32_t majors[2]; // the arms of the priority road; NONE among equals
    uint32_t signal;
} Junction;

static uint32_t count_roads(const Arm *arms, uint32_t count) {
    uint32_t roads = 0;
    for (uint32_t i = 0; i < count; i++) roads += !arms[i].street->rail;
    return roads;
}

static bool has_crosswalk(const RoadNode *node, const Arm *arms, uint32_t count, uint32_t arm) {
    const Street *street = arms[arm].street;
    if (!street->pavements || street->is_ring || node->rule.no_crosswalks) return false;
    return count_roads(arms, count) > 2 || (count > 1 && node->rule.control == NFK_CONTROL_SIGNALS);
}

// The number of the corner on one side of an arm, looking away from the junction; 0 at a dead end. Rails make no
// corners, so a pavement goes straight over them.
static uint32_t corner_beside(const Junction *junction, uint32_t arm, bool on_right) {
    uint32_t roads = count_roads(junction->arms, junction->count), place = count_roads(junction->arms, arm);
    return roads < 2 ? 0 : 1 + (place + (on_right ? 0 : roads - 1)) % roads;
}

static bool goes_through(const Junction *junction, const Arm *arm) {
    for (const Arm *other = junction->arms; other < junction->arms + junction->count; other++) {
        if (other != arm && !other->street->rail && dot(other->outward, arm->outward) < STRAIGHT_ON) return true;
    }
    return false;
}

static int compare_strength(const Junction *junction, const Arm *a, const Arm *b) {
    if (a->street->priority != b->street->priority) return COMPARE(a->street->priority, b->street->priority);
    if (a->street->lanes != b->street->lanes) return COMPARE(a->street->lanes, b->street->lanes);
    if (a->street->speed != b->street->speed) return COMPARE(a->street->speed, b->street->speed);
    return COMPARE(goes_through(junction, a), goes_through(junction, b));
}

static uint32_t strongest(const Junction *junction, uint32_t but, uint32_t nor) {
    uint32_t best = NONE;
    for (uint32_t i = 0; i < junction->count; i++) {
        const Arm *arm = &junction->arms[i];
        if (i == but || i == nor || arm->street->rail) continue;
        int order = best == NONE ? 1 : compare_strength(junction, arm, &junction->arms[best]);
        if (order > 0 || (order == 0 && arm->section->street < junction->arms[best].section->street)) best = i;
    }
    return best;
}

static void find_majors(Junction *junction) {
    uint32_t first = strongest(junction, NONE, NONE), second = strongest(junction, first, NONE);
    uint32_t third = strongest(junction, first, second);
    bool are_equal = third != NONE && compare_strength(junction, &junction->arms[first], &junction->arms[third]) == 0;
    bool has_none = are_equal && junction->node->rule.control != NFK_CONTROL_GIVE_WAY;
    junction->majors[0] = has_none ? NONE : first;
    junction->majors[1] = has_none ? NONE : second;
}

static bool wants_signals(const Junction *junction) {
    uint32_t wide = 0;
    for (uint32_t i = 0; i < junction->count; i++) wide += junction->arms[i].street->lanes > 1;
    uint32_t control = junction->node->rule.control;
    return control == NFK_CONTROL_SIGNALS || (control == NFK_CONTROL_AUTO && wide > 2);
}

// Groups the arms, so that opposite arms share a green. Returns how many greens there are: at least two, so that
// pedestrians get one.
static uint32_t group_arms(const Junction *junction, uint32_t groups[MAX_ARMS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < junction->count; i++) groups[i] = NONE;
    for (uint32_t i = 0; i < junction->count; i++) {
        if (groups[i] != NONE || junction->arms[i].street->rail) continue;
        groups[i] = count++;
        for (uint32_t j = i + 1; j < junction->count; j++) {
            const Arm *other = &junction->arms[j];
            if (groups[j] != NONE || other->street->rail ||
                dot(junction->arms[i].outward, other->outward) >= STRAIGHT_ON)
                continue;
            groups[j] = groups[i];
            break;
        }
    }
    return count < 2 ? 2 : count;
}

static bool plan_signal(Junction *junction) {
    const nfk_junction_def *rule = &junction->node->rule;
    NetworkBuilder *result = &junction->layout->result;
    double green = rule->green > 0 ? rule->green : DEFAULT_GREEN;
    const struct {
        const char *own, *others;
        double seconds;
    } stages[] = {{"Ggr", "rrG", green * WALKING_SHARE},
                  {"Ggr", "rrr", green * (1 - WALKING_SHARE)},
                  {"yyr", "rrr", AMBER},
                  {"rrr", "rrr", ALL_RED}};
    char name[32], lights[MAX_ARMS * LIGHTS_AN_ARM + 1] = "";
    uint32_t groups[MAX_ARMS], count = group_arms(junction, groups);
    junction->signal = result->network.signals.count;
    (void)snprintf(name, sizeof name, "junction%u", junction->signal + 1);
    if (!nf_builder_add_signal(result, rule->name ? rule->name : name, rule->offset)) return false;
    for (uint32_t group = 0; group < count; group++) {
        for (size_t stage = 0; stage < COUNT_OF(stages); stage++) {
            for (uint32_t i = 0; i < junction->count; i++) {
                memcpy(&lights[i * LIGHTS_AN_ARM], groups[i] == group ? stages[stage].own : stages[stage].others,
                       LIGHTS_AN_ARM);
            }
            if (!nf_builder_add_phase(result, lights, stages[stage].seconds)) return false;
        }
    }
    return true;
}

static bool is_major(const Junction *junction, uint32_t arm) {
    return arm == junction->majors[0] || arm == junction->majors[1];
}

static uint8_t rule_of(const Junction *junction, uint32_t from, uint32_t to, bool is_across) {
    bool has_stop = junction->node->rule.control == NFK_CONTROL_STOP;
    if (junction->arms[from].street->rail) return NFK_RULE_PRIORITY;
    if (has_stop && (!is_major(junction, from) || count_roads(junction->arms, junction->count) < 3))
        return NFK_RULE_STOP;
    if (!is_major(junction, from)) return NFK_RULE_GIVE_WAY;
    return is_across && !is_major(junction, to) ? NFK_RULE_FILTER : NFK_RULE_PRIORITY;
}

// Going straight on, each lane keeps its place. A turn towards the kerb leaves from the kerb lane, and a turn across
// oncoming traffic leaves from the innermost lane.
static bool add_turns(Junction *junction, uint32_t from, uint32_t to) {
    const Arm *in = &junction->arms[from], *out = &junction->arms[to];
    NetworkBuilder *result = &junction->layout->result;
    Span arriving = in->section->lanes[!in->end], leaving = out->section->lanes[out->end];
    uint32_t roads = count_roads(junction->arms, junction->count);
    bool is_rail = in->street->rail, is_only_way = (is_rail ? junction->count - roads : roads) == 2;
    bool is_ahead = is_only_way || dot(in->outward, out->outward) < STRAIGHT_ON;
    if (is_rail != out->street->rail || arriving.count == 0 || leaving.count == 0 || (is_rail && !is_ahead))
        return true;
    bool is_across = !is_ahead && (cross(in->outward, out->outward) > 0) != result->network.left_hand;

    Lane turn = plain_lane(CONNECTOR_TURN, is_rail ? NFK_USER_TRAIN : NFK_USER_ROAD, LANE_WIDTH,
                           min_of(in->street->speed, out->street->speed));
    // Between arms that overlap, cars turn where the two have parted. If they never do, there is no room to turn.
    turn.is_hairpin = dot(in->outward, out->outward) > -STRAIGHT_ON;
    if (turn.is_hairpin && !is_only_way && in->section->is_all_taken && out->section->is_all_taken) return true;
    turn.rule = rule_of(junction, from, to, is_across);
    turn.signal = is_rail ? NONE : junction->signal;
    turn.light = from * LIGHTS_AN_ARM + (is_across ? LIGHT_ACROSS : LIGHT_AHEAD);
    uint32_t widest = arriving.count > leaving.count ? arriving.count : leaving.count;
    for (uint32_t i = is_across ? widest - 1 : 0; i < (is_ahead || is_across ? widest : 1); i++) {
        turn.from = arriving.first + (i < arriving.count ? i : arriving.count - 1);
        turn.to = leaving.first + (i < leaving.count ? i : leaving.count - 1);
        if (!nf_builder_add_lane(result, turn, NULL, 0)) return false;
    }
    return true;
}

// Cars turn round in a circle beyond the road's end.
static bool add_turning_circle(Junction *junction, const Arm *arm) {
    NetworkBuilder *result = &junction->layout->result;
    Span arriving = arm->section->lanes[!arm->end], leaving = arm->section->lanes[arm->end];
    if (arriving.count == 0 || leaving.count == 0) return true;
    Lane turn = plain_lane(CONNECTOR_TURN, NFK_USER_ROAD, LANE_WIDTH, arm->street->speed);
    turn.from = arriving.first + arriving.count - 1;
    turn.to = leaving.first + leaving.count - 1;
    const Lane *from = lane_at(&result->network, turn.from);
    Vec3 points[LOOP_POINTS];
    points[0] = nf_lane_point(&result->network, from, from->length);
    points[LOOP_POINTS - 1] = nf_lane_point(&result->network, lane_at(&result->network, turn.to), 0);
    Vec2 onward = nf_lane_direction(&result->network, from, from->length);
    Vec3 centre = moved(mix3(points[0], points[LOOP_POINTS - 1], 0.5), scale(onward, 2 * LOOP_RADIUS));
    for (int i = 1; i < LOOP_POINTS - 1; i++) {
        double angle = 2.3 * (1 - 2.0 * i / (LOOP_POINTS - 1)) * (result->network.left_hand ? -1 : 1);
        points[i] = moved(centre, scale(rotate(onward, nf_direction(angle)), LOOP_RADIUS));
    }
    return nf_builder_add_lane(result, turn, points, LOOP_POINTS);
}

static bool add_crosswalk(Junction *junction, uint32_t index) {
    const Arm *arm = &junction->arms[index];
    const RoadSection *section = arm->section;
    Layout *layout = junction->layout;
    const Lane *line = centre_line(layout, section->street);
    double way = arm->end ? -1 : 1,
           along = section->along[arm->end] +
                   way * max_of(section->trim[arm->end] + section->taken[arm->end] - CROSSWALK_INSET, 0);
    Vec3 middle = nf_lane_point(&layout->sketch.network, line, along);
    Vec2 half = scale(right_of(nf_lane_direction(&layout->sketch.network, line, along)),
                      way * (half_width(arm->street) + PAVEMENT_WIDTH / 2));
    Vec3 points[2] = {moved(middle, half), moved(middle, scale(half, -1))};
    uint32_t corners[2] = {corner_beside(junction, index, true), corner_beside(junction, index, false)};
    Lane lane = plain_lane(LANE_CROSSWALK, NFK_USER_PEDESTRIAN, CROSSWALK_WIDTH, TOWN_SPEED);
    lane.signal = junction->signal;
    lane.light = index * LIGHTS_AN_ARM + LIGHT_WALK;
    return nf_builder_add_footpath(&layout->result, lane, points, 2, corners);
}

static bool add_pavement_ends(Junction *junction, uint32_t index) {
    const Arm *arm = &junction->arms[index];
    NetworkBuilder *result = &junction->layout->result;
    for (uint32_t on_right = 0; on_right < 2; on_right++) {
        uint32_t there = arm->section->pavements[on_right ^ arm->end];
        if (there == NONE) continue;
        PathEnd end = {corner_beside(junction, index, on_right), there + !arm->end, there + arm->end};
        if (!ARRAY_PUSH(result->memory, &result->ends, end)) return false;
    }
    return true;
}

static bool lay_lanes(Junction *junction) {
    uint32_t first_lane = junction->layout->result.network.lanes.count;
    find_majors(junction);
    for (uint32_t from = 0; from < junction->count; from++) {
        for (uint32_t to = 0; to < junction->count; to++) {
            if (to != from && !add_turns(junction, from, to)) return false;
        }
        bool is_dead_end = !junction->arms[from].street->rail && count_roads(junction->arms, junction->count) == 1;
        if (is_dead_end && !add_turning_circle(junction, &junction->arms[from])) return false;
        if (has_crosswalk(junction->node, junction->arms, junction->count, from) && !add_crosswalk(junction, from))
            return false;
        if (!add_pavement_ends(junction, from)) return false;
    }
    return nf_builder_finish(&junction->layout->result, first_lane);
}

// A node's ends are in the order of their streets, which settles who goes first among equals.
static uint64_t signature_of(const Layout *layout, const RoadNode *node) {
    uint64_t signature = signed_with(0, (double[]){node->rule.control, node->rule.no_crosswalks != 0}, 2);
    for (uint32_t i = 0; i < node->end_count; i++)
        signature = scramble(signature + node->ends[i] % 2) ^ layout->sections.items[node->ends[i] / 2].signature;
    return signature;
}

static bool are_arms_copies(const Junction *junction) {
    for (uint32_t i = 0; i < junction->count; i++) {
        if (!junction->arms[i].section->is_copy) return false;
    }
    return true;
}

bool nf_layout_junction(Layout *layout, uint32_t node) {
    NetworkBuilder *result = &layout->result;
    Junction junction = {.layout = layout, .node = &layout->nodes.items[node], .signal = NONE};
    junction.count = nf_layout_arms(layout, junction.node, junction.arms);
    if (junction.count > 1 && wants_signals(&junction) && !plan_signal(&junction)) return false;
    uint64_t signature = signature_of(layout, junction.node);
    uint32_t first_lane = result->network.lanes.count;
    const LaneBlock *block = are_arms_copies(&junction) ? nf_builder_find_block(result, signature) : NULL;
    bool has_room = block ? nf_builder_copy_block(result, block, junction.signal) &&
                                nf_network_connect(result->memory, &result->network, first_lane)
                          : lay_lanes(&junction);
    return has_room && nf_builder_end_block(result, first_lane, signature);
}
