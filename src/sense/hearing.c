// Hearing. Noises wait in a queue, so that the work for a burst of them is spread over a few steps. air.h says how
// far each carries.
//
// The queue is worked through in waves. A wave pairs the next noises with those who listen within their range. Workers
// find out which pairs a way joins, and change nothing. The listeners then hear in order, for as long as the budget
// lasts. If it ends within a noise, the rest of that noise's listeners are kept for the next step.
#include <string.h>

#include "base/prefetch.h"
#include "nav/mesh/variants.h"
#include "sense/air.h"
#include "sense/phases.h"

#define STRIDE_SECONDS 0.5 // between footsteps
#define QUIET_SPEED 0.3    // m/s below which footsteps are silent
#define LISTENER_WORK 2    // the cost of a listener in range, in polygons of search
#define BODIES_A_WORK 32   // that are scanned for listeners
#define PAIRS_A_WAVE 2048  // a wave takes no further noise once it has so many
#define PAIRS_A_RANGE 32
#define PAIRS_AHEAD 6 // to prefetch

typedef struct {
    uint32_t noise; // its place in the queue
    uint32_t slot;  // of the listener
    uint32_t work;
    uint32_t next;   // for a listener that will hear only one noise, its next pair in the wave; otherwise 0
    bool is_chained; // it is the `next` of another
    bool reaches;
} Pair;

// What a worker has made of a range of pairs.
typedef struct {
    uint64_t work;
    uint32_t worker;
    bool is_done;
} Attempt;

typedef struct {
    const SenseStep *step;
    uint32_t mesh;       // NONE if there is none
    double max_hearing;  // of any observer
    uint64_t allowance;  // polygons that are left of the budget
    uint32_t next_noise; // the first that is in no wave yet
    Pair *pairs;         // of the present wave
    uint32_t pair_count;
    uint32_t *last_pairs; // by slot; an entry counts only if that pair names the slot back
    Attempt *attempts;    // by range
} HearingPass;

// Which variants exist depends on the edits so far, so only originals may be chosen.
static uint32_t smallest_agents_mesh(const Meshes *meshes) {
    uint32_t smallest = meshes->count ? 0 : NONE;
    for (uint32_t i = 1, count = nf_original_count(meshes); i < count; i++) {
        if (meshes->items[i].radius < meshes->items[smallest].radius) smallest = i;
    }
    return smallest;
}

// Whether an observer would attend to a noise that reached it.
static bool would_hear(const SenseStep *step, const Noise *noise, uint32_t slot) {
    const Entities *entities = step->context->entities;
    const Observer *observer = &step->senses->observers.items[slot];
    bool is_repeat = noise->kind == NOISE_FOOTSTEP && observer->stimuli[STIMULUS_NOISE].who.id == noise->source.id;
    if (listening_of(step->context, observer) == LISTENS_TO_NONE ||
        (is_repeat && has_just_heard(step->context, observer)))
        return false;
    uint32_t source = slot_of(entities, noise->source);
    if (slot == source) return false;
    if (noise->kind == NOISE_PLAIN) return true;
    if (source == NONE) return false;
    uint32_t team = team_of(entities, slot);
    return noise->kind == NOISE_ALERT ? team == team_of(entities, source) : are_rivals(team, team_of(entities, source));
}

// A noise gives an enemy away: its source, or the enemy that an alert is about.
static void hear(const SenseStep *step, const Noise *noise, uint32_t slot) {
    StepContext *context = step->context;
    Observer *observer = &step->senses->observers.items[slot];
    bool is_alert = noise->kind == NOISE_ALERT;
    nfk_agent who = is_alert ? noise->about : noise->source;
    uint32_t other = slot_of(context->entities, who);
    if (other == NONE || !is_threat(context->entities, slot, other)) who = (nfk_agent){0};
    nf_observer_sense(context, observer, STIMULUS_NOISE, who,
                      is_alert ? noise->about_place : point3_of(noise->position));
    observer->stimuli[STIMULUS_NOISE].who = noise->source;
    step->listens[context->spatial->sorted_indices.items[slot]] = listening_of(context, observer);
    nf_post_event(context, slot, (Event){.type = NFK_EVENT_HEARD, .other = noise->source});
}

