// A planner answers requests at once, within one step and on any thread. It changes nothing but itself. In order, it
// tries to repair a route whose goal has moved, an exact search if that may be short, and the coarse graph.
#pragma once

#include "base/workers.h"
#include "crowd/plan/route.h"
#include "nav/coarse/search.h"

// The ends of one search.
typedef struct {
    bool active;    // there is a path to search for
    bool is_detour; // it ends on the agent's route, not at its goal
    bool is_barred; // it keeps clear of the known blockers
    uint8_t doubt;  // that it is to settle, if the agent already has a route that will do
    uint32_t slot;  // of its agent
    NavLocation start, goal;
    float longest; // if it is barred, the metres at which it gives up
    uint64_t work; // polygons searched so far, from which a load or a restore rebuilds the search
} PathRequest;

typedef struct {
    PathRequest request;
    uint8_t shortfall; // the cause that the agent's own goal cannot be reached, or 0
    bool awaits_tiles; // which may yet open a way there
} RequestDraft;

// A place in the queue. The agents of a party have one goal, and share a coarse search.
typedef struct {
    uint32_t slot;
    bool leads_party;
} QueuePlace;

typedef enum {
    ANSWER_NO_PATH,  // the draft says why
    ANSWER_BEST,     // as the exact search gives it
    ANSWER_ROUGH,    // from the coarse graph
    ANSWER_ENDING,   // a new end for the agent's route
    ANSWER_TOO_HARD, // it is left to the long search
} AnswerKind;

typedef struct {
    RequestDraft draft;
    AnswerKind kind;
    uint32_t from;     // the route point at which an ending starts
    uint32_t sketched; // as in a Path
    Range points;      // of the planner's
    uint64_t work;     // if this reaches the allowance that was left, the rest means nothing
} Answer;

typedef struct {
    const Memory *memory;
    PathQuery query;
    CoarseSearch coarse;
    bool has_party_search; // `coarse` was begun for the party in hand

    ARRAY(Answer) answers;
    NavLocations points;
    PathLegs legs;
    bool out_of_memory;
} Planner;

typedef struct CrowdStep CrowdStep;

void nf_planner_init(Planner *planner, const Memory *memory);

// Forgets its answers.
void nf_planner_clear(Planner *planner);

// Adds the answers to some whole parties, in order, until their work reaches the allowance. Returns that work. An
// answer that fits within a smaller allowance would have been the same with that one, so a planner may run ahead of
// others without changing any result.
uint64_t nf_planner_run(Planner *planner, const CrowdStep *step, const QueuePlace *places, uint32_t count,
                        uint64_t allowance);

// Acts on an answer. Call it on the calling thread. Returns false without memory.
bool nf_planner_deliver(const Planner *planner, const CrowdStep *step, const Answer *answer);

void nf_planner_free(Planner *planner);
