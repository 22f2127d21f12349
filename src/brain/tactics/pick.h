// A pick chooses a position, a spot or an agent. Its sources (nodes/sources.c) offer candidates, and its measures
// (nodes/measures.c) filter and score them. The same measures score a utility's options, and serve as conditions.
//
// Rays and searches cost far more than anything else, so they are put off. Every candidate first gets the cheap
// measures, and the best score that the others could still give it. Candidates are then finished in that order, until
// none is left that could win. The result is the same as if every one had been measured.
#pragma once

#include "brain/tactics/tactics.h"

#define MAX_ROOM 20.0   // metres beyond which claims do not concern a candidate
#define ITEMS_A_WORK 32 // looking at this many claims or spots takes about as long as visiting a polygon
#define USUAL_REACH 50  // metres within which nodes look for spots, unless they are told otherwise

// From the worst value to the best.
typedef enum { CURVE_LINEAR = 1, CURVE_SQUARE, CURVE_ROOT, CURVE_SMOOTH } Curve;

// A measure's own parameters come first, and then those that all have.
enum { OWN_PARAMETERS = 2, AT_MIN = OWN_PARAMETERS, AT_MAX, AT_WEIGHT, AT_WORST, AT_BEST, AT_CURVE };

struct Candidate {
    Vec3 position;
    NavLocation location; // its polygon is NONE for an agent
    uint32_t agent;       // a slot, or NONE
    nfk_spot spot;
    const Node *source;
    const char *rejected_by; // or null
    double away;             // metres from its source's centre while it is offered, and then from the agent
    double room;             // metres that the agent would have to spare from the nearest claim of another
    double score;            // from the measures so far
    double bound;            // the most that it could score; -HUGE_VAL once it is finished or rejected
};

// A measure's node, with its arguments worked out.
struct Measure {
    const Node *node;
    bool is_known;                  // every place that it names is
    uint32_t subject;               // the slot of the agent that the first place stands for, or NONE
    Vec3 places[OWN_PARAMETERS];    // by parameter, for those that take a place
    double numbers[OWN_PARAMETERS]; // and for those that take a number or a flag
    double min, max, weight, worst, best;
    bool filters, has_curve;
};

struct Pick {
    AgentContext *agent;
    Candidate *candidates;
    uint32_t count;
    bool knows_room; // of its candidates

    // While a source offers.
    const Node *source;
    uint32_t first, limit; // of its candidates
    double reach;          // metres from its centre beyond which it need offer nothing
    Candidate *farthest;   // of its candidates, once it has as many as it may

    // The last path that a measure has asked for.
    const Candidate *way_to;
    const PathQuery *way;
};

// Says that the present source will keep its nearest `count` candidates within `reach` metres.
void nf_begin_offers(Pick *pick, double count, double reach);

// The candidate needs only its position, `away`, and whichever of a location, an agent and a spot it has.
void nf_offer(Pick *pick, Candidate candidate);

static inline Candidate candidate_at(const Mesh *mesh, NavLocation location, Vec3 centre) {
    Vec3 position = position_of(mesh, location);
    return (Candidate){position, location, NONE, .away = distance3(position, centre)};
}

// Fills in each candidate's `room`.
void nf_measure_room(const AgentContext *agent, Candidate *candidates, uint32_t count);

// The same on demand, since it looks at every claim and most picks do not need it.
double nf_room_of(Pick *pick, const Candidate *candidate);

// Makes a node's pick, and returns false if no candidate passes.
bool nf_pick_best(AgentContext *agent, const Node *node, Candidate *best);

// Measures all of a node's candidates, and returns how many there are: the best first, and the rejected last.
uint32_t nf_pick_all(AgentContext *agent, const Node *node, Candidate candidates[NFK_MAX_CANDIDATES]);

// Null if the agent's brain has made none.
static inline const Node *last_pick_of(const AgentContext *agent) {
    uint32_t number = agent->instance->last_pick;
    return number ? &agent->nodes[brain_of(agent->step->brains, agent->instance)->first_node + number - 1] : NULL;
}

// Measures the agent itself. Returns whether it passes, and adds to `score`.
bool nf_measure_self(AgentContext *agent, const Node *node, double *score);

// Whether an option of a utility may be chosen now. `score` gets its score, without any inertia.
bool nf_score_option(AgentContext *agent, const Node *utility, const Node *option, double *score);

// Visits the spots with a tag that the agent may claim, within `pick->reach` of a centre.
typedef struct {
    const char *tag;
    Vec3 centre;
    uint32_t next, visited;
    nfk_symbol last_tags; // that were compared; neighbours mostly have the same
    bool last_matched;
} SpotScan;

const Spot *nf_next_vacant_spot(const Pick *pick, SpotScan *scan);

// Rows of several tables have these.
void nf_offer_spots(Pick *pick, const Node *node);
double nf_measure_cover(Pick *pick, const Measure *measure, const Candidate *candidate);

// clang-format off
#define SPOT_PARAMETERS {"tag", TAKES_NAME, REQUIRED}, {"radius", TAKES_AMOUNT, USUAL_REACH}, {"around", TAKES_PLACE, PLACE_HERE}
// clang-format on