static void spend(HearingPass *pass, uint64_t work) {
    pass->allowance -= work < pass->allowance ? work : pass->allowance;
}

// Returns the work.
static uint32_t pair_with_listeners(HearingPass *pass, uint32_t index) {
    const SpatialIndex *spatial = pass->step->context->spatial;
    const Noise *noise = &pass->step->senses->noises.items[index];
    const uint8_t *listens = pass->step->listens;
    Vec2 origin = ground_of(noise->position);
    double max_range = noise->range * pass->max_hearing;
    Box box = box_around(origin, max_range);
    SortedRange rows = rows_in(spatial, box);
    Pair *pair = &pass->pairs[pass->pair_count];
    uint32_t scanned = 0;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        SortedRange run = range_in(spatial, row, box);
        scanned += run.end - run.begin;
        for (uint32_t sorted = run.begin; sorted < run.end; sorted++) {
            Vec2 way = sub(metres_of(sorted_point(spatial, sorted)), origin);
            *pair = (Pair){index, .slot = spatial->slots.items[sorted]};
            pair += (listens[sorted] != LISTENS_TO_NONE) &
                    (dot(way, way) < max_range * max_range); // no branch could be predicted
        }
    }
    pass->pair_count = (uint32_t)(pair - pass->pairs);
    return scanned / BODIES_A_WORK;
}

static void pair_with_unreached(HearingPass *pass) {
    const SenseStep *step = pass->step;
    for (uint32_t i = 0; i < step->senses->unreached.count; i++) {
        uint32_t slot = slot_of(step->context->entities, step->senses->unreached.items[i]);
        if (slot != NONE && step->listens[step->context->spatial->sorted_indices.items[slot]])
            pass->pairs[pass->pair_count++] = (Pair){.slot = slot};
    }
    step->senses->unreached.count = 0;
}

// Most listeners in a battle hear only the first noise that reaches them, so their other pairs need not all be tried.
static void chain_pairs(HearingPass *pass) {
    const uint32_t *sorted_indices = pass->step->context->spatial->sorted_indices.items;
    for (uint32_t i = 0; i < pass->pair_count; i++) {
        Pair *pair = &pass->pairs[i];
        if (pass->step->listens[sorted_indices[pair->slot]] != LISTENS_TO_ONE) continue;
        uint32_t last = pass->last_pairs[pair->slot];
        pair->is_chained = last < i && pass->pairs[last].slot == pair->slot;
        if (pair->is_chained) pass->pairs[last].next = i;
        pass->last_pairs[pair->slot] = i;
    }
}

// Takes no further noise once the work is above `most`, and returns that work. A noise that has begun to be heard is
// never dropped.
static uint64_t gather_wave(HearingPass *pass, uint64_t most) {
    const Senses *senses = pass->step->senses;
    uint64_t work = 0;
    pass->pair_count = 0;
    for (; pass->next_noise < senses->noises.count && pass->pair_count < PAIRS_A_WAVE && work <= most;
         pass->next_noise++) {
        if (senses->unreached.count > 0) {
            pair_with_unreached(pass);
        } else if (age_of(pass->step->context, senses->noises.items[pass->next_noise].when) <= REPEAT_SECONDS + SOON) {
            work += pair_with_listeners(pass, pass->next_noise);
        }
    }
    chain_pairs(pass);
    return work;
}

// A range's worker and what it has found so far.
typedef struct {
    const HearingPass *pass;
    PathQuery *query;
    bool out_of_memory;
} Trier;

// `sound` is the pair's own, or has no `step` if that is yet to begin. Returns the work.
static uint64_t try_pair(Trier *trier, Pair *pair, Sound *sound) {
    const SenseStep *step = trier->pass->step;
    const Entities *entities = step->context->entities;
    const Noise *noise = &step->senses->noises.items[pair->noise];
    if (!would_hear(step, noise, pair->slot)) return LISTENER_WORK;
    if (!sound->step)
        *sound =
            nf_sound_begin(step, trier->query, trier->pass->mesh, noise->position, slot_of(entities, noise->source));
    double range = noise->range * sensing_of(step->senses, &step->senses->observers.items[pair->slot])->hearing;
    sound->work = LISTENER_WORK;
    bool reaches = nf_sound_reaches(sound, &entities->bodies.items[pair->slot], range);
    pair->reaches = reaches && !sound->out_of_memory;
    trier->out_of_memory |= sound->out_of_memory;
    return sound->work;
}

