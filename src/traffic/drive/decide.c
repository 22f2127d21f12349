// What cars decide before they move: their routes, their lanes, and whether to ask for a junction.
//
// Most cars change nothing that another car reads. They are looked at in parallel, and leave at most a note. The notes
// are then filed in the order of `present`, and that is also when the few cars that do change something take their
// turns.
#include "base/tasks.h"
#include "traffic/orders/orders.h"

typedef struct {
    uint32_t place;  // in `present`
    bool needs_turn; // if so, the rest is not filled in
    Merging merging;
    Approach approach;
} Note;

typedef struct {
    const TrafficContext *context;
    Note *notes; // each range fills its own part from the start
} Deciding;

// A car that has its next turn, or needs none, has no planning to do, unless it has a duty or some lane is closed.
static bool is_under_way(const TrafficContext *context, const Vehicle *car) {
    bool knows_way = car->driver.exit != NONE || (is_trip(car) && car->leg + 1 == car->route.count);
    return knows_way && !car->has_duty &&
           (context->traffic->closed_lanes == 0 || !falls_due(context, car->slot, JOB_RETRY));
}

// Whether the car cannot get a claim yet: the car ahead has none, or the light that refused it still shows.
static inline bool must_queue(const TrafficContext *context, Fleet fleet, const Vehicle *car) {
    const Driver *driver = &car->driver;
    if (car->claims != NONE) return false;
    uint32_t ahead = driver->nodes[0].ahead;
    if (ahead == NONE) {
        bool was_stopped = car->refusal == NFK_WAIT_SIGNAL && car->refusal_blocker == 0 && driver->exit != NONE;
        return was_stopped && !car->has_duty && is_stop_light(lane_state(context, driver->exit)->light);
    }
    const Driver *leader = &in_slot(fleet, ahead / 2)->driver;
    return ahead % 2 == 0 && leader->destination_lane == driver->destination_lane && !leader->finishing;
}

// `overtaking` is the steps between two looks at the lanes beside it.
static inline bool looks_aside(const TrafficContext *context, const Vehicle *car, uint32_t overtaking) {
    return car->driver.shift || ((uint32_t)context->step.number + car->slot) % overtaking == 0;
}

static inline bool needs_turn(const TrafficContext *context, const Vehicle *car, uint32_t overtaking) {
    return !is_under_way(context, car) || (car->wait == NFK_WAIT_NO_ROOM && nf_suspects_gridlock(context, car)) ||
           (car->claims != NONE ? nf_claim_to_withdraw(context, car) != NULL
                                : looks_aside(context, car, overtaking) && nf_lane_to_change_to(context, car) != NONE);
}

// It writes only each car's own refusal, which no other car reads.
static uint32_t look_at_cars(void *argument, uint32_t begin, uint32_t end, uint32_t *kept) {
    const Deciding *deciding = argument;
    const TrafficContext context = *deciding->context; // a copy, which no write to a car can change
    Fleet fleet = fleet_of(&context);
    uint32_t overtaking = steps_in(&context, OVERTAKING_INTERVAL), count = 0;
    for (uint32_t place = begin; place < end; place++) {
        Vehicle *car = moving_at(fleet, place);
        if (!is_driving_car(car) && car->stage != STAGE_PARKED) continue;
        Note note = {place, car->stage == STAGE_PARKED || needs_turn(&context, car, overtaking), .merging.lane = NONE,
                     .approach.exit = NONE};
        if (!note.needs_turn) {
            note.merging = merging_of(car, lane_needed(&context, car));
            if (!must_queue(&context, fleet, car)) note.approach = nf_junction_approach(&context, car);
            if (note.merging.lane == NONE && says_nothing(&note.approach)) continue;
        }
        deciding->notes[begin + count] = note;
        kept[count] = begin + count;
        count++;
    }
    return count;
}

static void take_turn(TrafficContext *context, uint32_t place) {
    Fleet fleet = fleet_of(context);
    Vehicle *car = moving_at(fleet, place);
    if (car->stage != STAGE_PARKED && !is_under_way(context, car)) nf_job_step(context, car);
    if (car->stage == STAGE_PARKED || car->has_duty) context->on_duty[context->duty_count++] = place;
    if (car->stage == STAGE_PARKED) return;
    if (car->has_duty) {
        nf_announce_stop(context, car);
        if (is_passing(car)) return;
        if (car->orders.siren) nf_try_changing_lane(context, car, -1);
    }
    nf_gridlock_break(context, car);
    ask_to_merge(context, merging_of(car, lane_needed(context, car)));
    nf_lane_change(context, car);
    if (must_queue(context, fleet, car)) return;
    nf_heed_signals(context, car);
    nf_junction_file(context, car->slot, nf_junction_approach(context, car));
}

uint64_t nf_deciding_scratch_bytes(uint32_t present) {
    return arena_bytes(present, sizeof(Note)) + arena_bytes(present, sizeof(uint32_t));
}

void nf_decide(TrafficContext *context) {
    const Indices *present = &context->traffic->present;
    Deciding deciding = {context, ARENA_TAKE(context->step.arena, Note, present->count)};
    uint32_t *kept = ARENA_TAKE(context->step.arena, uint32_t, present->count);
    uint32_t count =
        nf_parallel_select(context->step.tasks, present->count, CARS_A_TASK, look_at_cars, &deciding, kept);
    for (uint32_t i = 0; i < count; i++) {
        const Note *note = &deciding.notes[kept[i]];
        if (note->needs_turn) {
            take_turn(context, note->place);
        } else {
            ask_to_merge(context, note->merging);
            nf_junction_file(context, present->items[note->place], note->approach);
        }
    }
    nf_arena_give_back(context->step.arena, deciding.notes);
}
