// The section SENS: what observers know, and the noises that wait to be heard.
#include <string.h>

#include "sense/sense.h"

static void serialise_flags(Archive *archive, Contact *contact) {
    bool spotted = contact->spotted;
    bool noticed = contact->noticed;
    bool hidden_by_host = contact->hidden_by_host;
    nf_named_bool(archive, "spotted", &spotted);
    nf_named_bool(archive, "noticed", &noticed);
    nf_named_bool(archive, "hidden_by_host", &hidden_by_host);
    bool known = is_reading(archive) ? contact->awareness == FULLY_AWARE : contact->known;
    nf_named_bool(archive, "known", &known);
    if (!is_reading(archive)) return;
    contact->known = known;
    contact->spotted = spotted;
    contact->noticed = noticed;
    contact->hidden_by_host = hidden_by_host;
}

static void serialise_contact(Archive *archive, Contact *contact) {
    double awareness = awareness_of(contact);
    nf_named_u32(archive, "who", &contact->who.id, UINT32_MAX);
    nf_archive_require(archive, contact->who.id != 0);
    named_whereabouts(archive, "position", &contact->place);
    nf_named_u32(archive, "when", &contact->when, UINT32_MAX);
    nf_named_double(archive, "awareness", &awareness, 0, 1);
    if (is_reading(archive)) contact->awareness = (uint16_t)round_units(awareness * FULLY_AWARE);
    nf_named_u8(archive, "ray", &contact->view, VIEW_BLOCKED);
    serialise_flags(archive, contact);
}

// Only the contacts in use are listed, so reading packs them at the front.
static void serialise_contacts(Archive *archive, Observer *observer) {
    uint32_t count = 0;
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) count += observer->contacts[i].who.id != 0;
    nf_begin_list(archive, "contacts", &count, NFK_MAX_CONTACTS);
    for (Contact *contact = observer->contacts; nf_next_record(archive); contact++) {
        while (!is_reading(archive) && !contact->who.id) contact++;
        serialise_contact(archive, contact);
        if (is_reading(archive)) observer->awaits_rays |= contact->view != VIEW_NONE;
    }
    if (is_reading(archive)) nf_observer_note_spotted(observer);
}

static void serialise_stimulus(Archive *archive, const char *name, Observer *observer, StimulusKind kind) {
    Stimulus *stimulus = &observer->stimuli[kind];
    bool is_fresh = observer->fresh >> kind & 1;
    if (!nf_begin_field(archive, name, stimulus->when || stimulus->who.id || is_fresh)) return;
    nf_named_u32(archive, "when", &stimulus->when, UINT32_MAX);
    nf_named_u32(archive, "who", &stimulus->who.id, UINT32_MAX);
    nf_named_bool(archive, "fresh", &is_fresh);
    if (is_reading(archive)) observer->fresh |= (uint8_t)(is_fresh << kind);
    nf_end_field(archive);
}

static void serialise_eye_pose(Archive *archive, Senses *senses, uint32_t slot) {
    EyePose pose = slot < senses->eye_poses.count ? senses->eye_poses.items[slot] : (EyePose){0};
    if (!nf_begin_field(archive, "eyes", pose.is_set)) return;
    nf_named_vec3(archive, "offset", &pose.offset, LATTICE_REACH);
    nf_named_vec3(archive, "direction", &pose.direction, 1.001);
    nf_end_field(archive);
    pose.is_set = true;
    if (is_reading(archive)) nf_archive_allocated(archive, nf_senses_set_eyes(archive->memory, senses, slot, pose));
}

static void serialise_observer(Archive *archive, Senses *senses, uint32_t slot) {
    Observer *observer = &senses->observers.items[slot];
    serialise_contacts(archive, observer);
    serialise_stimulus(archive, "last_noise", observer, STIMULUS_NOISE);
    serialise_stimulus(archive, "last_hit", observer, STIMULUS_HIT);
    serialise_stimulus(archive, "last_find", observer, STIMULUS_FIND);
    named_whereabouts(archive, "disturbance", &observer->disturbance);
    serialise_eye_pose(archive, senses, slot);
}