// The first pair of a chain bears the work of all.
static void try_chain(Trier *trier, Pair *first, Sound *sound) {
    uint64_t work = try_pair(trier, first, sound);
    for (Pair *pair = first; !pair->reaches && pair->next && !trier->out_of_memory;) {
        pair = &trier->pass->pairs[pair->next];
        work += try_pair(trier, pair, &(Sound){0});
    }
    first->work = (uint32_t)min_of((double)work, INT32_MAX);
}

static uint64_t try_range(void *data, uint32_t worker, uint32_t begin, uint32_t end) {
    const HearingPass *pass = data;
    const SenseStep *step = pass->step;
    Trier trier = {pass, .query = &step->scratch->path_queries[worker]};
    Sound sound;
    uint64_t work = 0;
    for (uint32_t i = begin; i < end && !trier.out_of_memory && work < pass->allowance; i++) {
        Pair *pair = &pass->pairs[i];
        if (i + PAIRS_AHEAD < end && !pair[PAIRS_AHEAD].is_chained) {
            prefetch(&step->senses->observers.items[pair[PAIRS_AHEAD].slot], 1);
            PREFETCH(&step->context->entities->bodies.items[pair[PAIRS_AHEAD].slot]);
        }
        if (i == begin || pair->noise != pair[-1].noise) sound.step = NULL;
        if (!pair->is_chained) try_chain(&trier, pair, &sound);
        work += pair->work;
    }
    pass->attempts[begin / PAIRS_A_RANGE] = (Attempt){work, worker, !trier.out_of_memory};
    return work;
}

// Tries every pair that the allowance covers. A range that the threads have not finished is tried here, where its
// worker may have more memory. Returns false if even that fails.
static bool try_wave(HearingPass *pass) {
    const nfk_tasks *tasks = pass->step->context->tasks;
    WorkerMemory *memory = &pass->step->scratch->workers_memory;
    uint32_t range_count = (pass->pair_count + PAIRS_A_RANGE - 1) / PAIRS_A_RANGE;
    memset(pass->attempts, 0, range_count * sizeof *pass->attempts);
    if (tasks->run && range_count > 1) {
        memory->is_locked = true;
        nf_parallel_work(tasks, pass->pair_count, PAIRS_A_RANGE, pass->allowance, try_range, pass);
        memory->is_locked = false;
    }
    uint64_t work = 0;
    for (uint32_t range = 0; range < range_count && work < pass->allowance; range++) {
        const Attempt *attempt = &pass->attempts[range];
        uint32_t begin = range * PAIRS_A_RANGE;
        uint32_t end = range + 1 < range_count ? begin + PAIRS_A_RANGE : pass->pair_count;
        if (!attempt->is_done) try_range(pass, attempt->worker, begin, end);
        if (!attempt->is_done) return false;
        work += attempt->work;
    }
    return true;
}

// Puts off the wave's pairs from `first` on. Only their first noise may have begun.
static void put_off(HearingPass *pass, uint32_t first) {
    StepContext *context = pass->step->context;
    Senses *senses = pass->step->senses;
    pass->next_noise = pass->pairs[first].noise;
    pass->allowance = 0;
    for (uint32_t i = first; i < pass->pair_count && pass->pairs[i].noise == pass->next_noise; i++) {
        nfk_agent listener = handle_of(context->entities, pass->pairs[i].slot);
        context->out_of_memory |= !ARRAY_PUSH(context->memory, &senses->unreached, listener);
    }
}

