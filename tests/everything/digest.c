// A digest of what a game can see. It does not use nfk_world_hash, so it stays the same when the state is rearranged.
#include <string.h>

#include "everything.h"

#define MAX_LISTED 1024

void digest_bytes(uint64_t *digest, const void *bytes, uint64_t size) {
    for (uint64_t i = 0; i < size; i++) *digest = (*digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
}

static void digest_symbol(uint64_t *digest, const nfk_world *world, nfk_symbol symbol) {
    const char *text = nfk_symbol_text(world, symbol);
    digest_bytes(digest, text, strlen(text) + 1);
}

void digest_events(uint64_t *digest, const nfk_world *world) {
    nfk_events events = nfk_world_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        const nfk_event *event = nfk_event_at(events, i);
        const uint32_t words[] = {event->type,  event->cause, event->who.id, event->other.id, event->vehicle.id,
                                  event->index, event->team,  event->ticket, event->link.id,  event->group.id};
        const double numbers[] = {event->time, event->position.x, event->position.y, event->position.z, event->amount};
        digest_bytes(digest, words, sizeof words);
        digest_bytes(digest, numbers, sizeof numbers);
        digest_symbol(digest, world, event->name);
        digest_symbol(digest, world, event->former);
    }
}

void digest_poses(uint64_t *digest, nfk_world *world) {
    nfk_agent agents[MAX_LISTED];
    uint32_t count = nfk_agent_list(world, agents, MAX_LISTED);
    for (uint32_t i = 0; i < count && i < MAX_LISTED; i++) {
        nfk_pose pose;
        MUST(world, nfk_agent_get_poses(world, &agents[i], 1, &pose, sizeof pose));
        digest_bytes(digest, &pose, sizeof pose);
    }
    nfk_vehicle vehicles[MAX_LISTED];
    count = nfk_vehicle_list(world, vehicles, MAX_LISTED);
    for (uint32_t i = 0; i < count && i < MAX_LISTED; i++) {
        nfk_vehicle_pose pose;
        if (nfk_vehicle_get_poses(world, &vehicles[i], 1, &pose, sizeof pose) != NFK_OK) continue;
        digest_bytes(digest, &pose, offsetof(nfk_vehicle_pose, lights) + sizeof pose.lights);
    }
}
