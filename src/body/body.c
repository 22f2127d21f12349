#include "body/body.h"

#include <string.h>

// A slot whose generations have run out is never used again, so a stale handle stays stale.
static bool is_free(const Body *body) {
    return !body->exists && body->generation < LAST_GENERATION;
}

uint32_t nf_bodies_next_slot(Bodies *bodies) {
    while (bodies->first_free < bodies->slots.count && !is_free(&bodies->slots.items[bodies->first_free])) {
        bodies->first_free++;
    }
    return bodies->first_free;
}

static bool store_name(const Memory *memory, Bodies *bodies, const char *name, uint32_t *start) {
    *start = name[0] ? bodies->names.count : NONE;
    return !name[0] || ARRAY_APPEND(memory, &bodies->names, name, (uint32_t)strlen(name) + 1);
}

bool nf_bodies_add(const Memory *memory, Bodies *bodies, const Body *body, const char *name) {
    uint32_t slot = nf_bodies_next_slot(bodies);
    Body added = *body;
    if (!ARRAY_RESERVE(memory, &bodies->slots, slot + 1) || !ARRAY_RESERVE(memory, &bodies->lives, slot + 1) ||
        !store_name(memory, bodies, name, &added.name))
        return false;
    added.exists = true;
    added.generation = slot < bodies->slots.count ? (uint16_t)(bodies->slots.items[slot].generation + 1) : 1;
    bodies->slots.items[slot] = added;
    bodies->slots.count += slot == bodies->slots.count;
    bodies->lives.items[slot] = (Life){.home = body->pose};
    bodies->lives.count = bodies->slots.count;
    bodies->count++;
    return true;
}

// Without memory, the dead names wait for the next try.
static void drop_dead_names(const Memory *memory, Bodies *bodies) {
    Bodies fresh = {0};
    if (!ARRAY_RESERVE(memory, &fresh.names, bodies->names.count)) return;
    for (uint32_t slot = 0; slot < bodies->slots.count; slot++) {
        store_name(memory, &fresh, name_of(bodies, slot), &bodies->slots.items[slot].name);
    }
    ARRAY_FREE(memory, &bodies->names);
    bodies->names.raw = fresh.names.raw;
    bodies->dead_name_bytes = 0;
}

void nf_bodies_remove(const Memory *memory, Bodies *bodies, uint32_t slot) {
    Body *body = &bodies->slots.items[slot];
    if (body->name != NONE) bodies->dead_name_bytes += (uint32_t)strlen(name_of(bodies, slot)) + 1;
    *body = (Body){.name = NONE, .generation = body->generation};
    bodies->lives.items[slot] = (Life){0};
    bodies->count--;
    if (slot < bodies->first_free) bodies->first_free = slot;
    if (bodies->dead_name_bytes > bodies->names.count / 2 + bodies->slots.count) drop_dead_names(memory, bodies);
}

void nf_code_name(Codec *codec, char *name) {
    uint8_t size = is_reading(codec) ? 0 : (uint8_t)strlen(name);
    nf_code_u8(codec, &size, NFK_MAX_NAME);
    nf_code_bytes(codec, (uint8_t *)name, size);
    if (is_reading(codec)) name[size] = '\0';
}

static void code_pose(Codec *codec, Pose *pose) {
    nf_code_vec3(codec, &pose->position, LATTICE_REACH);
    nf_code_vec2(codec, &pose->facing, 1.001);
}

static void code_body(Codec *codec, Bodies *bodies, uint32_t slot) {
    Body *body = &bodies->slots.items[slot];
    char name[NFK_MAX_NAME + 1] = "";
    if (!is_reading(codec)) memcpy(name, name_of(bodies, slot), strlen(name_of(bodies, slot)) + 1);
    nf_code_name(codec, name);
    code_pose(codec, &body->pose);
    code_pose(codec, &body->last_pose);
    nf_code_vec2(codec, &body->velocity, 2 * NFK_MAX_SPEED);
    nf_code_double(codec, &body->radius, 0, NFK_MAX_RADIUS);
    nf_code_double(codec, &body->height, 0, NFK_MAX_COORDINATE);
    nf_code_bool(codec, &body->dead);
    code_pose(codec, &bodies->lives.items[slot].home);
    nf_code_double(codec, &bodies->lives.items[slot].health, 0, MOST_HEALTH);
    if (body->dead) nf_code_double(codec, &bodies->lives.items[slot].died_at, -1, HUGE_VAL);
    if (codec->mode != CODEC_HASH) nf_code_u64(codec, &body->user); // often a pointer, which differs between peers
    if (is_reading(codec)) nf_code_allocated(codec, store_name(codec->memory, bodies, name, &body->name));
}

void nf_bodies_code(Codec *codec, Bodies *bodies) {
    CODE_COUNT(codec, &bodies->slots, 1U << SLOT_BITS);
    if (is_reading(codec)) nf_code_allocated(codec, ARRAY_RESIZE(codec->memory, &bodies->lives, bodies->slots.count));
    for (uint32_t slot = 0; slot < bodies->slots.count && codec->status == NFK_OK; slot++) {
        Body *body = &bodies->slots.items[slot];
        int32_t generation = body->generation;
        nf_code_i32(codec, &generation, 1, LAST_GENERATION);
        nf_code_bool(codec, &body->exists);
        if (is_reading(codec)) {
            body->generation = (uint16_t)generation;
            body->name = NONE;
            bodies->count += body->exists;
        }
        if (body->exists) code_body(codec, bodies, slot);
    }
}
