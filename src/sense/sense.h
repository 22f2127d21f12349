// Sight, hearing and memory. An agent with senses has an observer, which keeps a contact for each body that it has in
// mind. Sight (sight.c) and hearing (hearing.c) update the observers, and brains read them.
#pragma once

#include "base/canvas.h"
#include "base/workers.h"
#include "entity/step_context.h"
#include "nav/query/occluders.h"
#include "nav/search/path_query.h"

#define LOOK_SECONDS 0.2   // the longest time between an observer's looks
#define LOOK_PHASES 240    // the usual periods of looks divide it, so every step gets an equal share of them
#define REPEAT_SECONDS 1.0 // some noises are heard at most this often, and one that waits longer is dropped
#define FULLY_AWARE UINT16_MAX

// The senses' fields of nfk_agent_def, in metres.
typedef struct {
    double range, fov, eye_height;
    double notice_seconds, fade_seconds, memory_seconds;
    double hearing, alert_range;
    double cos_half_fov; // derived; below -1 for a view all round
} Sensing;

// The result of a contact's sight ray, kept until it has changed the contact's awareness. Only the host answers
// VIEW_BLOCKED. Saves hold these numbers.
typedef enum { VIEW_NONE = 0, VIEW_ASKED = 1, VIEW_CLEAR = 2, VIEW_BLOCKED = 3 } View;

// An observer's memory of one other agent. An unused contact has a null handle.
typedef struct {
    nfk_agent who;
    Whereabouts place; // where the agent was last sensed
    Tick when;
    uint16_t awareness; // up to FULLY_AWARE
    uint8_t view;
    bool hidden_by_host : 1; // the host's last answer was that the ray is blocked
    bool spotted : 1;        // as a living enemy
    bool noticed : 1;        // as a corpse or a prop, which happens only once
    bool known : 1;          // awareness has been full, so this is more than a glimpse
    bool just_found : 1;     // these two are events that a parallel look leaves for the calling thread to post
    bool just_lost : 1;
} Contact;

// What can disturb an observer: a noise, a hit, or finding a corpse or a prop.
typedef enum { STIMULUS_NOISE, STIMULUS_HIT, STIMULUS_FIND, STIMULUS_KINDS } StimulusKind;

// The latest stimulus of one kind.
typedef struct {
    Tick when;
    nfk_agent who;
} Stimulus;

typedef struct {
    uint32_t sensing; // among the shared settings; 0 if the agent has no senses
    uint8_t phase;    // picks the steps of its looks; drawn at random, so that a low slot is no advantage
    uint8_t fresh;    // a bit for each kind of stimulus that the brain has not yet read
    uint8_t spotted;  // derived: a bit for each contact that is spotted
    bool awaits_rays; // it has asked the host, and has not yet applied the answers
    Stimulus stimuli[STIMULUS_KINDS];
    Whereabouts disturbance; // where the latest stimulus came from
    Contact contacts[NFK_MAX_CONTACTS];
} Observer;

_Static_assert(NFK_MAX_CONTACTS <= 8, "an observer has a bit for each contact");

// Where the host has put an agent's eyes.
typedef struct {
    Vec3 offset, direction;
    bool is_set;
} EyePose;

// Anyone hears a plain noise, only enemies hear a footstep, and only allies hear an alert. Saves hold these numbers.
typedef enum { NOISE_PLAIN = 0, NOISE_FOOTSTEP = 1, NOISE_ALERT = 2 } NoiseKind;

typedef struct {
    Vec3 position;
    double range;
    Tick when;
    nfk_agent source;
    uint8_t kind;
    nfk_agent about; // of an alert: the enemy, and where it was
    Point3 about_place;
} Noise;

typedef struct {
    ARRAY(Observer) observers; // by slot, up to the last agent that has had senses
    ARRAY(EyePose) eye_poses;  // by slot, up to the last agent that has had its eyes set
    SHARED(Sensing) sensings;
    ARRAY(Noise) noises;        // not yet heard, oldest first
    ARRAY(nfk_agent) unreached; // if the budget ran out within the oldest noise, the listeners that it has yet to try
} Senses;

#define SENSE_ARRAYS(EACH) \
    EACH(senses.observers) \
    EACH(senses.eye_poses) SHARED_ARRAYS(EACH, senses.sensings) EACH(senses.noises) EACH(senses.unreached)

// Working memory whose size is not known before the step. It is neither saved nor rolled back.
typedef struct {
    SpatialIndex of_interest; // the bodies that are of interest to the largest team
    WorkerMemory workers_memory;
    PathQuery path_queries[MAX_WORKERS]; // for a noise's way round walls
} SenseScratch;

// All that the senses see of the world.
typedef struct {
    StepContext *context;
    Senses *senses;
    SenseScratch *scratch;
    const Meshes *meshes;
    const Links *links;
    const DynamicLevel *dynamic;
    Obstructions obstructions;
    uint8_t *listens; // a Listening by sorted index, which looking fills in for hearing
} SenseStep;

