// The network: lanes, the turns that join them, where those conflict, and signal plans. It never changes once it
// has been indexed, so the world and its checkpoints share it.
#pragma once

#include "traffic/network/plan.h"

#define LANE_WIDTH 3.2 // metres
#define PAVEMENT_WIDTH 2.0
#define TOWN_SPEED (50 / 3.6) // metres a second
#define MAX_LANE_WIDTH 100
#define MAX_SECONDS 1e9
#define MIN_PHASE_SECONDS 1e-3
#define MIN_STREET 15.0 // metres: the shortest lane on which a roaming car starts or has its goal
#define LANE_REACH 30   // metres within which a point that a game gives must find a lane
#define ROAD_REACH (NFK_MAX_ROAD_COORDINATE + 100000) // metres; with room for what is laid out round the given points

typedef struct {
    Vec3 at;
    double along; // metres from the lane's start
    double speed; // the highest speed from which the bends here and further on can be taken
} Vertex;

// A connector leads from one lane to another, and every other lane belongs to a road. Saves hold these numbers, so they
// never change.
typedef enum {
    LANE_ROAD = 0,
    LANE_PAVEMENT = 1, // one way; a second lane runs the other way
    LANE_CROSSWALK = 2,
    CONNECTOR_TURN = 3,
    CONNECTOR_SWERVE = 4, // a turn from the wrong lane, for a car that found no gap to change
    CONNECTOR_CORNER = 5  // between footpaths
} LaneKind;

// The fields that a step reads most come first.
typedef struct {
    double length;      // derived
    double entry_speed; // derived: the speed of its first vertex
    uint32_t from, to;  // the lanes that a connector joins; otherwise NONE
    Span conflicts;     // derived
    uint8_t kind, rule;
    bool has_bends;         // derived: a bend must be taken below the speed limit
    int8_t side;            // derived: the side that it turns to: -1 left, 1 right, or 0
    bool far_side_first;    // as in nfk_turn_def
    bool is_hairpin;        // only while building: if its lanes are cut back, it joins their new ends directly
    uint32_t signal, light; // the signal is NONE without one
    uint32_t users;
    uint32_t road; // NONE for a connector
    Span shape;
    Span exits, entries; // derived; in `connectors`
    double width, speed;
    Span limits; // below `speed`, for some users
} Lane;

typedef struct {
    uint32_t name;
    Span lanes;        // from the kerb inwards
    uint32_t opposite; // the road that runs the other way over the same ground, plus 1; or 0
} Road;

typedef enum { CONFLICT_CROSS, CONFLICT_FORK, CONFLICT_MERGE } ConflictKind;

// The stretch of a lane on which a vehicle could touch a vehicle on another lane, the foe.
typedef struct {
    uint32_t foe;
    float begin, end, foe_end; // metres along this lane, and along the foe
    uint8_t kind;
    bool yields;      // this lane gives way to the foe if their rules are equal
    uint16_t nearest; // centimetres between the two centre lines, where they are nearest
} Conflict;

typedef struct {
    double seconds, min_seconds, max_seconds;
    uint64_t alternatives; // this and `next` are as in nfk_signal_phase
    uint32_t next;
    uint32_t lights; // in `texts`
} SignalPhase;

typedef struct {
    uint32_t name;
    Span phases;
    uint32_t light_count;
    bool is_actuated; // derived: the clock alone does not give its phase
    double offset;
    double cycle; // derived
    Span lanes;   // derived; in `signalled`
} Signal;

typedef struct {
    uint64_t cell;
    uint32_t lane;
} CellEntry;

// The lanes of one stretch of street, or of one junction, in a network that was laid out from centre lines.
typedef struct {
    uint64_t signature; // a hash of all that they were laid out from
    Span lanes;
} LaneBlock;

typedef struct VertexPool VertexPool;

