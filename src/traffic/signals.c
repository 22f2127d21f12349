// Signals run through their plans by the world's clock.
#include "traffic/traffic.h"

uint32_t nf_planned_phase(const Network *network, uint32_t signal, double time) {
    const Signal *plan = &network->signals.items[signal];
    const SignalPhase *phases = &network->phases.items[plan->phases.first];
    double clock = time - plan->offset + 1e-6; // steps that add up to a phase must end it, despite rounding
    double left = clock - plan->cycle * floor(clock / plan->cycle);
    uint32_t phase = 0;
    for (; phase + 1 < plan->phases.count && left >= phases[phase].seconds; phase++) left -= phases[phase].seconds;
    return phase;
}

void nf_signals_step(City *city) {
    for (uint32_t i = 0; i < city->traffic->signals.count; i++) {
        SignalState *signal = &city->traffic->signals.items[i];
        uint32_t phase = signal->held ? signal->phase : nf_planned_phase(city->network, i, city->time + city->seconds);
        if (phase != signal->phase) nf_announce(city, NULL, NFK_EVENT_SIGNAL, NFK_CAUSE_NONE, i + 1);
        signal->phase = phase;
    }
}
