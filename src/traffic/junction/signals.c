// Signals. A fixed plan runs by the world's clock. An actuated one counts its own time, and holds a green for as long
// as cars keep coming, by SUMO's rules (https://sumo.dlr.de/docs/Simulation/Traffic_Lights.html).
#include <string.h>

#include "traffic/drive/lanes.h"

// Seconds.
#define ROUNDING 1e-6     // steps that add up to a phase must end it all the same
#define DETECTOR_LEAD 2.0 // of driving, from a detector to its stop line
#define MAX_GAP 3.0       // between two cars at a detector, beyond which a green ends
#define PASSING_TIME 1.9  // that each car of a queue takes to pass

#define QUEUE_SPACING 7.5 // metres

static const SignalPhase *phase_at(const Network *network, const Signal *plan, uint32_t phase) {
    NF_ASSERT(phase < plan->phases.count);
    return &network->phases.items[plan->phases.first + phase];
}

static const char *lights_at(const Network *network, const Signal *plan, uint32_t phase) {
    return &network->texts.items[phase_at(network, plan, phase)->lights];
}

SignalState nf_planned_state(const Network *network, uint32_t signal, double time) {
    NF_ASSERT(signal < network->signals.count && network->signals.items[signal].cycle > 0);
    const Signal *plan = &network->signals.items[signal];
    const SignalPhase *phases = phase_at(network, plan, 0);
    double clock = time - plan->offset + ROUNDING;
    double gone = clock - plan->cycle * floor(clock / plan->cycle);
    uint32_t phase = 0;
    for (; phase + 1 < plan->phases.count && gone >= phases[phase].seconds; phase++) gone -= phases[phase].seconds;
    if (!plan->is_actuated)
        return (SignalState){.phase = phase, .steady_until = time + phases[phase].seconds - gone - 1e-3};
    bool is_fixed = phases[phase].min_seconds == phases[phase].max_seconds;
    return (SignalState){.phase = phase, .began = is_fixed ? time - max_of(gone - ROUNDING, 0) : time};
}

// A detector counts only while every turn from its lane may go, since it cannot tell which one a car will take. A turn
// that must give way is enough only on a road of one lane.
static bool is_served(const Network *network, const Lane *lane, const char *lights, uint32_t signal) {
    bool has_right_of_way = network->roads.items[lane->road].lanes.count == 1;
    for (uint32_t i = 0; i < lane->exits.count; i++) {
        const Lane *exit = lane_at(network, connector_in(network, lane->exits, i));
        if (exit->kind != CONNECTOR_TURN || exit->signal != signal) continue;
        if (lights[exit->light] != 'G' && lights[exit->light] != 'g') return false;
        has_right_of_way = has_right_of_way || lights[exit->light] == 'G';
    }
    return has_right_of_way;
}

// The detector lies near enough for a standing queue to move over it within the shortest green. Where that is before
// the lane's start, cars are known by their claims.
static bool detects_car(const TrafficContext *context, uint32_t turn, double min_seconds) {
    uint32_t index = lane_of(context, turn)->from;
    const Lane *lane = lane_of(context, index);
    double lead = min_of(DETECTOR_LEAD * lane->speed, (min_seconds / PASSING_TIME + 0.5) * QUEUE_SPACING);
    double detector = max_of(lane->length - lead, 0);
    for (uint32_t node = lane_state(context, index)->first; node != NONE && node_at(context, node) >= detector;
         node = neighbours_of(context, node)->behind) {
        const Vehicle *car = node_car(context, node);
        if (node_at(context, node) - car->length - car->speed * context->step.seconds <= detector) return true;
    }
    const Claim *claim = lead > lane->length ? claim_at(context, lane_state(context, turn)->claims) : NULL;
    for (; claim; claim = claim_at(context, claim->next_on_lane)) {
        if (within(progress_of(context, claim), -lead, -lane->length)) return true;
    }
    return false;
}

// The lane before the signal's turn with this index, if that phase serves it; otherwise NONE.
static uint32_t served_lane(const TrafficContext *context, uint32_t signal, uint32_t index, uint32_t phase) {
    const Network *network = context->network;
    const Signal *plan = &network->signals.items[signal];
    const Lane *turn = lane_of(context, network->signalled.items[plan->lanes.first + index]);
    bool is_it = turn->kind == CONNECTOR_TURN &&
                 is_served(network, lane_of(context, turn->from), lights_at(network, plan, phase), signal);
    return is_it ? turn->from : NONE;
}

