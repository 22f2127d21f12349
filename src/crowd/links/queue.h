// Queues at off-mesh links. Each step lists the agents that approach a link, and admits some of them to its entry:
//   narrow.c  one at a time, at a link with no width
//   wide.c    side by side, at a wide link or a jump that the bake found
//   lift.c    as a party, at a lift that takes several
// The others stand back, so that an agent from the far end has room to land, and apart from each other, so that it can
// walk out between them.
#pragma once

#include "crowd/links/links.h"

#define STANDOFF 4.5      // radii from the entry at which the first agent waits
#define READY_SECONDS 0.5 // of walking from the standoff, within which a walker is ready for its turn
#define IMPATIENCE 0.75   // seconds until an agent lands beside a taken exit, or crosses on an old path
#define LONGEST_TURN 3    // seconds without a crossing, after which the other end has its turn

static inline Walker *walker_of(const CrowdStep *step, const LinkApproach *approach) {
    return &step->crowd->walkers.items[approach->slot];
}

static inline const Body *body_of(const CrowdStep *step, const LinkApproach *approach) {
    return &step->context.entities->bodies.items[approach->slot];
}

// The agent's stopping distance, in metres.
static inline double runout_of(const CrowdStep *step, const Walker *walker) {
    double speed = length(widen(walker->avoidance.velocity));
    return speed * speed / (2 * acceleration_of(move_settings_of(step->crowd, walker))) + speed * step->context.seconds;
}

// Metres from the entry at which the first agent waits.
static inline double standoff_for(const CrowdStep *step, const LinkApproach *approach) {
    return STANDOFF * body_of(step, approach)->radius + approach->car_radius;
}

static inline bool is_ready(const CrowdStep *step, const LinkApproach *approach) {
    const Walker *walker = walker_of(step, approach);
    return approach->away <= standoff_for(step, approach) + runout_of(step, walker) + READY_SECONDS * walker->speed;
}

static inline bool awaits_path(const Crowd *crowd, uint32_t slot) {
    const Walker *walker = &crowd->walkers.items[slot];
    bool is_searching = is_searched_for(crowd, slot) && crowd->request.doubt != DOUBT_ROUGH;
    return walker->planning.need != NEED_NOTHING || walker->planning.doubt == DOUBT_OUTDATED || is_searching;
}

// Whether the agent is near enough to its entry to start. Unless it `must_reach` the entry, an agent that has been
// held up may start from beside it.
bool nf_crowd_is_at_entry(const CrowdStep *step, const LinkApproach *approach, bool must_reach);

// Has an agent wait, once it is at the standoff or behind another. Call it for a link's agents in order of rank.
void nf_crowd_line_up(const CrowdStep *step, const LinkApproach *approach);

// An agent has found no room to land for so many steps. It says `stuck` once, when they have grown too many. If
// those who were sent to its goal reach back to the landing, it has come as near as it can.
void nf_crowd_note_no_landing(CrowdStep *step, const LinkApproach *approach, uint32_t steps);

// These take the approaches to one link, in order of rank.
void nf_crowd_serve_narrow_link(CrowdStep *step, const LinkApproach *first, const LinkApproach *end);
void nf_crowd_serve_lift(CrowdStep *step, const LinkApproach *first, const LinkApproach *end);

// This takes the approaches to all wide links, in order of rank.
void nf_crowd_serve_wide_links(CrowdStep *step, const LinkApproach *first, const LinkApproach *end);