// A record names its agent's slot, and the slots must rise.
static void serialise_observers(Archive *archive, Senses *senses) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < senses->observers.count; slot++) count += observer_at(senses, slot) != NULL;
    nf_begin_list(archive, "observers", &count, count);
    for (uint32_t next = 0; nf_next_record(archive);) {
        uint32_t slot = next;
        while (!is_reading(archive) && !observer_at(senses, slot)) slot++;
        nf_named_u32(archive, "slot", &slot, UINT32_MAX);
        if (nf_archive_require(archive, slot >= next && observer_at(senses, slot)))
            serialise_observer(archive, senses, slot);
        next = slot + 1;
    }
}

static void serialise_noise(Archive *archive, Noise *noise) {
    nf_named_vec3(archive, "position", &noise->position, LATTICE_REACH);
    nf_named_double(archive, "range", &noise->range, 0, NFK_MAX_SENSE_RANGE);
    nf_named_u32(archive, "when", &noise->when, UINT32_MAX);
    nf_named_u32(archive, "source", &noise->source.id, UINT32_MAX);
    nf_named_u8(archive, "kind", &noise->kind, NOISE_ALERT);
    if (noise->kind != NOISE_ALERT) return;
    nf_named_u32(archive, "enemy", &noise->about.id, UINT32_MAX);
    nf_named_point3(archive, "enemy_position", &noise->about_place);
}

void nf_senses_serialise(Archive *archive, nfk_world *world) {
    Senses *senses = nf_senses_of(world);
    serialise_observers(archive, senses);
    BEGIN_LIST(archive, "noises", &senses->noises, NONE);
    for (uint32_t i = 0; nf_next_record(archive); i++) serialise_noise(archive, &senses->noises.items[i]);
}

// A new contact takes the first gap, so the gaps decide the order of later events. Reading opens them again.
static void resume_gaps(Archive *archive, Observer *observer) {
    for (Contact *contact = observer->contacts; contact < observer->contacts + NFK_MAX_CONTACTS; contact++) {
        const Contact *last = &observer->contacts[NFK_MAX_CONTACTS - 1];
        bool is_gap = !contact->who.id;
        nf_serialise_bool(archive, &is_gap);
        if (!is_reading(archive) || !nf_archive_require(archive, is_gap ? !last->who.id : contact->who.id != 0))
            continue;
        if (!is_gap) continue;
        memmove(contact + 1, contact, (size_t)(last - contact) * sizeof *contact);
        *contact = (Contact){0};
    }
    if (is_reading(archive)) nf_observer_note_spotted(observer);
}

// Without these, the oldest noise goes to all its listeners again.
static void resume_unreached(Archive *archive, Senses *senses, uint32_t slot_count) {
    uint32_t count = senses->unreached.count;
    nf_serialise_u32(archive, &count, senses->noises.count ? slot_count : 0);
    if (is_reading(archive)) nf_archive_allocated(archive, ARRAY_RESIZE(archive->memory, &senses->unreached, count));
    for (uint32_t i = 0; i < senses->unreached.count; i++)
        nf_serialise_u32(archive, &senses->unreached.items[i].id, UINT32_MAX);
}

void nf_senses_resume(Archive *archive, nfk_world *world) {
    Senses *senses = nf_senses_of(world);
    resume_unreached(archive, senses, nf_entities_of(world)->bodies.count);
    for (uint32_t slot = 0; slot < senses->observers.count; slot++) {
        Observer *observer = observer_at(senses, slot);
        if (!observer) continue;
        nf_serialise_u8(archive, &observer->phase, LOOK_PHASES - 1);
        nf_serialise_bool(archive, &observer->awaits_rays);
        resume_gaps(archive, observer);
    }
}

// The phases come from a copy of the world's random stream, which must stay as it was saved.
nfk_status nf_senses_restart(nfk_world *world) {
    const Senses *senses = nf_senses_of(world);
    Random random = {scramble(nf_step_context(world).random->state)};
    for (uint32_t slot = 0; slot < senses->observers.count; slot++) {
        Observer *observer = observer_at(senses, slot);
        if (observer) observer->phase = (uint8_t)random_below(&random, LOOK_PHASES);
    }
    return NFK_OK;
}