typedef struct {
    bool left_hand;
    ARRAY(Lane) lanes;
    ARRAY(Vertex) vertices;
    ARRAY(Road) roads;
    ARRAY(Signal) signals;
    ARRAY(SignalPhase) phases;
    ARRAY(nfk_speed_limit) limits; // in metres a second
    Texts texts;                   // names and lights, each with its terminator
    Plan plan;                     // empty unless it was laid out from centre lines
    ARRAY(LaneBlock) blocks;       // not saved, so the first change after loading lays out everything
    VertexPool *pool;              // null unless `vertices` may be shared with other networks: see reuse.c
    // Derived.
    uint64_t point_count; // of all lanes
    uint32_t *holders;    // how many copies of this struct share its arrays
    Indices successors;   // by lane of the network that it was made to replace: the same lane here, or NONE
    Indices connectors, signalled;
    ARRAY(Conflict) conflicts;
    ARRAY(CellEntry) cells;                   // in order
    Indices by_name;                          // a hash table of the roads that have names
    Indices roaming_lanes, roaming_pavements; // lanes from which a roaming car, or pedestrian, can always go on
    bool has_room_for_bodies;                 // every footpath lies within the coordinates that an agent may have
} Network;

static inline bool is_laid_out(const Network *network) {
    return network->holders != NULL;
}

// Lengthens a list to `count` items. Returns false without memory.
static inline bool fill_with_none(const Memory *memory, Indices *list, uint32_t count) {
    if (!ARRAY_RESERVE(memory, list, count)) return false;
    for (uint32_t i = list->count; i < count; i++) list->items[i] = NONE;
    list->count = count;
    return true;
}

// In the world's axes, what the lattice calls left is a driver's right.
static inline Vec2 right_of(Vec2 facing) {
    return left_of(facing);
}

static inline Vec2 heading(Vec3 from, Vec3 to) {
    return unit_or(sub(ground_of(to), ground_of(from)), (Vec2){1, 0});
}

static inline double ground_distance(Vec3 a, Vec3 b) {
    return distance(ground_of(a), ground_of(b));
}

// The angle from one direction to another, positive to the right.
static inline double turn_between(Vec2 from, Vec2 to) {
    return nf_angle((Vec2){dot(from, to), cross(from, to)});
}

static inline const Lane *lane_at(const Network *network, uint32_t lane) {
    NF_ASSERT(lane < network->lanes.count);
    return &network->lanes.items[lane];
}

static inline bool is_connector(const Lane *lane) {
    return lane->kind >= CONNECTOR_TURN;
}

static inline bool is_footway(const Lane *lane) {
    return lane->kind == LANE_PAVEMENT || lane->kind == LANE_CROSSWALK || lane->kind == CONNECTOR_CORNER;
}

static inline uint32_t connector_in(const Network *network, Span connectors, uint32_t index) {
    NF_ASSERT(index < connectors.count);
    return network->connectors.items[connectors.first + index];
}

static inline uint32_t road_after(const Network *network, uint32_t connector) {
    return lane_at(network, lane_at(network, connector)->to)->road;
}

static inline const char *road_name(const Network *network, uint32_t road) {
    NF_ASSERT(road < network->roads.count);
    return &network->texts.items[network->roads.items[road].name];
}

static inline uint32_t opposite_road(const Network *network, uint32_t road) {
    return network->roads.items[road].opposite - 1; // 0 wraps round to NONE
}

static inline double speed_limit_for(const Network *network, const Lane *lane, uint32_t users) {
    double speed = lane->speed;
    for (uint32_t i = 0; i < lane->limits.count; i++) {
        const nfk_speed_limit *limit = &network->limits.items[lane->limits.first + i];
        if ((users & ~limit->users) == 0) speed = min_of(speed, limit->speed);
    }
    return speed;
}

// shape.c

typedef struct {
    double along, distance; // metres, seen from above
    double aside;           // to the right of the lane
    double rise;            // of the point above the lane
} Projection;

// The vertex that starts the segment holding `along`.
const Vertex *nf_lane_segment(const Network *network, const Lane *lane, double along);

// Beyond its ends, a lane goes straight on.
Vec3 nf_lane_point(const Network *network, const Lane *lane, double along);
Vec2 nf_lane_direction(const Network *network, const Lane *lane, double along);
Projection nf_lane_project(const Network *network, const Lane *lane, Vec3 point);

// Fills in a lane's length, and its vertices' distances.
void nf_lane_measure(Network *network, Lane *lane);

