// An observer's memory, and how it is stored.
#include "sense/sense.h"

void nf_observer_set_sensing(Observer *observer, const Sensing *sensing) {
    if (!observer->active) nf_observer_forget(observer);
    observer->active = true;
    observer->sensing = *sensing;
    observer->cos_half_fov = sensing->fov < 2 * PI - 1e-9 ? nf_direction(sensing->fov / 2).x : -2;
}

void nf_observer_forget(Observer *observer) {
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) observer->contacts[i] = (Contact){0};
    for (int i = 0; i < STIMULUS_KINDS; i++) observer->stimuli[i] = (Stimulus){.when = NEVER};
    observer->fresh = 0;
    observer->awaits_rays = observer->sees_enemy = false;
}

Contact *nf_contact_with(Observer *observer, nfk_agent who) {
    for (int i = 0; i < NFK_MAX_CONTACTS && who.id; i++) {
        if (observer->contacts[i].who.id == who.id) return &observer->contacts[i];
    }
    return NULL;
}

Contact *nf_new_contact(Observer *observer, nfk_agent who) {
    Contact *stalest = NULL;
    for (Contact *contact = observer->contacts; contact < observer->contacts + NFK_MAX_CONTACTS; contact++) {
        if (contact->spotted || contact->news || contact->view == VIEW_ASKED || contact->view == VIEW_CLEAR) continue;
        if (!stalest || !contact->who.id || contact->when < stalest->when) stalest = contact;
        if (!contact->who.id) break;
    }
    if (stalest) *stalest = (Contact){.who = who, .when = NEVER};
    return stalest;
}

void nf_observer_sense(Observer *observer, StimulusKind kind, nfk_agent who, Point3 place, double now) {
    observer->stimuli[kind] = (Stimulus){now, who};
    observer->fresh |= (uint8_t)(1U << kind);
    observer->disturbance = place;
    Contact *contact = nf_contact_with(observer, who);
    if (!contact && who.id) contact = nf_new_contact(observer, who);
    if (!contact) return;
    contact->place = place;
    contact->when = now;
    contact->awareness = 1;
}

void nf_sense_make_noise(Moment *moment, Senses *senses, Noise noise) {
    noise.when = moment->now;
    if (noise.range <= 0) return;
    moment->out_of_memory |= !ARRAY_PUSH(moment->memory, &senses->noises, noise);
}

static void code_contact(Codec *codec, Contact *contact) {
    nf_code_u32(codec, &contact->who.id, UINT32_MAX);
    if (!contact->who.id) return;
    nf_code_point3(codec, &contact->place);
    nf_code_time(codec, &contact->when);
    nf_code_float(codec, &contact->awareness, 0, 1);
    nf_code_u8(codec, &contact->view, VIEW_BLOCKED);
    nf_code_bool(codec, &contact->hidden_by_host);
    nf_code_bool(codec, &contact->spotted);
    nf_code_bool(codec, &contact->dismissed);
}

static void code_observer(Codec *codec, Observer *observer) {
    nf_code_u32(codec, &observer->phase, UINT32_MAX);
    nf_code_u8(codec, &observer->fresh, (1 << STIMULUS_KINDS) - 1);
    nf_code_bool(codec, &observer->awaits_rays);
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) code_contact(codec, &observer->contacts[i]);
    for (int i = 0; i < NFK_MAX_CONTACTS && is_reading(codec); i++)
        observer->sees_enemy |= observer->contacts[i].spotted;
    for (int i = 0; i < STIMULUS_KINDS; i++) {
        nf_code_time(codec, &observer->stimuli[i].when);
        nf_code_u32(codec, &observer->stimuli[i].who.id, UINT32_MAX);
    }
    nf_code_point3(codec, &observer->disturbance);
    nf_code_bool(codec, &observer->has_eye_pose);
    if (!observer->has_eye_pose) return;
    nf_code_vec3(codec, &observer->eye_offset, LATTICE_REACH);
    nf_code_vec3(codec, &observer->eye_direction, 1.001);
}

static void code_noise(Codec *codec, Noise *noise) {
    nf_code_vec3(codec, &noise->position, LATTICE_REACH);
    nf_code_double(codec, &noise->range, 0, NFK_MAX_SENSE_RANGE);
    nf_code_time(codec, &noise->when);
    nf_code_u32(codec, &noise->source.id, UINT32_MAX);
    nf_code_u8(codec, &noise->kind, NOISE_ALERT);
    nf_code_u32(codec, &noise->about.id, UINT32_MAX);
    nf_code_point3(codec, &noise->about_place);
}

void nf_senses_code(Codec *codec, Senses *senses) {
    for (uint32_t slot = 0; slot < senses->observers.count; slot++) {
        if (observer_at(senses, slot)) code_observer(codec, &senses->observers.items[slot]);
    }
    CODE_COUNT(codec, &senses->noises, NONE);
    for (uint32_t i = 0; i < senses->noises.count; i++) code_noise(codec, &senses->noises.items[i]);
}
