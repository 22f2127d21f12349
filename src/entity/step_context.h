// What every area sees of a step: its time, the entities, and where to find memory, threads and the event queue.
#pragma once

#include "base/random.h"
#include "entity/events.h"
#include "entity/spatial_index.h"
#include "navfolk/tasks.h"

#define LONGEST_TIME 1e15 // seconds; only a bound for reading
#define NEVER (-1.0)      // as a time that the host gives or gets
#define TURN_SPACING 0.27 // seconds, at most
#define MAX_TURN_PERIOD 8 // steps
#define SOON 1e-6         // seconds of slack, so that rounding never puts off a timer by a step

typedef struct {
    Entities *entities;
    const SpatialIndex *spatial; // of the agents; good only within a step
    const Memory *memory;
    Arena *arena; // has room only within a step
    const nfk_tasks *tasks;
    EventQueue *events;
    Symbols *symbols;
    Random *random;     // only for code that runs on the calling thread
    double seconds;     // of one step
    double now;         // the time at the end of this step
    uint64_t number;    // of this step, from 0
    Tick tick;          // of `now`
    bool out_of_memory; // an allocation failed, so something was dropped or put off
} StepContext;

// The context of a call between steps. Its `now` is the end of the last step.
StepContext nf_step_context(const nfk_world *world);

// The world's time at a tick, or NEVER for 0.
double nf_time_of(const nfk_world *world, Tick tick);

// In steps a second.
double nf_step_rate(const nfk_world *world);

// The share of a step that nfk_world_advance has carried over, by which smooth poses are drawn.
double nf_step_share(const nfk_world *world);

// Queues an event for the end of the step. `slot` is the agent that it is about, or NONE. Call it only on the calling
// thread. Without memory, it notes that in the context and returns false.
bool nf_post_event(StepContext *context, uint32_t slot, Event event);

static inline void nf_named_time(Archive *archive, const char *name, double *time) {
    nf_named_double(archive, name, time, -LONGEST_TIME, LONGEST_TIME);
}

// In seconds; infinite if it never happened.
static inline double age_of(const StepContext *context, Tick tick) {
    return tick ? (context->tick - tick) * context->seconds : HUGE_VAL;
}

// The steps from one turn of an agent with low detail to the next.
static inline uint32_t turn_period(const StepContext *context) {
    return (uint32_t)clamp(TURN_SPACING / context->seconds, 1, MAX_TURN_PERIOD);
}

// Spreads work over steps: true once in every `period` steps, at a step that `phase` picks.
static inline bool has_turn(const StepContext *context, uint32_t phase, uint32_t period) {
    return (context->number + phase) % period == 0;
}

// The same, for work that is done only every so many steps: true if such a step is among the last `steps`.
static inline bool had_turn(const StepContext *context, uint32_t phase, uint32_t period, uint32_t steps) {
    return (context->number + phase) % period < steps;
}
