// An observer's life and its memory: contacts and stimuli.
#include "sense/sense.h"

bool nf_senses_reserve(const Memory *memory, Senses *senses, uint32_t slot) {
    return SHARED_RESERVE(memory, &senses->sensings) &&
           (slot < senses->observers.count || ARRAY_RESIZE(memory, &senses->observers, slot + 1));
}

static void remove_observer(Senses *senses, uint32_t slot) {
    Observer *observer = observer_at(senses, slot);
    if (!observer) return;
    SHARED_REPLACE(&senses->sensings, &observer->sensing, NULL);
    *observer = (Observer){0};
    if (slot < senses->eye_poses.count) senses->eye_poses.items[slot] = (EyePose){0};
}

void nf_senses_set(Senses *senses, uint32_t slot, const Sensing *sensing, Random *random) {
    if (!sensing) {
        remove_observer(senses, slot);
        return;
    }
    NF_ASSERT(slot < senses->observers.count);
    Observer *observer = &senses->observers.items[slot];
    if (random && !observer->sensing) observer->phase = (uint8_t)random_below(random, LOOK_PHASES);
    Sensing whole = *sensing;
    whole.cos_half_fov = whole.fov < 2 * PI - 1e-9 ? nf_direction(whole.fov / 2).x : -2;
    SHARED_REPLACE(&senses->sensings, &observer->sensing, &whole);
}

bool nf_senses_set_eyes(const Memory *memory, Senses *senses, uint32_t slot, EyePose pose) {
    NF_ASSERT(observer_at(senses, slot));
    if (slot >= senses->eye_poses.count && !ARRAY_RESIZE(memory, &senses->eye_poses, slot + 1)) return false;
    senses->eye_poses.items[slot] = pose;
    return true;
}

void nf_observer_note_spotted(Observer *observer) {
    observer->spotted = 0;
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) observer->spotted |= (uint8_t)(observer->contacts[i].spotted << i);
}

Contact *nf_new_contact(const StepContext *context, Observer *observer, nfk_agent who) {
    NF_ASSERT(who.id && !contact_with(observer, who));
    Contact *stalest = NULL;
    for (Contact *contact = observer->contacts; contact < observer->contacts + NFK_MAX_CONTACTS; contact++) {
        bool is_in_view = contact->view == VIEW_ASKED || contact->view == VIEW_CLEAR;
        if (contact->spotted || has_pending_event(contact) || is_in_view) continue;
        if (!stalest || !contact->who.id || age_of(context, contact->when) > age_of(context, stalest->when))
            stalest = contact;
        if (!contact->who.id) break;
    }
    if (stalest) *stalest = (Contact){.who = who};
    return stalest;
}

void nf_observer_learn(const StepContext *context, Observer *observer, nfk_agent who, Whereabouts place) {
    Contact *contact = contact_with(observer, who);
    if (!contact && who.id) contact = nf_new_contact(context, observer, who);
    if (!contact) return;
    contact->place = place;
    contact->when = context->tick;
    contact->awareness = FULLY_AWARE;
    contact->known = true;
}

void nf_observer_sense(const StepContext *context, Observer *observer, StimulusKind kind, nfk_agent who, Point3 place) {
    observer->stimuli[kind] = (Stimulus){context->tick, who};
    observer->fresh |= (uint8_t)(1U << kind);
    observer->disturbance = whereabouts_of(place);
    nf_observer_learn(context, observer, who, observer->disturbance);
}

void nf_sense_feel_hit(const StepContext *context, Senses *senses, uint32_t slot, nfk_agent attacker) {
    Observer *observer = observer_at(senses, slot);
    if (!observer) return;
    uint32_t by = slot_of(context->entities, attacker);
    Vec3 from = context->entities->bodies.items[by == NONE ? slot : by].pose.position;
    bool by_enemy = by != NONE && is_threat(context->entities, slot, by);
    nf_observer_sense(context, observer, STIMULUS_HIT, by_enemy ? attacker : (nfk_agent){0}, point3_of(from));
}

void nf_sense_forget_all(StepContext *context, Senses *senses, uint32_t slot) {
    Observer *observer = observer_at(senses, slot);
    if (!observer) return;
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) {
        const Contact *contact = &observer->contacts[i];
        if (contact->spotted) nf_post_event(context, slot, (Event){.type = NFK_EVENT_LOST, .other = contact->who});
    }
    *observer = (Observer){.sensing = observer->sensing, .phase = observer->phase};
}
