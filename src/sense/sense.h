// Sight, hearing and memory.
#pragma once

#include "body/moment.h"
#include "crowd/crowd.h"
#include "sense/occluders.h"

// As in nfk_agent_def, in metres.
typedef struct {
    double range, fov, eye_height;
    double notice_seconds, fade_seconds, memory_seconds;
    double hearing, alert_range;
} Sensing;

// What a look has made of a contact, until that is taken in. Only the host says VIEW_BLOCKED.
typedef enum { VIEW_NONE, VIEW_ASKED, VIEW_CLEAR, VIEW_BLOCKED } View;

// Someone that an observer has in mind. An unused one has a null handle.
typedef struct {
    nfk_agent who;
    Point3 place; // where it was last sensed
    double when;
    float awareness;
    uint8_t view;
    uint8_t news;        // an event that waits to be posted
    bool hidden_by_host; // at its last answer
    bool spotted;        // as a living enemy
    bool dismissed;      // as a corpse or a prop: it has been noticed, and is no news
} Contact;

typedef enum { STIMULUS_NOISE, STIMULUS_HIT, STIMULUS_FIND, STIMULUS_KINDS } StimulusKind;

typedef struct {
    double when;
    nfk_agent who;
} Stimulus;

typedef struct {
    bool active;
    bool has_eye_pose;
    bool awaits_rays;
    bool sees_enemy;     // derived: one of its contacts is spotted
    uint8_t fresh;       // a bit for each kind of stimulus that the brain has not yet had
    uint32_t phase;      // of its looks; drawn by lot, so that its place in a list is no advantage
    double cos_half_fov; // derived
    Stimulus stimuli[STIMULUS_KINDS];
    Sensing sensing;
    Contact contacts[NFK_MAX_CONTACTS];
    Point3 disturbance; // where the latest of those came from
    Vec3 eye_offset, eye_direction;
} Observer;

typedef enum { NOISE_PLAIN, NOISE_FOOTSTEP, NOISE_ALERT } NoiseKind;

typedef struct {
    Vec3 position;
    double range, when;
    nfk_agent source;
    uint8_t kind;
    nfk_agent about; // of an alert: the enemy, and where it was
    Point3 about_place;
} Noise;

typedef struct {
    ARRAY(Observer) observers; // by slot, as far as the last that has one
    ARRAY(Noise) noises;       // not yet heard
} Senses;

#define SENSE_ARRAYS(EACH) EACH(senses.observers) EACH(senses.noises)

typedef struct {
    Scenery scenery;
    Bytes marks;    // by rank: why a body might be looked at
    Bytes has_news; // by slot
    Search search;  // for hearing, and lent to brains
} SenseScratch;

typedef struct {
    Moment *moment;
    Senses *senses;
    SenseScratch *scratch;
    const Crowd *crowd;
    const Meshes *meshes;
    const Obstacles *obstacles;
    bool host_rays;
} SenseStep;

static inline Observer *observer_at(const Senses *senses, uint32_t slot) {
    return slot < senses->observers.count && senses->observers.items[slot].active ? &senses->observers.items[slot]
                                                                                  : NULL;
}

// The steps between an observer's looks: 0.2 s at most.
static inline uint32_t look_period(const Moment *moment) {
    return (uint32_t)greater(0.2 / moment->seconds + SOON, 1);
}

static inline Obstructions obstructions_of(const SenseStep *step) {
    return (Obstructions){&step->scratch->scenery, step->obstacles};
}

// The point of a body that must be in sight.
static inline Vec3 head_of(const Body *body) {
    return raised_by(body->pose.position, 0.9 * body->height);
}

static inline Vec3 eyes_of(const Observer *observer, const Body *body) {
    if (observer->has_eye_pose) return add3(body->pose.position, observer->eye_offset);
    double height = observer->sensing.eye_height;
    return height > 0 ? raised_by(body->pose.position, height) : head_of(body);
}

// The cosine of the angle between its gaze and a target.
double nf_gaze_cosine(const Observer *observer, const Body *body, const Body *target);

// NFK_SIGHT_CLEAR, or the first reason short of a ray why one slot does not see another.
uint32_t nf_view_reason(const Observer *observer, const Bodies *bodies, uint32_t slot, uint32_t target);

Contact *nf_contact_with(Observer *observer, nfk_agent who);

// A fresh contact in place of the stalest that is out of sight, or null if all are in sight.
Contact *nf_new_contact(Observer *observer, nfk_agent who);

// Makes it fully aware of someone unseen, unless `who` is null, and tells its brain.
void nf_observer_sense(Observer *observer, StimulusKind kind, nfk_agent who, Point3 place, double now);

void nf_observer_set_sensing(Observer *observer, const Sensing *sensing);
void nf_observer_forget(Observer *observer);
void nf_sense_make_noise(Moment *moment, Senses *senses, Noise noise);

// The phases, in order.
void nf_sense_look(SenseStep *step);
void nf_sense_hear(const SenseStep *step, uint64_t budget);

// Observers' traits are coded with their agents, before this.
void nf_senses_code(Codec *codec, Senses *senses);
