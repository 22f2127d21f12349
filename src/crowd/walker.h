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
#define MAX_ACCELERATION 1e6  // m/s²
#define MAX_TURN_RATE 1e4     // radians a second
#define USUAL_ACCELERATION 8  // m/s², for an agent that is given none,
#define SPEEDING_SECONDS 0.25 // or enough to reach its speed in this time

#define TRACED_LENGTH 40 // metres of a rough route that are traced at a time, besides a second's walk
#define SKETCH_NOTICE 16 // metres before the end of those at which more are traced, likewise

#define HINDERED 0.4       // the frustration above which an agent counts as held up by others
#define MAX_RETURN_TRIES 6 // times that an agent goes back to its place, with no traffic in between
#define MAX_MOMENTUM 60    // metres
#define MAX_CONTEST 31
#define LONG_STALL (1 << 30) // the most steps that `stalled_steps` counts
#define LONG_CALM 60000      // the most steps that `calm_steps` counts

// As in nfk_agent_def, in metres.
typedef struct {
    double speed, acceleration, turn_rate, stop_distance;
    int32_t priority;
    uint16_t mover, or_nearest;
    uint32_t avoids;
    uint16_t takes_turns, yields_to_enemies;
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
    bool is_chosen;                   // its route was chosen to avoid a queue, so a shorter one is no better
    uint8_t choices;                  // of that kind, on this order
    float drift;                      // metres that its goal has moved since its route was planned
    float snap;                       // metres from the end of its route to a goal that is off the navmesh
    float sketch_left; // the last this many metres of its route are a sketch, which detours fill in as it nears them
} Planning;

// Whether an agent's goal is out of reach. Then it has said `no_path`, or else waits for tiles to be loaded.
typedef enum { SHORT_OF_NOTHING, SHORT_OF_GOAL, SHORT_OF_TILES } Shortfall;

// Where an agent has been sent, and how. See commands.h.
typedef struct {
    Point3 goal;
    nfk_agent leader;
    uint32_t since; // the step in which its first route came, or it last caught up with a goal that moves
    float speed;
    bool is_quiet, passes;
    bool is_crowded_out; // it has arrived short of its goal, because others stand there
    uint8_t falls_short; // a Shortfall
} Order;

// What the agent that is in another's way is doing.
typedef enum {
    HINDRANCE_NONE,
    HINDRANCE_QUEUE,   // it goes the same way
    HINDRANCE_OPPOSED, // it goes another way or stands, but can be made to move
    HINDRANCE_BLOCKED  // it stands, and will not move for this agent
} Hindrance;

// How an agent is getting on along its route, and its edge of the wait-for graph. See follow/progress.h.
typedef struct {
    uint32_t stalled_steps;     // since it last got nearer than ever, or had its wait excused
    uint16_t overdue_steps;     // the same, with no wait excused. This and the next two stop at their greatest value
    uint16_t confined_steps;    // of the stalled steps, those that it has spent near `stall_centre`
    uint16_t jammed_steps;      // since it, or any agent ahead of it in the same jam, was last seen to get on
    uint16_t borrowed_priority; // that it has above its own, from agents that have kept it waiting
    Point stall_centre;
    float least_left;  // the shortest that its route has been, in metres
    nfk_agent awaited; // the agent that is in its way, or whose turn it is
    uint8_t hindrance;
    uint8_t bypasses, escorts; // that have failed to bring it nearer
    bool may_settle;           // its goal is near and taken, so it is slow to push
} Progress;

// How an agent makes its way through a crowd. flow/outlook.c keeps it.
typedef struct {
    Heading lane;          // the direction that it takes; zero to head for its next point
    float momentum;        // metres that it has lately walked on among agents that go another way
    uint8_t contest;       // above 0 while it knows of a contested jam ahead. It falls each time that it is passed on
    uint8_t skipped_looks; // checks at which it will not look ahead, or only glance
    bool is_in_street;     // among others who may come against it: see flow/side.h
    bool sees_crowd;       // ahead, so that another route may be quicker
} Flow;

// What avoidance has made of an agent's preferred velocity. follow/move_kernel.h keeps it.
typedef struct {
    Vec2f velocity, facing; // the desired ones
    Vec2f shove;            // the velocity at which others push it along; zero unless it stands or defers
    float frustration;      // from 0 to 1: the share of its speed that others have lately cost it
    uint16_t calm_steps;    // since it was last shoved
    bool is_clear;          // it overlapped nobody in its last step, so it is in no pile
} Avoidance;

// An agent with low detail naps between its turns: see detail.h.
typedef struct {
    bool has_begun;   // since it was last steered
    uint8_t moved_at; // then, the low byte of that step's number
    uint8_t steps;    // that it had napped for, when it was last steered
} Nap;

typedef enum {
    REST_NONE,      // it has no place of its own yet
    REST_HOME,      // it stands at its place
    REST_DISPLACED, // it waits for the chance to go back
    REST_RETURNING,
    REST_CLOSING // it was crowded out, and now walks on to its goal
} RestStatus;

