// Lanes that are drawn over each other. Claims keep vehicles apart only on connectors and crosswalks, but other tools'
// networks often let a lane reach into a junction, or run a pavement across one.
//
// So a junction takes over the ends of roads that touch a pavement, or anything else of it or of its neighbours: the
// roads are cut back, and their turns are drawn on. A pavement becomes a crosswalk where turns cross it. Roads that
// cross far from any junction are taken for a bridge that was drawn flat, and are left alone.
#include "traffic/network/network.h"

// Metres.
#define SAMPLE 0.5
#define MAX_STRIDE 4.0      // between two samples, where nothing is near
#define JUNCTION_REACH 25.0 // from a lane's end, within which it counts as near a junction
#define CAR_CLEARANCE 2.2   // between centre lines
#define FOOT_CLEARANCE 1.6
#define HEADROOM 3.0
#define END_TO_END 0.1  // from a lane's end, within which a point counts as beyond it
#define IN_SEQUENCE 6.0 // between two lanes, within which cars on them queue
#define STUB 0.1        // of a lane, that is always left
#define KERB_MARGIN 1.0

#define STRAIGHT_ON 0.7 // the cosine between two lanes
#define HEAVY_USERS (NFK_USER_CAR | NFK_USER_BUS | NFK_USER_TRUCK | NFK_USER_TRAM | NFK_USER_TRAIN)
#define MAX_SEQUENCE 64 // lanes

// A point of a lane, while the lanes near it are tried.
typedef struct {
    const Network *network;
    const Lane *lane;
    Vec3 point;
    double clear; // metres along the lane in which no overlap can begin
    bool is_overlapped;
    Trim *trims; // that a pavement's probe raises
} Probe;

// Whether a car on `from` comes to `to` within a car's length or so.
static bool leads_straight_to(const Network *network, const Lane *from, const Lane *to) {
    struct {
        const Lane *lane;
        double gone;
    } open[MAX_SEQUENCE] = {{from, 0}};
    for (uint32_t taken = 0, count = 1; taken < count; taken++) {
        const Lane *lane = open[taken].lane;
        uint32_t ways = is_connector(lane) ? 1 : lane->exits.count;
        for (uint32_t i = 0; open[taken].gone < IN_SEQUENCE && i < ways && count < MAX_SEQUENCE; i++) {
            const Lane *next = lane_at(network, is_connector(lane) ? lane->to : connector_in(network, lane->exits, i));
            if (next == to) return true;
            open[count].lane = next;
            open[count++].gone = open[taken].gone + next->length;
        }
    }
    return false;
}

bool nf_lanes_are_in_sequence(const Network *network, const Lane *a, const Lane *b) {
    return leads_straight_to(network, a, b) || leads_straight_to(network, b, a);
}

// Whether the point is on the other lane: beside its middle, and not before its start or beyond its end.
static bool lies_on(Probe *probe, const Lane *other, double clearance) {
    Vec2 away = sub(ground_of(probe->point), ground_of(probe->network->vertices.items[other->shape.first].at));
    double reach = other->length + clearance + probe->clear;
    if (dot(away, away) > reach * reach) return false;
    Projection foot = nf_lane_project(probe->network, other, probe->point);
    double from_end = min_of(foot.along, other->length - foot.along);
    probe->clear = min_of(probe->clear, foot.distance - clearance);
    return foot.distance < clearance && fabs(foot.rise) < HEADROOM && from_end > END_TO_END &&
           (is_connector(other) || from_end < JUNCTION_REACH);
}

