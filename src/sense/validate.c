// The invariants of the senses, which hold between steps.
#include "sense/sense.h"

static Flaw validate_contact(Observer *observer, int index, bool is_dead) {
    const Contact *contact = &observer->contacts[index];
    NF_EXPECT(contact->spotted == (observer->spotted >> index & 1));
    NF_EXPECT(!has_pending_event(contact));
    if (!contact->who.id) {
        NF_EXPECT(!contact->spotted && contact->awareness == 0 && contact->view == VIEW_NONE);
        return NULL;
    }
    NF_EXPECT(!is_dead);
    NF_EXPECT(contact_with(observer, contact->who) == contact);
    NF_EXPECT(!contact->spotted || (contact->awareness == FULLY_AWARE && !contact->noticed));
    NF_EXPECT(contact->view != VIEW_ASKED || observer->awaits_rays);
    return NULL;
}

static Flaw validate_observer(const Senses *senses, Observer *observer, const Body *body) {
    NF_EXPECT(body->exists);
    NF_EXPECT(observer->sensing < senses->sensings.records.count);
    NF_EXPECT(senses->sensings.sharing.shares.items[observer->sensing].users > 0);
    NF_EXPECT(observer->phase < LOOK_PHASES);
    for (int i = 0; i < NFK_MAX_CONTACTS; i++) NF_EXPECT_VALID(validate_contact(observer, i, body->dead));
    return NULL;
}

Flaw nf_senses_validate(const Senses *senses, const Entities *entities) {
    for (uint32_t slot = 0; slot < senses->observers.count; slot++) {
        Observer *observer = observer_at(senses, slot);
        if (!observer) continue;
        NF_EXPECT(slot < entities->bodies.count);
        NF_EXPECT_VALID(validate_observer(senses, observer, &entities->bodies.items[slot]));
    }
    for (uint32_t slot = 0; slot < senses->eye_poses.count; slot++) {
        const EyePose *pose = &senses->eye_poses.items[slot];
        NF_EXPECT(!pose->is_set || (observer_at(senses, slot) && fabs(length3(pose->direction) - 1) < 1e-3));
    }
    for (uint32_t i = 0; i < senses->noises.count; i++) NF_EXPECT(senses->noises.items[i].range > 0);
    NF_EXPECT(senses->unreached.count == 0 || senses->noises.count > 0);
    return NULL;
}
