// The network that traffic runs on: drawn as centre lines or tiles, or given lane by lane. docs/traffic.md has
// examples. In the structs that are passed as arrays, zero is the default of every field.
#ifndef NAVFOLK_ROADS_H
#define NAVFOLK_ROADS_H

#include "navfolk/base.h"

#define NFK_MAX_ROAD_COORDINATE 10000000 // metres from the origin, along each axis
#define NFK_MAX_LANES 2000000            // with turns and footpaths
#define NFK_MAX_LANE_POINTS 20000000     // in all of them
#define NFK_MAX_NETWORK_LENGTH 50000000  // metres, of all of them
#define NFK_MAX_TURN_LENGTH 2000         // metres, of a turn or crosswalk
#define NFK_MAX_ROAD_LANES 16            // side by side, one way
#define NFK_MAX_ROAD_POINTS 20000        // in all centre lines, with their curves drawn out
#define NFK_MAX_SIGNAL_LIGHTS 1024       // of one signal
#define NFK_MAX_LANE_LIMITS 32           // speed limits of one lane
#define NFK_MAX_ROAD_CHANGES 10000       // that are due at a later time

// Who may use a lane, to be combined with |. The bits above these are the game's own.
enum {
    NFK_USER_CAR = 1 << 0,
    NFK_USER_BUS = 1 << 1,
    NFK_USER_TRUCK = 1 << 2,
    NFK_USER_BICYCLE = 1 << 3,
    NFK_USER_TRAM = 1 << 4,
    NFK_USER_TRAIN = 1 << 5,
    NFK_USER_PEDESTRIAN = 1 << 6, // footpaths only
    NFK_USER_ROAD = 0x7fffff8f    // all but trams, trains and pedestrians
};

// A centre line. A junction forms wherever two meet or cross at the same height.
typedef struct nfk_road_def {
    const char *name; // default "road1", "road2" ...
    const nfk_vec3 *points;
    uint32_t point_count;
    uint32_t lanes;     // each way, 3.2 m wide; default 1
    double speed;       // the limit; default 50 km/h, or 120 km/h on rails
    uint32_t curved;    // 1: a smooth curve through the points
    uint32_t one_way;   // 1: from the first point to the last only
    uint32_t pavements; // 1: one on each side, and crosswalks at junctions
    uint32_t rail;      // 1: a single railway track, run both ways
    int32_t priority;   // at a junction the higher goes first; then the road with more lanes, or the faster
} nfk_road_def;

// Values of nfk_junction_def.control.
enum {
    NFK_CONTROL_AUTO = 0, // signals where two roads of several lanes cross; otherwise by the roads' priority
    NFK_CONTROL_SIGNALS = 1,
    NFK_CONTROL_GIVE_WAY = 2, // the lesser road gives way; of equal roads, the one listed later
    NFK_CONTROL_STOP = 3,     // the lesser road stops first; among equal roads, all do
    NFK_CONTROL_ROUNDABOUT = 4
};

// Overrides what is worked out for the junction nearest to a point, within 20 m.
typedef struct nfk_junction_def {
    const char *name; // of its signal; default "junction1", "junction2" ...
    nfk_vec3 position;
    uint32_t control;
    uint32_t no_crosswalks; // 1: none, though its roads have pavements
    double green;           // seconds for each direction; default 20
    double offset;          // seconds by which its signal plan is delayed
    double radius;          // of a roundabout's centre line; default 18 m
} nfk_junction_def;

typedef struct nfk_roads_def {
    uint32_t size;
    uint32_t left_hand; // 1: traffic keeps left
    const nfk_road_def *roads;
    uint32_t road_count;
    uint32_t road_stride; // default sizeof(nfk_road_def)
    const nfk_junction_def *junctions;
    uint32_t junction_count;
    uint32_t junction_stride; // default sizeof(nfk_junction_def)
    // Further roads as rows of text, one under another: # road, = rail, + both, B a bridge that carries the row over
    // the column, and . or space for nothing. Tile (column, row) is centred on (column, row) times the tile size, in
    // the (x, z) of files.
    const char *tiles;
    double tile_size;  // default 40 m; 20 m at least
    double tile_speed; // this and the next two are as in nfk_road_def
    uint32_t tile_lanes;
    uint32_t tile_pavements;
} nfk_roads_def;

NFK_API void nfk_roads_def_init(nfk_roads_def *def, uint32_t size);

static inline nfk_roads_def nfk_roads_defaults(void) {
    nfk_roads_def def;
    nfk_roads_def_init(&def, sizeof def);
    def.road_stride = sizeof(nfk_road_def);
    def.junction_stride = sizeof(nfk_junction_def);
    return def;
}

