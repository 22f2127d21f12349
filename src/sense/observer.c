// An observer's memory, and how it is stored.
#include "sense/sense.h"

void nf_senses_fit(Senses *senses, uint32_t slot, const Sensing *sensing) {
    Observer *observer = &senses->observers.items[slot];
    if (sensing) {
        Sensing whole = *sensing;
        whole.cos_half_fov = whole.fov < 2 * PI - 1e-9 ? nf_direction(whole.fov / 2).x : -2;
        SHARED_REPLACE(&senses->sensings, &observer->sensing, &whole);
        return;
    }
    SHARED_REPLACE(&senses->sensings, &observer->sensing, NULL);
    *observer = (Observer){0};
    if (slot < senses->eye_poses.count) senses->eye_poses.items[slot] = (EyePose){0};
}

void nf_observer_forget(Observer *observer) {
    *observer = (Observer){.sensing = observer->sensing, .phase = observer->phase};
}

void nf_observer_note_spotted(Observer *observer) {
    observer->spotted = 0;
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) observer->spotted |= (uint8_t)(observer->contacts[i].spotted << i);
}

Contact *nf_new_contact(const Moment *moment, Observer *observer, nfk_agent who) {
    Contact *stalest = NULL;
    for (Contact *contact = observer->contacts; contact < observer->contacts + NFK_MAX_CONTACTS; contact++) {
        bool is_in_view = contact->view == VIEW_ASKED || contact->view == VIEW_CLEAR;
        if (contact->spotted || has_news(contact) || is_in_view) continue;
        if (!stalest || !contact->who.id || age_of(moment, contact->when) > age_of(moment, stalest->when))
            stalest = contact;
        if (!contact->who.id) break;
    }
    if (stalest) *stalest = (Contact){.who = who};
    return stalest;
}

void nf_observer_sense(const Moment *moment, Observer *observer, StimulusKind kind, nfk_agent who, Point3 place) {
    observer->stimuli[kind] = (Stimulus){moment->tick, who};
    observer->fresh |= (uint8_t)(1U << kind);
    observer->disturbance = whereabouts_of(place);
    Contact *contact = contact_with(observer, who);
    if (!contact && who.id) contact = nf_new_contact(moment, observer, who);
    if (!contact) return;
    contact->place = observer->disturbance;
    contact->when = moment->tick;
    contact->awareness = FULLY_AWARE;
}

void nf_sense_make_noise(Moment *moment, Senses *senses, Noise noise) {
    noise.when = moment->tick;
    if (noise.range <= 0) return;
    moment->out_of_memory |= !ARRAY_PUSH(moment->memory, &senses->noises, noise);
}

static void code_contact(Codec *codec, Contact *contact) {
    nf_code_u32(codec, &contact->who.id, UINT32_MAX);
    if (!contact->who.id) return;
    code_whereabouts(codec, &contact->place);
    nf_code_u32(codec, &contact->when, UINT32_MAX);
    nf_code_u16(codec, &contact->awareness, FULLY_AWARE);
    nf_code_u8(codec, &contact->view, VIEW_BLOCKED);
    bool flags[] = {contact->hidden_by_host, contact->spotted, contact->dismissed};
    for (size_t i = 0; i < COUNT_OF(flags); i++) nf_code_bool(codec, &flags[i]);
    if (!is_reading(codec)) return;
    contact->hidden_by_host = flags[0];
    contact->spotted = flags[1];
    contact->dismissed = flags[2];
}

static void code_observer(Codec *codec, Observer *observer) {
    nf_code_u8(codec, &observer->phase, UINT8_MAX);
    nf_code_u8(codec, &observer->fresh, (1 << STIMULUS_KINDS) - 1);
    nf_code_bool(codec, &observer->awaits_rays);
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) code_contact(codec, &observer->contacts[i]);
    if (is_reading(codec)) nf_observer_note_spotted(observer);
    for (int i = 0; i < STIMULUS_KINDS; i++) {
        nf_code_u32(codec, &observer->stimuli[i].when, UINT32_MAX);
        nf_code_u32(codec, &observer->stimuli[i].who.id, UINT32_MAX);
    }
    code_whereabouts(codec, &observer->disturbance);
}

static void code_eye_pose(Codec *codec, Senses *senses, uint32_t slot) {
    bool is_set = slot < senses->eye_poses.count && senses->eye_poses.items[slot].is_set;
    nf_code_bool(codec, &is_set);
    if (!is_set) return;
    if (is_reading(codec)) {
        if (!nf_code_allocated(codec, ARRAY_RESIZE(codec->memory, &senses->eye_poses, slot + 1))) return;
        senses->eye_poses.items[slot].is_set = true;
    }
    nf_code_vec3(codec, &senses->eye_poses.items[slot].offset, LATTICE_REACH);
    nf_code_vec3(codec, &senses->eye_poses.items[slot].direction, 1.001);
}

static void code_noise(Codec *codec, Noise *noise) {
    nf_code_vec3(codec, &noise->position, LATTICE_REACH);
    nf_code_double(codec, &noise->range, 0, NFK_MAX_SENSE_RANGE);
    nf_code_u32(codec, &noise->when, UINT32_MAX);
    nf_code_u32(codec, &noise->source.id, UINT32_MAX);
    nf_code_u8(codec, &noise->kind, NOISE_ALERT);
    nf_code_u32(codec, &noise->about.id, UINT32_MAX);
    nf_code_point3(codec, &noise->about_place);
}

void nf_senses_code(Codec *codec, Senses *senses) {
    for (uint32_t slot = 0; slot < senses->observers.count; slot++) {
        if (!observer_at(senses, slot)) continue;
        code_observer(codec, &senses->observers.items[slot]);
        code_eye_pose(codec, senses, slot);
    }
    CODE_COUNT(codec, &senses->noises, NONE);
    for (uint32_t i = 0; i < senses->noises.count; i++) code_noise(codec, &senses->noises.items[i]);
}