static void try_against_road(void *argument, uint32_t index) {
    Probe *probe = argument;
    const Network *network = probe->network;
    const Lane *lane = probe->lane, *other = lane_at(network, index);
    if (probe->is_overlapped || other->road == lane->road || is_footway(other)) return;
    uint32_t opposite = opposite_road(network, lane->road);
    const Lane *before = is_connector(other) ? lane_at(network, other->from) : other;
    const Lane *after = is_connector(other) ? lane_at(network, other->to) : other;
    if (before->road == lane->road || after->road == lane->road || before->road == opposite || after->road == opposite)
        return;
    probe->is_overlapped = lies_on(probe, other, min_of(CAR_CLEARANCE, (lane->width + other->width) / 2 - 0.6)) &&
                           !nf_lanes_are_in_sequence(network, lane, other);
}

static Probe probe_at(NetworkBuilder *builder, const Lane *lane, double along, LaneVisit *trial) {
    const Network *network = &builder->network;
    Probe probe = {network, lane, nf_lane_point(network, lane, along), MAX_STRIDE, .trims = builder->trims.items};
    nf_cells_visit(network, probe.point, CAR_CLEARANCE + MAX_STRIDE, trial, &probe);
    probe.clear = max_of(probe.clear, SAMPLE);
    return probe;
}

// Metres from one end of the lane to just past its farthest overlap on that side.
static double overlap_from(NetworkBuilder *builder, const Lane *lane, bool is_end) {
    for (double metres = min_of(JUNCTION_REACH, lane->length / 2);;) {
        Probe probe = probe_at(builder, lane, is_end ? lane->length - metres : metres, try_against_road);
        if (probe.is_overlapped) return metres + SAMPLE;
        if (metres == 0) return 0;
        metres = max_of(metres - probe.clear, 0);
    }
}

// Metres by which the lane before a straight turn runs past the start of the lane after it, or 0.
static double doubling_back(const Network *network, const Lane *turn) {
    const Lane *from = lane_at(network, turn->from), *to = lane_at(network, turn->to);
    Vec2 way = nf_lane_direction(network, from, from->length);
    Vec2 chord = sub(ground_of(nf_lane_point(network, to, 0)), ground_of(nf_lane_point(network, from, from->length)));
    bool is_straight =
        dot(way, nf_lane_direction(network, to, 0)) > STRAIGHT_ON && fabs(cross(way, chord)) < CAR_CLEARANCE;
    return is_straight && dot(way, chord) < -SAMPLE ? -dot(way, chord) : 0;
}

// A road's lanes are cut alike, so that they stay abreast. An end that no turn joins is not cut.
static Trim trim_of(NetworkBuilder *builder, Span lanes) {
    const Network *network = &builder->network;
    Trim trim = {0};
    for (uint32_t i = 0; i < lanes.count; i++) {
        const Lane *lane = lane_at(network, lanes.first + i);
        if (lane->entries.count) trim.start = max_of(trim.start, overlap_from(builder, lane, false));
        if (lane->exits.count) trim.end = max_of(trim.end, overlap_from(builder, lane, true));
        for (uint32_t j = 0; j < lane->exits.count; j++) {
            double back = doubling_back(network, lane_at(network, connector_in(network, lane->exits, j)));
            if (back > 0 && back < JUNCTION_REACH) trim.end = max_of(trim.end, back + KERB_MARGIN);
        }
    }
    return trim;
}

bool nf_builder_find_overlaps(NetworkBuilder *builder) {
    Network *network = &builder->network;
    if (!nf_network_connect(builder->memory, network, 0) || !nf_cells_build(builder->memory, network) ||
        !ARRAY_RESIZE(builder->memory, &builder->trims, network->lanes.count))
        return false;
    for (uint32_t i = 0; i < network->roads.count; i++)
        builder->trims.items[network->roads.items[i].lanes.first] = trim_of(builder, network->roads.items[i].lanes);
    return true;
}