// Fills in the speeds of a lane's vertices, and what follows from its bends. `twin` is a lane of the old network that
// has the same shape, or NONE.
void nf_lane_find_bends(Network *network, Lane *lane, const Network *old, uint32_t twin);

#define CURVE_POINTS 11

// A smooth way from one point and direction to another.
void nf_curve(Vec3 from, Vec2 leaving, Vec3 to, Vec2 arriving, Vec3 points[CURVE_POINTS]);

// survey.c. These return false without memory.

// A connector, as a way from one road to another.
typedef struct {
    uint32_t roads[2], users;
} RoadLink;

typedef struct {
    uint32_t lane, signal;
} LitLane;

typedef struct {
    Indices road_of; // by lane
    ARRAY(RoadLink) links;
    ARRAY(LitLane) lights;
    double length; // metres, of all lanes
    bool has_overlong_turn;
} LaneSurvey;

bool nf_lane_survey_reserve(const Memory *memory, LaneSurvey *survey, uint64_t lanes);

// Takes in the lanes that are new since the last call. It also counts the network's points, and lists the lanes that
// are long enough to roam on.
bool nf_survey_lanes(const Memory *memory, LaneSurvey *survey, Network *network);

// Whether the network's size is within the NFK_MAX limits.
bool nf_network_fits(const Network *network, const LaneSurvey *survey);
void nf_lane_survey_free(const Memory *memory, LaneSurvey *survey);

// assemble.c. These return false without memory. A network is built, finished and then indexed.

typedef struct {
    uint64_t corner;
    uint32_t arriving, leaving; // the two lanes of one footpath
} PathEnd;

typedef struct {
    double start, end; // metres to cut from a lane
} Trim;

typedef struct {
    const Memory *memory;
    Network network;
    ARRAY(Trim) trims; // by lane
    ARRAY(PathEnd) ends;
    double pavement_length; // metres that have been searched for overlaps; none is, past the limit of a network
    LaneSurvey survey;
    const Network *old;  // that blocks are copied from, or null
    Indices twins;       // by lane: the lane of `old` that it is a copy of, or NONE
    uint32_t next_block; // of `old`
} NetworkBuilder;

bool nf_builder_add_text(NetworkBuilder *builder, const char *text, uint32_t *start);
bool nf_builder_add_road(NetworkBuilder *builder, const char *name);

// Adds a lane to the last road, or adds a connector. A connector without points gets a curve.
bool nf_builder_add_lane(NetworkBuilder *builder, Lane lane, const Vec3 *points, uint32_t count);

// Gives a lane a new shape. Its old vertices stay in the array, unused.
bool nf_builder_reshape(NetworkBuilder *builder, Lane *lane, const Vec3 *points, uint32_t count);

// Adds a footpath as two lanes, one each way. A corner number of 0 joins nothing. Without `corners`, the
// caller adds its `ends`.
bool nf_builder_add_footpath(NetworkBuilder *builder, Lane lane, const Vec3 *points, uint32_t count,
                             const uint32_t corners[2]);
bool nf_builder_add_signal(NetworkBuilder *builder, const char *name, double offset);
bool nf_builder_add_phase(NetworkBuilder *builder, const char *lights, double seconds);

// Adds corners at the builder's `ends`, and swerves beside the turns from that lane on, and connects them all.
bool nf_builder_finish(NetworkBuilder *builder, uint32_t first_lane);
void nf_builder_free(NetworkBuilder *builder);

static inline Lane plain_lane(LaneKind kind, uint32_t users, double width, double speed) {
    return (Lane){.kind = (uint8_t)kind,
                  .users = users,
                  .width = width,
                  .speed = speed,
                  .road = NONE,
                  .from = NONE,
                  .to = NONE,
                  .signal = NONE};
}

// reuse.c. Those that return a bool return false without memory.

// Lets a builder that has no lanes yet copy blocks from an indexed network.
bool nf_builder_replace(NetworkBuilder *builder, const Network *old);
bool nf_builder_make_room_for_vertices(NetworkBuilder *builder, uint32_t count);

// A block of the old network that has yet to be copied, or null.
const LaneBlock *nf_builder_find_block(NetworkBuilder *builder, uint64_t signature);