Senses *nf_senses_of(const nfk_world *world);
SenseStep nf_sense_step(nfk_world *world, StepContext *context);

// Whether the rules leave sight rays to the host.
bool nf_host_casts_rays(const nfk_world *world);

// Null if the agent has no senses.
static inline Observer *observer_at(const Senses *senses, uint32_t slot) {
    bool has_one = slot < senses->observers.count && senses->observers.items[slot].sensing;
    return has_one ? &senses->observers.items[slot] : NULL;
}

static inline const Sensing *sensing_of(const Senses *senses, const Observer *observer) {
    return &senses->sensings.records.items[observer->sensing];
}

// The steps from one of an observer's looks to the next.
static inline uint32_t look_period(const StepContext *context) {
    return (uint32_t)max_of(LOOK_SECONDS / context->seconds + SOON, 1);
}

// From 0 to 1.
static inline double awareness_of(const Contact *contact) {
    return contact->awareness / (double)FULLY_AWARE;
}

static inline bool has_pending_event(const Contact *contact) {
    return contact->just_found || contact->just_lost;
}

static inline bool has_just_heard(const StepContext *context, const Observer *observer) {
    return age_of(context, observer->stimuli[STIMULUS_NOISE].when) + SOON < REPEAT_SECONDS;
}

// How many noises an observer could hear in this step.
typedef enum { LISTENS_TO_NONE, LISTENS_TO_ONE, LISTENS_TO_ALL } Listening;

// An observer with an enemy in sight hears at most one noise a second, which keeps a battle cheap.
static inline uint8_t listening_of(const StepContext *context, const Observer *observer) {
    return !observer->spotted ? LISTENS_TO_ALL : has_just_heard(context, observer) ? LISTENS_TO_NONE : LISTENS_TO_ONE;
}

// Null if the observer does not have the agent in mind.
static inline Contact *contact_with(Observer *observer, nfk_agent who) {
    for (int i = 0; i < NFK_MAX_CONTACTS && who.id; i++) {
        if (observer->contacts[i].who.id == who.id) return &observer->contacts[i];
    }
    return NULL;
}

// Makes room to give an agent senses. Returns false without memory.
bool nf_senses_reserve(const Memory *memory, Senses *senses, uint32_t slot);

// Gives an agent senses, once there is room, or takes them away if `sensing` is null. A new observer draws its phase
// from `random`, unless that is null.
void nf_senses_set(Senses *senses, uint32_t slot, const Sensing *sensing, Random *random);

// Returns false without memory.
bool nf_senses_set_eyes(const Memory *memory, Senses *senses, uint32_t slot, EyePose pose);

// Takes an unused contact, or else the stalest that is out of sight. Returns null if all are in sight.
Contact *nf_new_contact(const StepContext *context, Observer *observer, nfk_agent who);

// Renews `observer->spotted` from the contacts.
void nf_observer_note_spotted(Observer *observer);

// Makes the observer fully aware of an agent at a place, seen or not, if it has a contact to spare.
void nf_observer_learn(const StepContext *context, Observer *observer, nfk_agent who, Whereabouts place);

// Records a stimulus for the brain. Unless `who` is null, the observer becomes fully aware of that agent, seen or not.
void nf_observer_sense(const StepContext *context, Observer *observer, StimulusKind kind, nfk_agent who, Point3 place);

// What a fight does to the senses. An agent without senses is left alone. A hit gives its attacker away, and death
// empties the memory, with a `lost` event for each spotted enemy.
void nf_sense_feel_hit(const StepContext *context, Senses *senses, uint32_t slot, nfk_agent attacker);
void nf_sense_forget_all(StepContext *context, Senses *senses, uint32_t slot);

// Queues a noise, and stamps it with the present.
void nf_sense_make_noise(StepContext *context, Senses *senses, Noise noise);

// For the world.

// The phase: looking, and then hearing. That stops at `budget` polygons of search, and leaves the rest for the next
// step.
void nf_sense(SenseStep *step, bool host_casts_rays, uint64_t budget);

// The bytes of the arena that the phases need.
uint64_t nf_sense_scratch_bytes(uint32_t slot_count);
void nf_sense_scratch_init(const Memory *memory, SenseScratch *scratch);
void nf_sense_scratch_free(const Memory *memory, SenseScratch *scratch);

// Observers' settings are read before this, with their agents' definitions.
void nf_senses_serialise(Archive *archive, nfk_world *world);
void nf_senses_resume(Archive *archive, nfk_world *world);
nfk_status nf_senses_restart(nfk_world *world);

Flaw nf_senses_validate(const Senses *senses, const Entities *entities);
void nf_sense_draw(Canvas *canvas, nfk_world *world);