// An earlier noise of the wave may have made a listener stop listening.
static void deliver_wave(HearingPass *pass) {
    const SenseStep *step = pass->step;
    uint32_t i = 0;
    for (; i < pass->pair_count && pass->allowance > 0; i++) {
        const Pair *pair = &pass->pairs[i];
        const Noise *noise = &step->senses->noises.items[pair->noise];
        if (i + PAIRS_AHEAD < pass->pair_count && pair[PAIRS_AHEAD].reaches) {
            PREFETCH(&step->senses->observers.items[pair[PAIRS_AHEAD].slot]);
            PREFETCH(&step->context->entities->bodies.items[pair[PAIRS_AHEAD].slot]);
        }
        spend(pass, pair->work);
        if (pair->reaches && would_hear(step, noise, pair->slot)) hear(step, noise, pair->slot);
    }
    if (i < pass->pair_count) put_off(pass, i);
}

// Pairs that are put off must be found again, so half of the allowance is kept for hearing them.
static void hear_wave(HearingPass *pass) {
    uint64_t half = pass->allowance / 2;
    uint64_t pairing = gather_wave(pass, half);
    uint64_t paid = pairing < half ? pairing : half;
    spend(pass, paid);
    if (try_wave(pass)) {
        deliver_wave(pass);
    } else {
        pass->step->context->out_of_memory = true;
        put_off(pass, 0);
    }
    spend(pass, pairing - paid);
}

void nf_sense_make_noise(StepContext *context, Senses *senses, Noise noise) {
    NF_ASSERT(noise.range <= NFK_MAX_SENSE_RANGE);
    noise.when = context->tick;
    if (noise.range <= 0) return;
    context->out_of_memory |= !ARRAY_PUSH(context->memory, &senses->noises, noise);
}

static void make_footsteps(const SenseStep *step) {
    StepContext *context = step->context;
    uint32_t period = (uint32_t)max_of(STRIDE_SECONDS / context->seconds + SOON, 1);
    for (uint32_t slot = (uint32_t)(context->number % period); slot < context->entities->bodies.count; slot += period) {
        const Body *body = &context->entities->bodies.items[slot];
        double range = presence_of(context->entities, slot)->footstep_range;
        if (range == 0 || !body->exists || body->dead || length(widen(body->velocity)) < QUIET_SPEED) continue;
        Noise noise = {body->pose.position, range, .source = handle_of(context->entities, slot),
                       .kind = NOISE_FOOTSTEP};
        nf_sense_make_noise(context, step->senses, noise);
    }
}

static double max_hearing_of(const Senses *senses) {
    double max = 0;
    for (uint32_t i = 0; i < senses->sensings.records.count; i++) {
        bool is_used = senses->sensings.sharing.shares.items[i].users > 0;
        if (is_used) max = max_of(max, senses->sensings.records.items[i].hearing);
    }
    return max;
}

// A wave may overflow by all the listeners of its last noise, and pairing writes one beyond them.
static uint64_t most_pairs(uint32_t slot_count) {
    return (uint64_t)PAIRS_A_WAVE + slot_count;
}

uint64_t nf_hear_scratch_bytes(uint32_t slot_count) {
    return arena_bytes(most_pairs(slot_count), sizeof(Pair)) + arena_bytes(slot_count, sizeof(uint32_t)) +
           arena_bytes(most_pairs(slot_count) / PAIRS_A_RANGE + 1, sizeof(Attempt));
}

void nf_sense_hear(const SenseStep *step, uint64_t budget) {
    Senses *senses = step->senses;
    Arena *arena = step->context->arena;
    make_footsteps(step);
    if (senses->noises.count == 0) return;
    uint32_t slot_count = step->context->entities->bodies.count;
    uint64_t room = most_pairs(slot_count);
    HearingPass pass = {step, smallest_agents_mesh(step->meshes), max_hearing_of(senses), .allowance = budget};
    pass.pairs = ARENA_TAKE(arena, Pair, room);
    pass.attempts = ARENA_TAKE(arena, Attempt, room / PAIRS_A_RANGE + 1);
    pass.last_pairs = memset(ARENA_TAKE(arena, uint32_t, slot_count), 0, slot_count * sizeof(uint32_t));
    while (pass.next_noise < senses->noises.count && pass.allowance > 0) hear_wave(&pass);
    senses->noises.count -= pass.next_noise;
    memmove(senses->noises.items, senses->noises.items + pass.next_noise, senses->noises.count * sizeof(Noise));
    nf_arena_give_back(arena, pass.pairs);
}