static void trim_under_pavement(void *argument, uint32_t index) {
    Probe *probe = argument;
    const Lane *lane = lane_at(probe->network, index);
    if (lane->kind != LANE_ROAD || !(lane->users & HEAVY_USERS) ||
        !lies_on(probe, lane, min_of(FOOT_CLEARANCE, (probe->lane->width + lane->width) / 2 - 0.6)))
        return;
    Trim *trim = &probe->trims[probe->network->roads.items[lane->road].lanes.first];
    double along = nf_lane_project(probe->network, lane, probe->point).along;
    if (along < lane->length / 2 && lane->entries.count) trim->start = max_of(trim->start, along + KERB_MARGIN);
    if (along >= lane->length / 2 && lane->exits.count)
        trim->end = max_of(trim->end, lane->length - along + KERB_MARGIN);
}

// The pavement is measured as a lane that is never listed.
bool nf_builder_find_roads_under(NetworkBuilder *builder, Lane pavement, const Vec3 *points, uint32_t count) {
    if (!nf_builder_reshape(builder, &pavement, points, count)) return false;
    builder->pavement_length += pavement.length;
    for (double along = 0; along <= pavement.length && builder->pavement_length <= NFK_MAX_NETWORK_LENGTH;)
        along += probe_at(builder, &pavement, along, trim_under_pavement).clear;
    builder->network.vertices.count -= pavement.shape.count;
    return true;
}

// Gives a road's lanes the trim of its first. Some of each lane is left.
static void limit_trim(const Network *network, Span lanes, Trim *trim) {
    for (uint32_t i = 0; i < lanes.count; i++) {
        double half = max_of(lane_at(network, lanes.first + i)->length - STUB, 0) / 2;
        *trim = (Trim){min_of(trim->start, half), min_of(trim->end, half)};
    }
    for (uint32_t i = 1; i < lanes.count; i++) trim[i] = *trim;
}

static bool append_stretch(NetworkBuilder *builder, const Lane *lane, double begin, double end, Polyline *points) {
    const Network *network = &builder->network;
    if (!ARRAY_MAKE_ROOM(builder->memory, points, lane->shape.count + 2)) return false;
    points->items[points->count++] = nf_lane_point(network, lane, begin);
    for (uint32_t i = 0; i < lane->shape.count; i++) {
        const Vertex *vertex = &network->vertices.items[lane->shape.first + i];
        if (vertex->along > begin && vertex->along < end) points->items[points->count++] = vertex->at;
    }
    points->items[points->count++] = nf_lane_point(network, lane, end);
    return true;
}

static bool reshape(NetworkBuilder *builder, Lane *lane, const Trim *trims, Polyline *points) {
    const Network *network = &builder->network;
    points->count = 0;
    if (!is_connector(lane)) {
        Trim trim = trims[lane - network->lanes.items];
        return trim.start + trim.end == 0 ||
               (append_stretch(builder, lane, trim.start, lane->length - trim.end, points) &&
                nf_builder_reshape(builder, lane, points->items, points->count));
    }
    const Lane *from = lane_at(network, lane->from), *to = lane_at(network, lane->to);
    double before = trims[lane->from].end, after = trims[lane->to].start;
    if (before + after == 0) return true;
    double back = doubling_back(network, lane);
    Vec3 ends[CURVE_POINTS] = {nf_lane_point(network, from, from->length - before), nf_lane_point(network, to, after)};
    // Pedestrians do not walk down a shared stretch of road only to come back up it.
    bool is_detour = is_footway(lane) && 2 * ground_distance(ends[0], ends[1]) < before + lane->length + after;
    if (is_detour || (back > 0 && before + after > back)) return nf_builder_reshape(builder, lane, ends, 2);
    if (lane->is_hairpin) {
        nf_curve(ends[0], nf_lane_direction(network, from, from->length - before), ends[1],
                 nf_lane_direction(network, to, after), ends);
        return nf_builder_reshape(builder, lane, ends, CURVE_POINTS);
    }
    return append_stretch(builder, from, from->length - before, from->length, points) &&
           append_stretch(builder, lane, 0, lane->length, points) && append_stretch(builder, to, 0, after, points) &&
           nf_builder_reshape(builder, lane, points->items, points->count);
}