// Its roads get no names, and its lights become those of `signal`. The lanes that it joins must have been copied.
bool nf_builder_copy_block(NetworkBuilder *builder, const LaneBlock *block, uint32_t signal);

// Makes a block of the lanes from that one on.
bool nf_builder_end_block(NetworkBuilder *builder, uint32_t first_lane, uint64_t signature);

// Offers a finished network's vertices to those that will replace it.
bool nf_vertices_share(const Memory *memory, Network *network);
void nf_vertices_free(const Memory *memory, Network *network);

// overlaps.c. Those that take a builder return false without memory.

// Whether one lane follows the other so closely that the two touch end to end. Vehicles on them queue, and never cross.
bool nf_lanes_are_in_sequence(const Network *network, const Lane *a, const Lane *b);

// For a network that another tool has laid out. Call these in this order, when all roads and turns have been added, and
// before any footpath. The second is for each pavement that is to come.
bool nf_builder_find_overlaps(NetworkBuilder *builder);
bool nf_builder_find_roads_under(NetworkBuilder *builder, Lane pavement, const Vec3 *points, uint32_t count);
bool nf_builder_widen_junctions(NetworkBuilder *builder);

// Cuts lanes back by the builder's `trims`, and draws their connectors on.
bool nf_builder_cut_lanes(NetworkBuilder *builder);

// As nf_builder_add_footpath, but the parts that turns cross become crosswalks.
bool nf_builder_add_pavement(NetworkBuilder *builder, Lane lane, const Vec3 *points, uint32_t count,
                             const uint32_t corners[2]);

// network.c

// Lists the connectors from that lane on as the exits and entries of the lanes that they join. No earlier connector may
// leave or enter the same lanes.
bool nf_network_connect(const Memory *memory, Network *network, uint32_t first_lane);

// What a network has in common with the one that it is to replace.
typedef struct {
    const Network *old;
    Indices twins; // by lane: the old lane whose shape is the same to the bit, or NONE
    Indices laid;  // the lanes that were not copied
} Lineage;

// The network must be connected and surveyed. `lineage` comes with the twins of the lanes that were copied, if any, and
// is freed. What is taken from a twin is what a loaded save works out.
bool nf_network_index(const Memory *memory, Lineage *lineage, const LaneSurvey *survey, Network *network);

// Makes `to` another holder of a network, in place of the one that it held.
void nf_network_share(const Memory *memory, Network *to, const Network *from);

// Frees the arrays when the last holder lets go.
void nf_network_free(const Memory *memory, Network *network);

// The road with this name, or NONE.
uint32_t nf_road_find(const Network *network, const char *name);

// roaming.c
bool nf_roaming_find(const Memory *memory, const LaneSurvey *survey, Network *network);
bool nf_lane_is_roamed(const Network *network, uint32_t lane);

// cells.c

typedef void LaneVisit(void *argument, uint32_t lane);

bool nf_cells_build(const Memory *memory, Network *network);

// The same, but lanes that have twins keep the cells that those have in the old network.
bool nf_cells_carry(const Memory *memory, const Lineage *lineage, Network *network);

// Visits at least the lanes within reach of a point, some of them more than once.
void nf_cells_visit(const Network *network, Vec3 point, double reach, LaneVisit *visit, void *argument);

typedef struct {
    Vec3 point;
    Vec2 facing; // zero for either way
    uint32_t users;
    double reach, min_length;
} LaneSearch;

// The nearest lane that is neither a connector nor a crosswalk, or NONE. A point that a game gives may lie deep in a
// long junction, so a search within LANE_REACH then goes on to the lanes round that.
uint32_t nf_lane_nearest(const Network *network, LaneSearch search);

// match.c

// Completes the lineage, and `next->successors`, for the lanes that have no twin yet. Returns false without memory.
bool nf_network_match(const Memory *memory, Lineage *lineage, Network *next);

// `next` was made to replace `waiting`, which was made to replace `old`. This gives it the successors of `old`'s lanes.
bool nf_network_match_again(const Memory *memory, const Network *old, const Network *waiting, Network *next);

// conflicts.c
bool nf_conflicts_build(const Memory *memory, const Lineage *lineage, Network *network);
