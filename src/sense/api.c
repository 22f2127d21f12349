// The API for sight and hearing.
#include "entity/api.h"
#include "nav/nav.h"
#include "sense/sight.h"

nfk_status nfk_agent_set_eyes(nfk_world *world, nfk_agent agent, nfk_vec3 offset, nfk_vec3 direction) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    Senses *senses = nf_senses_of(world);
    if (!observer_at(senses, slot)) return FAIL(nf_error_of(world), NFK_INVALID, "the agent has no senses");
    TRY(nf_take_point(nf_api(world), "the offset", offset, &offset));
    TRY(nf_take_any_point(nf_api(world), "the direction", direction, &direction));
    double size = length3(direction);
    EyePose pose = size > 1e-12 ? (EyePose){offset, scale3(direction, 1 / size), true} : (EyePose){0};
    return nf_senses_set_eyes(nf_memory_of(world), senses, slot, pose) ? NFK_OK : FAIL_NO_MEMORY(nf_error_of(world));
}

// Changes the reason if something is in the way. What is reported is whatever hides the head.
static void trace_gaze(const nfk_world *world, Vec3 eyes, const Body *body, const Contact *contact,
                       nfk_sighting *sighting) {
    if (nf_host_casts_rays(world)) {
        if (contact && contact->hidden_by_host) sighting->reason = NFK_SIGHT_HOST;
        return;
    }
    if (body_shows(obstructions_of(nf_nav_of(world)), RAY_SIGHT, eyes, body, SIDE_SHARE)) return;
    Vec3 head = head_of(body);
    RayEnd end = nf_cast_ray(obstructions_of(nf_nav_of(world)), RAY_SIGHT, eyes, head);
    sighting->reason = end.obstacle ? NFK_SIGHT_OBSTACLE : NFK_SIGHT_WALL;
    if (end.vehicle) sighting->reason = NFK_SIGHT_VEHICLE;
    sighting->obstacle.id = end.obstacle;
    sighting->vehicle.id = end.vehicle;
    sighting->blocked_at = point_out(nf_frame_of(world), add3(eyes, scale3(sub3(head, eyes), end.share)));
}

static nfk_sighting sighting_of(const nfk_world *world, uint32_t slot, uint32_t target) {
    const Entities *entities = nf_entities_of(world);
    const Body *body = &entities->bodies.items[slot];
    const Body *other = &entities->bodies.items[target];
    nfk_sighting sighting = {
        .target = handle_of(entities, target),
        .reason = NFK_SIGHT_BLIND,
        .distance = length_out(nf_frame_of(world), distance3(body->pose.position, other->pose.position)),
        .last_time = NEVER,
    };
    if (!observer_at(nf_senses_of(world), slot)) return sighting;
    Viewpoint viewpoint = viewpoint_at(nf_senses_of(world), entities, slot);
    sighting.reason = nf_view_reason(&viewpoint, entities, target);
    double cosine = clamp(nf_gaze_cosine(&viewpoint, other), -1, 1);
    sighting.angle = nf_angle((Vec2){cosine, sqrt(1 - cosine * cosine)});
    const Contact *contact = contact_with(viewpoint.observer, sighting.target);
    if (sighting.reason == NFK_SIGHT_CLEAR) trace_gaze(world, eyes_of(&viewpoint), other, contact, &sighting);
    if (!contact) return sighting;
    sighting.spotted = contact->spotted;
    sighting.awareness = awareness_of(contact);
    sighting.last_time = nf_time_of(world, contact->when);
    sighting.last_position = point_out(nf_frame_of(world), metres_of3(point3_at(contact->place)));
    return sighting;
}

nfk_status nfk_agent_get_sighting(nfk_world *world, nfk_agent observer, nfk_agent target, nfk_sighting *sighting,
                                  uint32_t size) {
    uint32_t slot;
    uint32_t target_slot;
    TRY(nf_take_agent(world, observer, &slot));
    TRY(nf_take_agent(world, target, &target_slot));
    TRY(CHECK_OUTPUT(nf_error_of(world), sighting, size));
    *sighting = sighting_of(world, slot, target_slot);
    return NFK_OK;
}

nfk_status nfk_agent_get_sightings(nfk_world *world, nfk_agent observer, nfk_sighting *sightings, uint32_t capacity,
                                   uint32_t stride, uint32_t *count) {
    uint32_t slot;
    TRY(nf_take_agent(world, observer, &slot));
    REQUIRE_GIVEN(nf_error_of(world), count);
    TRY(CHECK_STRIDE(nf_error_of(world), sightings, stride));
    const Observer *memory = observer_at(nf_senses_of(world), slot);
    *count = 0;
    for (int i = 0; memory && i < NFK_MAX_CONTACTS; i++) {
        nfk_agent who = memory->contacts[i].who;
        if (slot_of(nf_entities_of(world), who) == NONE || !memory->contacts[i].when) continue;
        if (sightings && *count < capacity)
            TRY(nfk_agent_get_sighting(world, observer, who, &sightings[*count], stride));
        ++*count;
    }
    return NFK_OK;
}