// Turns come after the lanes that they join, so going backwards they still find those lanes whole.
// Their lengths change, so they are surveyed anew.
bool nf_builder_cut_lanes(NetworkBuilder *builder) {
    Network *network = &builder->network;
    Polyline points = {0};
    bool has_room = ARRAY_RESIZE(builder->memory, &builder->trims, network->lanes.count);
    for (uint32_t i = network->lanes.count; has_room && i-- > 0;)
        has_room = reshape(builder, &network->lanes.items[i], builder->trims.items, &points);
    ARRAY_FREE(builder->memory, &points);
    nf_lane_survey_free(builder->memory, &builder->survey);
    builder->survey = (LaneSurvey){0};
    network->point_count = network->roaming_lanes.count = network->roaming_pavements.count = 0;
    return has_room;
}

bool nf_builder_widen_junctions(NetworkBuilder *builder) {
    Network *network = &builder->network;
    for (uint32_t i = 0; i < network->roads.count; i++) {
        Span lanes = network->roads.items[i].lanes;
        limit_trim(network, lanes, &builder->trims.items[lanes.first]);
    }
    return nf_builder_cut_lanes(builder) && nf_cells_build(builder->memory, network);
}

static void try_against_pavement(void *argument, uint32_t index) {
    Probe *probe = argument;
    const Lane *other = lane_at(probe->network, index);
    if (probe->is_overlapped || other->kind != CONNECTOR_TURN || !(other->users & HEAVY_USERS)) return;
    probe->is_overlapped = lies_on(probe, other, FOOT_CLEARANCE);
}

// Where the piece ends that starts here, and is all clear of turns or all near them.
static double end_of_piece(NetworkBuilder *builder, const Lane *path, double begin, bool is_crossed) {
    double last_overlap = begin;
    for (double along = begin; along <= path->length && (!is_crossed || along < last_overlap + 4 * KERB_MARGIN);) {
        Probe probe = probe_at(builder, path, along, try_against_pavement);
        if (probe.is_overlapped && !is_crossed) return max_of(along - KERB_MARGIN, begin);
        if (probe.is_overlapped) last_overlap = along;
        along += probe.clear;
    }
    return is_crossed ? min_of(last_overlap + KERB_MARGIN, path->length) : path->length;
}

// The whole path is measured as a lane that is never listed. Its pieces are joined by corners that no game can name.
bool nf_builder_add_pavement(NetworkBuilder *builder, Lane lane, const Vec3 *points, uint32_t count,
                             const uint32_t corners[2]) {
    Lane path = lane;
    if (!nf_builder_reshape(builder, &path, points, count)) return false;
    if (builder->pavement_length > NFK_MAX_NETWORK_LENGTH || end_of_piece(builder, &path, 0, false) == path.length) {
        builder->network.vertices.count -= path.shape.count;
        return nf_builder_add_footpath(builder, lane, points, count, corners);
    }
    Polyline piece = {0};
    uint32_t first_end = builder->ends.count;
    bool has_room = true;
    double begin = 0;
    for (bool is_crossed = false; has_room && begin < path.length; is_crossed = !is_crossed) {
        double end = end_of_piece(builder, &path, begin, is_crossed);
        if (end == begin) continue;
        piece.count = 0;
        lane.kind = is_crossed ? LANE_CROSSWALK : LANE_PAVEMENT;
        has_room = append_stretch(builder, &path, begin, end, &piece) &&
                   nf_builder_add_footpath(builder, lane, piece.items, piece.count, corners);
        begin = end;
    }
    for (uint32_t i = first_end + 1; has_room && i + 1 < builder->ends.count; i += 2)
        builder->ends.items[i].corner = builder->ends.items[i + 1].corner = (uint64_t)UINT32_MAX + i;
    ARRAY_FREE(builder->memory, &piece);
    return has_room;
}
