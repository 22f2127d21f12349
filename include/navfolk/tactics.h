// Tactics: picking where to stand, spots to use, and squads. docs/tactics.md shows how brains use them.
#ifndef NAVFOLK_TACTICS_H
#define NAVFOLK_TACTICS_H

#include "navfolk/brain.h"

#define NFK_MAX_CANDIDATES 128 // of one pick
#define NFK_MAX_SPOTS 65536
#define NFK_MAX_SQUAD_SIZE 32

// Names a spot. An id of zero is null. Once the spot is destroyed, calls that take it return NFK_STALE.
typedef struct nfk_spot {
    uint32_t id;
} nfk_spot;

// A spot is room for one agent at something that it can use, such as a bed, or one seat of a bench. A brain's `use`
// node finds a vacant one by a tag, claims it, walks to it and faces its way.
typedef struct nfk_spot_def {
    uint32_t size;
    uint32_t enabled;  // 0: brains do not find it; default 1
    const char *name;  // copied; the seats of a bench may share one; default none
    const char *tags;  // copied; words with spaces between, such as "seat meal"
    nfk_vec3 position; // where its user stands. It serves agents whose navmesh is within 1 m, or their radius if more
    nfk_vec3 facing;   // a direction along the ground; default zero: any
    uint64_t teams;    // whose brains find it, a bit each; default NFK_ALL_TEAMS
} nfk_spot_def;

NFK_API void nfk_spot_def_init(nfk_spot_def *def, uint32_t size);

static inline nfk_spot_def nfk_spot_defaults(void) {
    nfk_spot_def def;
    nfk_spot_def_init(&def, sizeof def);
    return def;
}

// `spot` may be null. Destroying a spot ends any claim on it, and the node that held the claim fails.
NFK_API nfk_status nfk_spot_create(nfk_world *world, const nfk_spot_def *def, nfk_spot *spot);
NFK_API nfk_status nfk_spot_destroy(nfk_world *world, nfk_spot spot);

// Get the definition, edit it and set it. Its texts are good until the world next changes. Moving or disabling a spot
// ends any claim on it.
NFK_API nfk_status nfk_spot_get_def(nfk_world *world, nfk_spot spot, nfk_spot_def *def, uint32_t size);
NFK_API nfk_status nfk_spot_set_def(nfk_world *world, nfk_spot spot, const nfk_spot_def *def);

// Copies up to `capacity` handles, oldest first. Returns how many spots there are.
NFK_API uint32_t nfk_spot_list(const nfk_world *world, nfk_spot *spots, uint32_t capacity);

// The agent that has claimed the spot, or null.
NFK_API nfk_agent nfk_spot_holder(const nfk_world *world, nfk_spot spot);

// Claims a spot for an agent, such as the player, and takes it from any other. An agent has one claim at a time. This
// one lasts until the agent dies or its brain makes another, or until the game passes a null spot.
NFK_API nfk_status nfk_agent_claim(nfk_world *world, nfk_agent agent, nfk_spot spot);

// A spot, or a position in the open, that others leave to one agent.
typedef struct nfk_claim {
    uint32_t is_held; // 0 if the agent has no claim
    nfk_spot spot;    // or null
    nfk_vec3 position;
} nfk_claim;

NFK_API nfk_status nfk_agent_get_claim(nfk_world *world, nfk_agent agent, nfk_claim *claim, uint32_t size);

// A position query, as a brain's `pick` node makes it: sources offer candidates, and measures filter and score them.
//
//     const nfk_brain_line lines[] = {
//         NFK_BRAIN_NODE(0, "cover"), NFK_BRAIN_NUMBER("radius", 15),
//         NFK_BRAIN_NODE(0, "path"), NFK_BRAIN_NUMBER("weight", -1),
//     };
typedef struct nfk_pick_def {
    uint32_t size;
    const nfk_brain_line *lines; // the sources and measures, at depth 0, with their parameters
    uint32_t line_count;
    uint32_t line_stride; // default sizeof(nfk_brain_line)
    nfk_value target;     // an agent or a point for `target` to mean; default unset: that of the agent's brain
} nfk_pick_def;

NFK_API void nfk_pick_def_init(nfk_pick_def *def, uint32_t size);

static inline nfk_pick_def nfk_pick_defaults(void) {
    nfk_pick_def def;
    nfk_pick_def_init(&def, sizeof def);
    return def;
}

typedef struct nfk_candidate {
    nfk_vec3 position;
    nfk_agent agent; // if the candidate is one
    nfk_spot spot;   // likewise
    double score;
    const char *rejected_by; // a measure, "cover", "claimed" or "unreachable"; null if it passed. Good for ever
} nfk_candidate;

// Picks for an agent, which needs no brain, and changes nothing. `best` gets the winner. NFK_NOT_FOUND if none passes.
// It measures no more than it must to be sure of the best.
NFK_API nfk_status nfk_agent_pick(nfk_world *world, nfk_agent agent, const nfk_pick_def *def, nfk_candidate *best,
                                  uint32_t size);

// Measures every candidate, and copies up to `capacity`: the best first, and the rejected last. `count` gets how many
// there are. A null definition stands for the last pick of the agent's brain, made again as things are now.
NFK_API nfk_status nfk_agent_get_candidates(nfk_world *world, nfk_agent agent, const nfk_pick_def *def,
                                            nfk_candidate *candidates, uint32_t capacity, uint32_t stride,
                                            uint32_t *count);

// Puts an agent that has a brain in the squad of that name, or in none if the name is null or empty. The members of a
// squad tell each other of every enemy that they see, take turns at tokens, and keep one value for each shared
// variable, which a newcomer takes over. An agent leaves its squad when it loses its brain, but not when it dies.
NFK_API nfk_status nfk_agent_set_squad(nfk_world *world, nfk_agent agent, const char *squad);

// Copies up to `capacity` members. Returns how many the squad has.
NFK_API uint32_t nfk_squad_members(const nfk_world *world, const char *squad, nfk_agent *members, uint32_t capacity);

// Gives an agent's brain an enemy as its target, and tells it where that enemy is now. This overrules the brain's own
// choice until either dies, the brain is paused, or the game passes a null target.
NFK_API nfk_status nfk_agent_set_target(nfk_world *world, nfk_agent agent, nfk_agent target);

#endif
