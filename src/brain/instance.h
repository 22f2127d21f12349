// One agent's run of a brain.
//
// What varies in size from brain to brain is in 32-bit cells. An instance's block of cells holds, in order:
//
//     its variables
//     when it entered each of the states round its innermost, by depth
//     a timer for each node that has USES_TIMER, and among those the signals that wait, with zeros after the last
//     the progress of each node of its states' trees, conditions aside, the outermost first; states and nodes
//     that never run together share these cells
//     the legs of its route
#pragma once

#include "base/compact.h"
#include "brain/compile/library.h"
#include "entity/step_context.h"
#include "navfolk/patrol.h"

#define MAX_SIGNALS 4       // that can wait for one agent's next step; saves hold so many, so it may only rise
#define MAX_LEG_SECONDS 1e6 // for a leg's duration, and for the wait at its end
#define LEG_CELLS 4         // a point, and a wait in milliseconds
#define CAUSE_BITS 2
#define NODE_BITS 12

// Saves hold the numbers of these three enums, so they must never change.
typedef enum { RUNNING = 0, SUCCEEDED = 1, FAILED = 2 } Outcome;

typedef enum {
    TRANSITION_NONE = 0,
    TRANSITION_BY_CONDITION = 1,
    TRANSITION_BY_RESPAWN = 2,
    TRANSITION_BY_NEW_BRAIN = 3
} TransitionCause;

// Who chose an agent's target: tactics/targets.c, a `pick` node, or the game.
typedef enum { TARGET_AUTOMATIC = 0, TARGET_PICKED = 1, TARGET_GIVEN = 2 } TargetSource;

// A transition that an agent has taken. `what` has the cause in its low bits, and a subject above them. If a condition
// held, the subject is that node, which implies where it led, and above that the state that the agent left; both are
// counted from the brain's first. Every other cause leads to the start state, and its subject is the symbol of the
// state that the agent left.
typedef struct {
    Tick when;
    uint32_t what;
} TransitionRecord;

typedef struct {
    bool active : 1;       // the slot has a brain
    bool paused : 1;       // by the host
    bool target_dead : 1;  // the last target died or was removed
    bool has_signals : 1;  // some wait in its cells
    bool stopped_by_death; // the tree has been cancelled, and the brain will restart when the agent respawns
    uint8_t target_source;
    bool has_seen;   // `last_seen` is valid
    bool goes_back;  // the agent is walking its route in reverse
    uint8_t outcome; // of the tree, in the last step
    uint8_t route_mode;
    uint8_t brain;       // an index into the library's brains
    uint32_t state;      // the innermost; an index into the library's states
    uint32_t first_cell; // of its block in the pool
    nfk_agent target;
    Whereabouts last_seen;   // where the agent last sensed a target
    Tick since;              // when the innermost state was entered
    uint16_t leg_count, leg; // the two are equal at the end of a route that is walked once
    uint16_t objective;      // a zone, counted from 1; 0 for none
    uint16_t waypoint;       // of the patrol group, that the agent walks to, counted from 1; 0 for none
    nfk_symbol group;        // the patrol group
    nfk_symbol squad;        // or 0
    uint16_t failure;        // the leaf that last failed, counted from 1 at the brain's first node; 0 for none
    uint16_t last_pick;      // the node that last picked, likewise
    uint32_t group_hint;     // see patrol_group_by_hint; not saved
    uint32_t last_ticket;
    TransitionRecord history[NFK_MAX_TRANSITIONS]; // the latest first
} BrainInstance;

_Static_assert(NFK_MAX_BRAINS <= UINT8_MAX + 1 && NFK_MAX_LEGS < UINT16_MAX && NFK_MAX_BRAIN_LINES <= 1 << NODE_BITS,
               "the limits must fit an instance's fields");

static inline TransitionRecord make_record(const StepContext *context, TransitionCause cause, uint32_t subject) {
    return (TransitionRecord){context->tick, subject << CAUSE_BITS | cause};
}

static inline TransitionCause cause_of(TransitionRecord record) {
    return (TransitionCause)(record.what % (1U << CAUSE_BITS));
}

// These two are for a transition by a condition.
static inline uint32_t condition_of(TransitionRecord record) {
    return (record.what >> CAUSE_BITS) % (1U << NODE_BITS);
}

static inline uint32_t state_left_by(TransitionRecord record) {
    return record.what >> (CAUSE_BITS + NODE_BITS);
}

// A leg of a route, in metres and seconds. `cells` are the leg's own.
nfk_leg nf_read_leg(const uint32_t *cells);
void nf_write_leg(uint32_t *cells, nfk_leg leg);

// A variable's value, with any point in metres. `cells` are the instance's whole block.
nfk_value nf_read_variable(const uint32_t *cells, const Variable *variable);
void nf_write_variable(uint32_t *cells, const Variable *variable, const nfk_value *value);

// Gives each variable of a brain its initial value.
void nf_reset_variables(uint32_t *cells, const BrainLibrary *library, const Brain *brain);

// A signal that is already there is not added twice. Returns false if there is no room.
bool nf_add_signal(nfk_symbol signals[MAX_SIGNALS], nfk_symbol name);
