// Hearing. Noises wait in a queue, so that the work for a burst of them is spread over a few steps. air.h says how
// far each carries.
#include <string.h>

#include "nav/mesh/variants.h"
#include "sense/air.h"

#define STRIDE_SECONDS 0.5 // between footsteps
#define QUIET_SPEED 0.3    // m/s below which footsteps are silent
#define REPEAT_SECONDS 1.0 // footsteps are heard at most this often, and a noise that waits longer is dropped
#define LISTENER_WORK 2    // the cost of a listener in range, in polygons of search

typedef struct {
    const SenseStep *step;
    uint32_t mesh;      // NONE if there is none
    double max_hearing; // of any observer
    uint64_t work;      // polygons
} HearingPass;

// Which variants exist depends on the edits so far, so only originals may be chosen.
static uint32_t smallest_agents_mesh(const Meshes *meshes) {
    uint32_t smallest = meshes->count ? 0 : NONE;
    for (uint32_t i = 1, count = nf_original_count(meshes); i < count; i++) {
        if (meshes->items[i].radius < meshes->items[smallest].radius) smallest = i;
    }
    return smallest;
}

// Whether an observer would attend to a noise that reached it. An observer with an enemy in sight hears at most one
// noise a second, which keeps a battle cheap.
static bool would_hear(const SenseStep *step, const Noise *noise, uint32_t source, uint32_t slot) {
    const Entities *entities = step->context->entities;
    const Observer *observer = &step->senses->observers.items[slot];
    const Stimulus *last = &observer->stimuli[STIMULUS_NOISE];
    bool is_limited = observer->spotted || (noise->kind == NOISE_FOOTSTEP && last->who.id == noise->source.id);
    if (is_limited && age_of(step->context, last->when) + SOON < REPEAT_SECONDS) return false;
    if (slot == source || entities->bodies.items[slot].dead) return false;
    if (noise->kind == NOISE_PLAIN) return true;
    if (source == NONE) return false;
    uint32_t team = team_of(entities, slot);
    return noise->kind == NOISE_ALERT ? team == team_of(entities, source) : are_rivals(team, team_of(entities, source));
}

// A noise gives an enemy away: its source, or the enemy that an alert is about.
static void hear(const SenseStep *step, const Noise *noise, uint32_t slot, Observer *observer) {
    StepContext *context = step->context;
    bool is_alert = noise->kind == NOISE_ALERT;
    nfk_agent who = is_alert ? noise->about : noise->source;
    uint32_t other = slot_of(context->entities, who);
    if (other == NONE || !is_threat(context->entities, slot, other)) who = (nfk_agent){0};
    nf_observer_sense(context, observer, STIMULUS_NOISE, who,
                      is_alert ? noise->about_place : point3_of(noise->position));
    observer->stimuli[STIMULUS_NOISE].who = noise->source;
    nf_post_event(context, slot, (Event){.type = NFK_EVENT_HEARD, .other = noise->source});
}

static void propagate(HearingPass *pass, const Noise *noise) {
    const SenseStep *step = pass->step;
    const SpatialIndex *spatial = step->context->spatial;
    uint32_t source = slot_of(step->context->entities, noise->source);
    Sound sound = nf_sound_begin(step, pass->mesh, noise->position, source);
    Vec2 origin = ground_of(noise->position);
    double max_range = noise->range * pass->max_hearing;
    SpatialScan scan = scan_box(spatial, box_around(origin, max_range));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        double away = distance(origin, metres_of(sorted_point(spatial, sorted)));
        if (away >= max_range) continue; // without reading the observer
        uint32_t slot = spatial->slots.items[sorted];
        Observer *observer = observer_at(step->senses, slot);
        if (!observer) continue;
        double range = noise->range * sensing_of(step->senses, observer)->hearing;
        if (away >= range) continue;
        pass->work += LISTENER_WORK;
        const Body *body = &step->context->entities->bodies.items[slot];
        if (would_hear(step, noise, source, slot) && nf_sound_reaches(&sound, body, range))
            hear(step, noise, slot, observer);
    }
    pass->work += sound.work;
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

void nf_sense_hear(const SenseStep *step, uint64_t budget) {
    Senses *senses = step->senses;
    if (senses->observers.count > 0) make_footsteps(step);
    if (senses->noises.count == 0) return;
    HearingPass pass = {
        .step = step, .mesh = smallest_agents_mesh(step->meshes), .max_hearing = max_hearing_of(senses)};
    Noise *noises = senses->noises.items;
    uint32_t done = 0;
    for (; done < senses->noises.count && pass.work < budget; done++) {
        if (age_of(step->context, noises[done].when) <= REPEAT_SECONDS + SOON) propagate(&pass, &noises[done]);
    }
    senses->noises.count -= done;
    memmove(noises, noises + done, senses->noises.count * sizeof *noises);
}