static bool has_traffic(const TrafficContext *context, uint32_t signal, uint32_t phase) {
    const Network *network = context->network;
    const Signal *plan = &network->signals.items[signal];
    for (uint32_t i = 0; i < plan->lanes.count; i++) {
        uint32_t turn = network->signalled.items[plan->lanes.first + i];
        if (served_lane(context, signal, i, phase) != NONE &&
            detects_car(context, turn, phase_at(network, plan, phase)->min_seconds))
            return true;
    }
    return false;
}

static uint32_t usual_successor(const Network *network, const Signal *plan, uint32_t phase) {
    uint32_t next = phase_at(network, plan, phase)->next;
    return next ? next - 1 : (phase + 1) % plan->phases.count;
}

static bool is_green_phase(const char *lights) {
    return strpbrk(lights, "Gg") && !strchr(lights, 'y');
}

// The most steps for which a car has stood at a light that turns green if this phase comes next.
static uint32_t longest_wait_for(const TrafficContext *context, uint32_t signal, uint32_t phase) {
    const Network *network = context->network;
    const Signal *plan = &network->signals.items[signal];
    for (uint32_t i = 0; i < plan->phases.count && !is_green_phase(lights_at(network, plan, phase)); i++)
        phase = usual_successor(network, plan, phase);
    uint32_t longest = 0;
    for (uint32_t i = 0; i < plan->lanes.count; i++) {
        uint32_t lane = served_lane(context, signal, i, phase);
        uint32_t node = lane == NONE ? NONE : lane_state(context, lane)->first;
        const Vehicle *car = node == NONE ? NULL : node_car(context, node);
        if (car && car->wait == NFK_WAIT_SIGNAL && car->steps_stood > longest) longest = car->steps_stood;
    }
    return longest;
}

static uint32_t choose_successor(const TrafficContext *context, uint32_t signal, uint32_t phase) {
    const Signal *plan = &context->network->signals.items[signal];
    uint64_t alternatives = phase_at(context->network, plan, phase)->alternatives;
    uint32_t best = usual_successor(context->network, plan, phase);
    uint32_t longest = alternatives ? longest_wait_for(context, signal, best) : 0;
    for (uint32_t other = 0; alternatives && other < plan->phases.count; other++, alternatives >>= 1) {
        uint32_t steps = alternatives & 1 ? longest_wait_for(context, signal, other) : 0;
        if (steps <= longest) continue;
        longest = steps;
        best = other;
    }
    return best;
}

// A phase that follows itself is not begun again, so it ends as soon as another is wanted.
static SignalState actuate(const TrafficContext *context, uint32_t signal, SignalState state, double now) {
    const SignalPhase *phase = phase_at(context->network, &context->network->signals.items[signal], state.phase);
    double shown = now - state.began + ROUNDING;
    if (shown < phase->max_seconds && phase->min_seconds < phase->max_seconds &&
        shown >= phase->min_seconds - MAX_GAP && has_traffic(context, signal, state.phase))
        state.extended_until = now + MAX_GAP;
    if (shown < phase->min_seconds || (now < state.extended_until && shown < phase->max_seconds)) return state;
    uint32_t next = choose_successor(context, signal, state.phase);
    if (next == state.phase) return state;
    // A phase that ran out within the step passes the rest on, so that a cycle keeps its length at any step rate.
    double ended = state.began + phase->max_seconds;
    return (SignalState){.phase = next, .began = within(now - ended, 0, context->step.seconds) ? ended : now};
}

static void show_lights(TrafficContext *context, uint32_t signal) {
    Span lanes = context->network->signals.items[signal].lanes;
    for (uint32_t i = 0; i < lanes.count; i++) {
        uint32_t lane = context->network->signalled.items[lanes.first + i];
        lane_state(context, lane)->light = light_of(context, lane_of(context, lane));
    }
}

void nf_signals_step(TrafficContext *context) {
    double now = context->time + context->step.seconds;
    SignalState *states = context->traffic->signals.items;
    for (uint32_t i = 0, count = context->traffic->signals.count; i < count; i++) {
        if (now < states[i].steady_until && states[i].is_shown) continue;
        SignalState before = states[i];
        if (!before.held) {
            states[i] = context->network->signals.items[i].is_actuated ? actuate(context, i, before, now)
                                                                       : nf_planned_state(context->network, i, now);
        }
        bool has_changed = states[i].phase != before.phase;
        if (has_changed) nf_post_traffic_event(context, NULL, NFK_EVENT_SIGNAL, NFK_CAUSE_NONE, i + 1);
        if (has_changed || !before.is_shown) show_lights(context, i);
        states[i].is_shown = true;
    }
}