// Where an agent belongs while it has no order. follow/rest.c keeps it.
typedef struct {
    Whereabouts place;
    uint8_t tries; // since an agent with an order last came by
    uint8_t status;
} RestPlace;

typedef enum {
    DUTY_NONE,
    DUTY_MAKE_WAY, // it walks to `target` and stands there, for another agent's escort
    DUTY_RETREAT,  // the same, for its own
    DUTY_PASS      // it follows its route
} DutyKind;

// An agent's part in an escort, which overrides its order. resolve/ gives it out.
typedef struct {
    Point target;
    float metres; // when making way, to the free spot that it moves up to; when passing, of route at which it stops
    uint8_t kind;
    bool is_wedged; // nobody in the escort is moving, so it wants space round it
} Duty;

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
    Nap nap;
    float speed;
    Vec2f look; // the direction to face, wherever it walks; zero to face the way it goes
    Avoidance avoidance;
    Progress progress;
    Order order;
    Flow flow;
    Duty duty;

    RestPlace rest;
    PassageClaim claim;
} Walker;

static inline double acceleration_of(const MoveSettings *move_settings) {
    return move_settings->acceleration > 0 ? move_settings->acceleration
                                           : max_of(USUAL_ACCELERATION, move_settings->speed / SPEEDING_SECONDS);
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
    return walker->rest.status >= REST_RETURNING;
}

static inline bool has_order(const Walker *walker) {
    return (walker->route.ahead != NONE && !is_returning(walker)) || walker->activity == NFK_ACTIVITY_PLANNING;
}

static inline int32_t priority_of(const Walker *walker) {
    return (int32_t)min_of(walker->priority + walker->progress.borrowed_priority, MAX_PRIORITY);
}

// In m/s.
static inline double ordered_speed(const Walker *walker) {
    return walker->order.speed > 0 ? min_of(walker->order.speed, walker->speed) : walker->speed;
}

static inline bool has_lane(const Walker *walker) {
    return walker->flow.lane.x != 0 || walker->flow.lane.z != 0;
}

static inline bool is_blocked(const Walker *walker) {
    return walker->progress.hindrance == HINDRANCE_BLOCKED;
}

// Whether it has left its route to make room for an escort.
static inline bool is_off_route(const Walker *walker) {
    return walker->duty.kind == DUTY_MAKE_WAY || walker->duty.kind == DUTY_RETREAT;
}

static inline bool have_same_goal(const Walker *a, const Walker *b) {
    return a->order.leader.id == b->order.leader.id &&
           (a->order.leader.id || same_point3(a->order.goal, b->order.goal));
}

static inline bool needs_path(const Walker *walker) {
    return walker->planning.need >= NEED_REPAIR;
}

static inline bool is_dearer_than_route(const Mesh *mesh, const Walker *walker, NavLocation location) {
    return walker->route.point.dearer >> mesh->polygons.items[location.polygon].terrain & 1;
}

// Asks for a way to the walker's goal, which has just changed.
static inline void note_new_goal(Walker *walker) {
    bool has_sound_route =
        walker->route.ahead != NONE && (walker->planning.need == NEED_NOTHING || walker->planning.need == NEED_REPAIR);
    walker->planning.need = has_sound_route ? NEED_REPAIR : NEED_PATH;
}

// Notes that the goal has moved a little. On a way round a blocker the agent gets no new path for that, since it would
// lead back to the blocker.
static inline void note_drift(Walker *walker, double metres) {
    walker->planning.drift += (float)metres;
    bool is_free = walker->progress.bypasses == 0 ||
                   walker->planning.drift > route_left(&walker->route, metres_of(walker->location.at));
    if (is_free && walker->planning.need != NEED_BYPASS) note_new_goal(walker);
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
    if (walker->planning.is_chosen && doubt != DOUBT_OUTDATED) return;
    if (doubt > walker->planning.doubt) walker->planning.doubt = doubt;
}

// The slot of the agent that this one waits for, or NONE.
static inline uint32_t awaited_slot(const Entities *entities, const Walker *walker) {
    bool waits = is_under_way(walker) && (walker->progress.hindrance != HINDRANCE_NONE || is_waiting(&walker->claim));
    return waits || walker->duty.kind == DUTY_MAKE_WAY ? slot_of(entities, walker->progress.awaited) : NONE;
}

// Time spent in a queue that moves, or on a link, does not count towards being stuck.
static inline void excuse_wait(Walker *walker) {
    walker->progress.stalled_steps = 0;
    walker->progress.jammed_steps = 0;
}

static inline void note_progress(Walker *walker, double left) {
    excuse_wait(walker);
    walker->progress.overdue_steps = 0;
    walker->progress.least_left = (float)left;
    walker->progress.bypasses = walker->progress.escorts = 0;
    if (is_blocked(walker)) walker->progress.hindrance = HINDRANCE_NONE;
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