// Replaces the network, even while traffic runs: see nfk_roads_are_changing. On failure nothing changes. NFK_BLOCKED if
// a train would lose its rails, or if there are vehicles and there would be no road.
// Each stretch between junctions becomes a road named "name#0", "name#1" ..., and "-name#0" the other way.
NFK_API nfk_status nfk_roads_set(nfk_world *world, const nfk_roads_def *def);

// A lower limit for some of a lane's users, such as trucks.
typedef struct nfk_speed_limit {
    uint32_t users;
    double speed;
} nfk_speed_limit;

// The next three change a network that nfk_roads_set laid out, or an empty one, and otherwise work as that call does.

// Adds a road, or replaces the one of that name. A replacement with no points keeps the old ones. The roads of tiles
// are named "row2.0", "column4.0" ..., by their row or column and the tile that they start at.
NFK_API nfk_status nfk_road_set(nfk_world *world, const nfk_road_def *def, uint32_t size);
NFK_API nfk_status nfk_road_remove(nfk_world *world, const char *name);

// Replaces any settings that were given within 20 m. A junction's settings go when its roads no longer meet.
NFK_API nfk_status nfk_junction_set(nfk_world *world, const nfk_junction_def *def, uint32_t size);

// These make the same changes when the world's time reaches `time`, in the order in which they were given. A change
// that is refused then is dropped, and NFK_EVENT_ROADS_CHANGED says so, with the cause NFK_CAUSE_BLOCKED.
NFK_API nfk_status nfk_road_set_at(nfk_world *world, double time, const nfk_road_def *def, uint32_t size);
NFK_API nfk_status nfk_road_remove_at(nfk_world *world, double time, const char *name);
NFK_API nfk_status nfk_junction_set_at(nfk_world *world, double time, const nfk_junction_def *def, uint32_t size);

// 1 while a change waits for vehicles to leave the lanes that it takes away. The old network serves meanwhile, and
// further changes add to the one that waits. NFK_EVENT_ROADS_CHANGED says when it has taken over.
NFK_API uint32_t nfk_roads_are_changing(const nfk_world *world);

// One lane. Lanes in a row that have the same `road` lie side by side, from the kerb inwards.
typedef struct nfk_lane_def {
    const char *road;
    const nfk_vec3 *points; // the last is its stop line
    uint32_t point_count;
    uint32_t users; // default NFK_USER_ROAD
    double width;   // default 3.2 m
    double speed;   // default 50 km/h
    const nfk_speed_limit *limits;
    uint32_t limit_count;
    uint32_t opposite; // of an innermost lane: the lane, counted from 1, that runs the other way on its ground
} nfk_lane_def;

// Values of nfk_turn_def.rule, from the strongest. Between equal rules, a car that turns across oncoming traffic gives
// way. Otherwise a car gives way to a car that comes from its kerb side.
enum {
    NFK_RULE_PRIORITY = 0,
    NFK_RULE_FILTER = 1, // off a priority road, across its traffic
    NFK_RULE_GIVE_WAY = 2,
    NFK_RULE_STOP = 3
};

// A way through a junction, from the end of one lane to the start of another.
typedef struct nfk_turn_def {
    uint32_t from, to;      // indices of lanes
    const nfk_vec3 *points; // default none: a curve
    uint32_t point_count;
    uint32_t users; // default the users that both lanes allow
    double speed;   // default the higher of the two lanes' limits
    uint32_t rule;
    uint32_t signal;         // counted from 1; default none
    uint32_t light;          // its place in each phase of that signal, counted from 0
    uint32_t far_side_first; // 1: between equal rules, the car that would usually give way goes first
} nfk_turn_def;

// A pavement or crosswalk, walked both ways. Ends that have the same corner number are joined. People wait just before
// a crosswalk, so let it reach the middle of the pavement.
typedef struct nfk_footpath_def {
    const nfk_vec3 *points;
    uint32_t point_count;
    uint32_t crosswalk;  // 1 if it crosses a road
    uint32_t corners[2]; // of its first and last point; default none
    double width;        // default 2 m
    uint32_t signal, light;
} nfk_footpath_def;

// A letter for each light: G go, g go but give way, s stop and then go, y amber, r red, u red and amber, o or O off.
typedef struct nfk_signal_phase {
    const char *lights;
    double seconds;
    // An actuated phase lasts from the first of these to the second: it ends when no car has come up to its green
    // lights for 3 s. Default `seconds`.
    double min_seconds, max_seconds;
    uint32_t next;         // the phase that follows, counted from 1; default the next in the list
    uint64_t alternatives; // bit i: phase i, counted from 0, follows instead if a car has waited longer for it
} nfk_signal_phase;

