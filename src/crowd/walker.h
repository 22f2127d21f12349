// A walker is the crowd's record of one agent: its move settings, its order, and its progress on that order.
#pragma once

#include "crowd/links/crossing.h"
#include "crowd/passage/claim.h"
#include "crowd/plan/route.h"
#include "entity/entities.h"
#include "nav/carve/dynamic_level.h"
#include "navfolk/agent.h"
#include "navfolk/event.h"

#define MAX_PRIORITY 1000
#define MAX_ACCELERATION 1e6 // m/s²
#define MAX_TURN_RATE 1e4    // radians a second

#define TRACED_LENGTH 40 // metres of a rough route that are traced at a time, besides a second's walk
#define SKETCH_NOTICE 16 // metres before the end of those at which more are traced, likewise

#define HINDERED 0.4    // the frustration above which an agent counts as held up by others
#define MAX_RETURNS 4   // tries to get back to a rest place
#define LONG_CALM 60000 // the most steps that `calm_steps` counts

// As in nfk_agent_def, in metres.
typedef struct {
    double speed, acceleration, turn_rate, stop_distance;
    int32_t priority;
    uint16_t mover, or_nearest;
    Vec2f turn_limit; // derived: the turn of one step, as by nf_direction
} MoveSettings;

typedef SHARED(MoveSettings) SharedMoveSettings;

// What a walker asks of planning: a detour back to its route, a bypass round blockers, a way to a new goal for which
// its route may be repaired, or a whole new path.
typedef enum { NEED_NOTHING, NEED_DETOUR, NEED_BYPASS, NEED_REPAIR, NEED_PATH } Need;

// Why a route that can be walked may not be the best. The exact search settles that when there is budget to spare.
typedef enum {
    DOUBT_NONE,
    DOUBT_ROUGH,   // it came from the coarse graph or a repair, and the agent is not to be turned round for a better
    DOUBT_FRESH,   // the same, but only in this step, so that the agent has not set off along it yet
    DOUBT_OUTDATED // an edit may have opened a better way
} Doubt;

// What an agent asks of planning. plan/ answers it.
typedef struct {
    uint8_t need, doubt;
    bool need_is_hard, doubt_is_hard; // too hard for a planner, so it waits for the long search
    bool avoids_blockers;             // its paths keep clear of the known blockers
    float sketch_left; // the last this many metres of its route are a sketch, which detours fill in as it nears them
} Planning;

// Whether an agent's goal is out of reach. Then it has said `no_path`, or else waits for tiles to be loaded.
typedef enum { SHORT_OF_NOTHING, SHORT_OF_GOAL, SHORT_OF_TILES } Shortfall;

// Where an agent has been sent, and how. See commands.h.
typedef struct {
    Point3 goal;
    nfk_agent leader;
    float speed;
    bool is_quiet, passes;
    uint8_t falls_short; // a Shortfall
} Order;

// How an agent is getting on along its route. follow/progress.c keeps it.
typedef struct {
    uint32_t stalled_steps;  // since it last got nearer
    uint32_t confined_steps; // of those, the steps that it has spent near `stall_centre`
    Point stall_centre;
    float least_left;  // the shortest that its route has been, in metres
    nfk_agent awaited; // the agent that it waits for, or is blocked by
    bool is_blocked;   // by `awaited`, which will not move for it
    uint8_t bypasses;  // that it has tried since it last got nearer
} Progress;

// What avoidance has made of an agent's preferred velocity. follow/move.c keeps it.
typedef struct {
    Vec2f velocity, facing; // the desired ones
    float frustration;      // from 0 to 1: the share of its speed that others have lately cost it
    Vec2f shove;            // how it was last pushed aside; length 1 is full force
    int32_t shove_authority;
    uint16_t calm_steps; // since it was last shoved
} Avoidance;

typedef enum { REST_NONE, REST_DISPLACED, REST_RETURNING } RestStatus;

// Where an agent without a route stood before it was shoved aside.
typedef struct {
    Whereabouts place;
    uint8_t tries; // to go back
    uint8_t status;
} RestPlace;

