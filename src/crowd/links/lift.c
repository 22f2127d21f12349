// A lift that takes several agents. The nearest at one end gather round its entry, leave together, and land as they
// stood. Nobody boards until they have landed, and then the other end has its turn if anyone waits there.
//
// The lift cannot be held up for good: it leaves with those aboard once the first has waited for LONGEST_TURN, and an
// end where nobody gets aboard or has room to land loses its turn after twice that.
#include "crowd/follow/follow.h"
#include "crowd/links/queue.h"

#define SECONDS_TO_JOIN 2 // of walking from the standoff, within which an agent is waited for

// The agents at one end who may take the next ride.
typedef struct {
    uint32_t count, aboard;
    const LinkApproach *last; // every agent up to this one that may join has joined
} Party;

static bool may_join(const CrowdStep *step, const LinkApproach *approach, uint8_t end) {
    double reach = standoff_for(step, approach) + SECONDS_TO_JOIN * walker_of(step, approach)->speed;
    return approach->end == end && approach->away <= reach + approach->car_radius;
}

static bool is_aboard(const CrowdStep *step, const LinkApproach *approach) {
    const Walker *walker = walker_of(step, approach);
    return is_link_entry(&walker->route.point) && approach->away <= max_of(approach->car_radius, 0.1) &&
           nf_crowd_sees_way(step, walker, 2 * approach->away);
}

static Party gather_party(const CrowdStep *step, const LinkApproach *first, const LinkApproach *end, uint8_t at_end) {
    uint32_t capacity = live_link(step->links, first->link)->capacity;
    Party party = {0};
    for (const LinkApproach *approach = first; approach < end && party.count < capacity; approach++) {
        if (!may_join(step, approach, at_end)) continue;
        party.count++;
        party.aboard += is_aboard(step, approach);
        party.last = approach;
    }
    return party;
}

// Starts the crossing of a rider, which takes as long as that of the rider before.
static bool take_aboard(CrowdStep *step, const LinkApproach *rider, bool is_first) {
    const Walker *walker = walker_of(step, rider);
    Vec2 shift = metres_of(offset(walker->route.point.place.at, walker->location.at));
    if (!nf_crowd_start_crossing(step, rider, shift, true)) return false;
    Crossing *crossing = &step->crowd->crossings.items[step->crowd->crossings.count - 1];
    if (!is_first) crossing->seconds = crossing[-1].seconds;
    return true;
}

// Returns whether anyone has left.
static bool depart(CrowdStep *step, const LinkApproach *first, const Party *party, const LinkTurn *turn) {
    const LinkApproach *left_behind = NULL;
    bool has_left = false;
    for (const LinkApproach *rider = first; rider <= party->last; rider++) {
        if (!may_join(step, rider, turn->end) || !is_aboard(step, rider)) continue;
        if (take_aboard(step, rider, !has_left)) {
            has_left = true;
        } else if (!left_behind) {
            left_behind = rider;
        }
    }
    if (left_behind && !has_left) nf_crowd_note_no_landing(step, left_behind, turn->waited);
    return has_left;
}

static bool is_away(const Crowd *crowd, nfk_link link) {
    for (uint32_t i = 0; i < crowd->crossings.count; i++) {
        if (crowd->crossings.items[i].link.id == link.id) return true;
    }
    return false;
}

// Returns the party that is boarding, which is empty if the lift is away or has just left.
static Party run_lift(CrowdStep *step, const LinkApproach *first, const LinkApproach *end) {
    LinkTurn *turn = &live_link(step->links, first->link)->turn;
    if (is_away(step->crowd, first->link)) return (Party){0};
    Party party = gather_party(step, first, end, turn->end);
    Party opposite = gather_party(step, first, end, !turn->end);
    if (opposite.count > 0 && (party.count == 0 || turn->waited * step->context.seconds >= 2 * LONGEST_TURN)) {
        *turn = (LinkTurn){.end = !turn->end};
        party = opposite;
    }
    turn->waited = party.aboard > 0 || opposite.count > 0 ? turn->waited + 1 : 0;
    bool is_due = party.aboard == party.count || turn->waited * step->context.seconds >= LONGEST_TURN;
    if (party.aboard == 0 || !is_due || !depart(step, first, &party, turn)) return party;
    *turn = (LinkTurn){.end = !turn->end};
    return (Party){0};
}

void nf_crowd_serve_lift(CrowdStep *step, const LinkApproach *first, const LinkApproach *end) {
    NF_ASSERT(first < end && first->link.id == end[-1].link.id);
    Party party = run_lift(step, first, end);
    for (const LinkApproach *approach = first; approach < end; approach++) {
        Walker *walker = walker_of(step, approach);
        bool is_boarding = party.last && approach <= party.last && may_join(step, approach, party.last->end);
        if (walker->link_state == LINK_STATE_CROSSING) continue;
        if (!is_boarding) {
            nf_crowd_line_up(step, approach);
        } else if (is_aboard(step, approach)) {
            excuse_wait(walker); // it presses on to make room, which is not being stuck
        }
    }
}