nfk_status nfk_agent_tell(nfk_world *world, nfk_agent observer, nfk_agent about, nfk_vec3 position) {
    uint32_t slot;
    uint32_t other;
    TRY(nf_take_agent(world, observer, &slot));
    TRY(nf_take_agent(world, about, &other));
    TRY(nf_take_point(nf_api(world), "the position", position, &position));
    TRY(nf_check_alive(world, slot));
    Observer *told = observer_at(nf_senses_of(world), slot);
    if (!told) return FAIL(nf_error_of(world), NFK_INVALID, "the agent has no senses");
    if (other == slot) return FAIL(nf_error_of(world), NFK_INVALID, "an agent cannot be told about itself");
    StepContext context = nf_step_context(world);
    nf_observer_sense(&context, told, STIMULUS_NOISE, about, point3_of(position));
    return NFK_OK;
}

const char *nfk_sight_reason_name(uint32_t reason) {
    static const char *const names[] = {"clear",       "blind", "no_interest", "too_far", "too_dim",
                                        "out_of_view", "wall",  "obstacle",    "host",    "vehicle"};
    return reason < COUNT_OF(names) ? names[reason] : "unknown";
}

// Visits the contacts whose rays wait for the host, and whose agents still exist.
typedef struct {
    const Senses *senses;
    const Entities *entities;
    uint32_t slot, next;
} RayCursor;

static Contact *next_asked(RayCursor *cursor) {
    for (; cursor->slot < cursor->senses->observers.count; cursor->slot++, cursor->next = 0) {
        Observer *observer = &cursor->senses->observers.items[cursor->slot];
        while (observer->awaits_rays && cursor->next < NFK_MAX_CONTACTS) {
            Contact *contact = &observer->contacts[cursor->next++];
            if (contact->view == VIEW_ASKED && slot_of(cursor->entities, contact->who) != NONE) return contact;
        }
    }
    return NULL;
}

uint32_t nfk_ray_list(const nfk_world *world, nfk_ray *rays, uint32_t capacity, uint32_t stride) {
    if (!world || !HAS_STRIDE(rays, stride)) return 0;
    const Entities *entities = nf_entities_of(world);
    RayCursor cursor = {.senses = nf_senses_of(world), .entities = entities};
    uint32_t count = 0;
    for (const Contact *contact = next_asked(&cursor); contact; contact = next_asked(&cursor), count++) {
        if (!rays || count >= capacity) continue;
        Viewpoint viewpoint = viewpoint_at(cursor.senses, entities, cursor.slot);
        Vec3 eyes = eyes_of(&viewpoint);
        Vec3 head = head_of(&entities->bodies.items[slot_of(entities, contact->who)]);
        nfk_ray ray = {point_out(nf_frame_of(world), eyes), point_out(nf_frame_of(world), head),
                       handle_of(entities, cursor.slot), contact->who};
        rays[count] = ray;
    }
    return count;
}

nfk_status nfk_world_answer_rays(nfk_world *world, const uint8_t *blocked, uint32_t count) {
    REQUIRE_WORLD(world);
    uint32_t asked = nfk_ray_list(world, NULL, 0, 0);
    if (count != asked) return FAIL(nf_error_of(world), NFK_INVALID, "%u answers to %u rays", count, asked);
    if (count > 0) REQUIRE_GIVEN(nf_error_of(world), blocked);
    RayCursor cursor = {.senses = nf_senses_of(world), .entities = nf_entities_of(world)};
    for (uint32_t i = 0; i < count; i++) next_asked(&cursor)->view = blocked[i] ? VIEW_BLOCKED : VIEW_CLEAR;
    return NFK_OK;
}

void nfk_noise_def_init(const nfk_world *world, nfk_noise_def *def, uint32_t size) {
    nfk_noise_def whole = {.range = length_out(nf_frame_of(world), 20)};
    INIT_DEF(def, size, whole);
}

nfk_status nfk_world_make_noise(nfk_world *world, const nfk_noise_def *def) {
    REQUIRE_WORLD(world);
    nfk_noise_def whole = nfk_noise_defaults(world);
    uint32_t slot;
    TRY(TAKE_DEF(nf_error_of(world), def, &whole));
    Noise noise = {.source = whole.source};
    if (whole.source.id) TRY(nf_take_agent(world, whole.source, &slot));
    TRY(nf_take_point(nf_api(world), "the position", whole.position, &noise.position));
    TRY(nf_take_length(nf_api(world), "range", whole.range, NFK_MAX_SENSE_RANGE, &noise.range));
    StepContext context = nf_step_context(world);
    nf_sense_make_noise(&context, nf_senses_of(world), noise);
    return context.out_of_memory ? FAIL_NO_MEMORY(nf_error_of(world)) : NFK_OK;
}