// The fields that most phases read come first, so that they share cache lines.
typedef struct {
    uint8_t activity;
    uint8_t link_state;
    uint8_t event, cause; // an event that waits to be posted, or 0
    bool held, rooted;    // kept in place by the host, and by its brain
    bool lost_sight;      // a wall may hide its next point, so it checks in the next step
    uint8_t stranded_by;  // the cause that it has no ground, or 0
    Planning planning;
    Route route;
    NavLocation location; // its place on the mesh; the host may have moved the body off it
    uint32_t mesh;        // NONE for a player, and while it is stranded

    uint32_t move_settings;
    int16_t priority; // these three repeat its move settings, which saves hot loops a lookup
    uint8_t mover;
    Access access;
    double speed;
    Vec2f look; // the direction to face, wherever it walks; zero to face the way it goes
    Avoidance avoidance;
    Progress progress;
    Order order;

    RestPlace rest;
    PassageClaim claim;
} Walker;

static inline double acceleration_of(const MoveSettings *move_settings) {
    return move_settings->acceleration > 0 ? move_settings->acceleration : max_of(8, 4 * move_settings->speed);
}

static inline bool is_stranded(const Walker *walker) {
    return walker->stranded_by != NFK_CAUSE_NONE;
}

static inline bool awaits_ground(const Walker *walker) {
    return walker->order.falls_short == SHORT_OF_TILES;
}

static inline bool is_fixed(const Walker *walker) {
    return walker->held || walker->rooted || walker->mesh == NONE || walker->link_state == LINK_STATE_CROSSING;
}

static inline bool is_looking(const Walker *walker) {
    return !is_zero(walker->look);
}

static inline bool is_under_way(const Walker *walker) {
    return walker->route.ahead != NONE && !is_fixed(walker) && walker->link_state != LINK_STATE_QUEUED;
}

static inline bool is_returning(const Walker *walker) {
    return walker->rest.status == REST_RETURNING;
}

static inline bool needs_path(const Walker *walker) {
    return walker->planning.need >= NEED_REPAIR;
}

// Asks for a way to the walker's goal, which has just changed.
static inline void note_new_goal(Walker *walker) {
    bool has_sound_route =
        walker->route.ahead != NONE && (walker->planning.need == NEED_NOTHING || walker->planning.need == NEED_REPAIR);
    walker->planning.need = has_sound_route ? NEED_REPAIR : NEED_PATH;
}

// Whether the walker is about to come to where its route is only a sketch, with no link before that.
static inline bool nears_sketch(const Walker *walker) {
    const RoutePoint *point = &walker->route.point;
    if (walker->planning.sketch_left == 0 ||
        (point->link.id && point->left - point->to_link > walker->planning.sketch_left - 1))
        return false;
    double traced = route_left(&walker->route, metres_of(walker->location.at)) - walker->planning.sketch_left;
    return traced < SKETCH_NOTICE + walker->speed;
}

static inline void raise_doubt(Walker *walker, uint8_t doubt) {
    if (doubt > walker->planning.doubt) walker->planning.doubt = doubt;
}

// The slot of the agent that this one waits for, or NONE.
static inline uint32_t awaited_slot(const Entities *entities, const Walker *walker) {
    bool waits = is_under_way(walker) && (walker->progress.is_blocked || is_waiting(&walker->claim));
    return waits ? slot_of(entities, walker->progress.awaited) : NONE;
}

static inline void note_progress(Walker *walker, double left) {
    walker->progress.least_left = (float)left;
    walker->progress.stalled_steps = 0;
    walker->progress.is_blocked = false;
    walker->progress.bypasses = 0;
}

static inline void set_pending_event(Walker *walker, uint8_t event, uint8_t cause) {
    NF_ASSERT(event != 0 || cause == NFK_CAUSE_NONE);
    walker->event = event;
    walker->cause = cause;
}

// The shared move settings must have room for one more.
void nf_walker_set_move_settings(Walker *walker, SharedMoveSettings *shared_move_settings, MoveSettings move_settings,
                                 double step_seconds);

// Updates the navmesh location of an agent that the host has moved.
void nf_walker_track(Walker *walker, const Mesh *mesh, Vec3 position);