typedef struct nfk_signal_def {
    const char *name;
    const nfk_signal_phase *phases;
    uint32_t phase_count;
    double offset; // the plan stands at the world's time less this, modulo its cycle; an actuated one only starts so
} nfk_signal_def;

typedef struct nfk_network_def {
    uint32_t size;
    uint32_t left_hand; // 1: traffic keeps left
    const nfk_lane_def *lanes;
    uint32_t lane_count;
    uint32_t lane_stride; // default sizeof(nfk_lane_def)
    const nfk_turn_def *turns;
    uint32_t turn_count;
    uint32_t turn_stride; // default sizeof(nfk_turn_def)
    const nfk_footpath_def *footpaths;
    uint32_t footpath_count;
    uint32_t footpath_stride; // default sizeof(nfk_footpath_def)
    const nfk_signal_def *signals;
    uint32_t signal_count;
    uint32_t signal_stride; // default sizeof(nfk_signal_def)
} nfk_network_def;

NFK_API void nfk_network_def_init(nfk_network_def *def, uint32_t size);

static inline nfk_network_def nfk_network_defaults(void) {
    nfk_network_def def;
    nfk_network_def_init(&def, sizeof def);
    def.lane_stride = sizeof(nfk_lane_def);
    def.turn_stride = sizeof(nfk_turn_def);
    def.footpath_stride = sizeof(nfk_footpath_def);
    def.signal_stride = sizeof(nfk_signal_def);
    return def;
}

// As nfk_roads_set, for a network that another tool has laid out. Conflicts are worked out from the shapes. A road
// that reaches into a junction is cut back, and a pavement is split where turns cross it, so footpaths' indices may
// shift.
NFK_API nfk_status nfk_network_set(nfk_world *world, const nfk_network_def *def);

// Values of nfk_lane_info.type.
enum { NFK_LANE_ROAD = 0, NFK_LANE_TURN = 1, NFK_LANE_PAVEMENT = 2, NFK_LANE_CROSSWALK = 3 };

// A lane as it was laid out, for drawing. Rails are lanes whose users are trains; turns and footpaths count too.
typedef struct nfk_lane_info {
    uint32_t type;
    uint32_t users;
    uint32_t lanes_to_left, lanes_to_right; // of the same road, as its drivers see them
    double width;
    double speed;       // the limit
    uint32_t is_roamed; // 1 if roaming cars or pedestrians start on it and go to it: they can always get back
} nfk_lane_info;

// Lanes are counted from 0. NFK_NOT_FOUND past the last.
NFK_API nfk_status nfk_lane_get_info(nfk_world *world, uint32_t lane, nfk_lane_info *info, uint32_t size);

// Copies up to `capacity` points of a lane's centre line. Returns how many it has: 0 past the last lane.
NFK_API uint32_t nfk_lane_get_points(const nfk_world *world, uint32_t lane, nfk_vec3 *points, uint32_t capacity);

// The index of the nearest lane for those users, within 30 m.
NFK_API nfk_status nfk_lane_near(nfk_world *world, nfk_vec3 point, uint32_t users, uint32_t *lane);

// Closes a lane: cars leave it and route round it. A `closed` of 0 opens it again.
NFK_API nfk_status nfk_lane_close(nfk_world *world, uint32_t lane, uint32_t closed);

// Signals are counted from 1. nfk_signal_find gives 0 for an unknown name, and nfk_signal_name gives null past the last
// signal.
NFK_API uint32_t nfk_signal_find(const nfk_world *world, const char *name);
NFK_API const char *nfk_signal_name(const nfk_world *world, uint32_t signal);

// Gives the phase that a signal shows, counted from 0, and that phase's letters, which are good until the network
// changes. Either output may be null.
NFK_API nfk_status nfk_signal_get(nfk_world *world, uint32_t signal, uint32_t *phase, const char **lights);

// Holds a signal in a phase, or with -1 returns it to its plan. A car too near to stop still goes through.
NFK_API nfk_status nfk_signal_hold(nfk_world *world, uint32_t signal, int32_t phase);

// Where a road ends at a signal or a level crossing: the place for a game's traffic light or barrier.
typedef struct nfk_stop_line {
    nfk_vec3 kerb, inner;       // its ends, across all the lanes that run one way
    nfk_vec3 facing;            // the way that traffic crosses it
    uint32_t is_level_crossing; // 1 if the road goes on over rails
    uint32_t light;             // the letter shown to cars that go straight on; 'r' while a train holds the crossing
} nfk_stop_line;

// Copies up to `capacity` stop lines, in an order that lasts as long as the network. Returns how many there are.
NFK_API uint32_t nfk_stop_line_list(const nfk_world *world, nfk_stop_line *lines, uint32_t capacity, uint32_t stride);

#endif
