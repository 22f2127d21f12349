// The API for level of detail.
#include "crowd/crowd.h"
#include "entity/api.h"

static nfk_status take_interest(nfk_world *world, nfk_interest given, Interest *interest) {
    uint32_t slot;
    *interest = (Interest){.agent = given.agent};
    TRY(given.agent.id ? nf_take_agent(world, given.agent, &slot)
                       : nf_take_point(nf_api(world), "the position", given.position, &interest->position));
    return nf_take_length(nf_api(world), "radius", given.radius, NFK_MAX_COORDINATE, &interest->radius);
}

nfk_status nfk_world_set_interests(nfk_world *world, const nfk_interest *interests, uint32_t count, uint32_t stride) {
    REQUIRE_WORLD(world);
    if (count > NFK_MAX_INTERESTS)
        return FAIL(nf_error_of(world), NFK_LIMIT, "more points of interest than the limit of %d", NFK_MAX_INTERESTS);
    if (count > 0) REQUIRE_GIVEN(nf_error_of(world), interests);
    TRY(CHECK_STRIDE(nf_error_of(world), interests, stride));
    Interest taken[NFK_MAX_INTERESTS];
    for (uint32_t i = 0; i < count; i++) TRY(take_interest(world, interests[i], &taken[i]));
    Crowd *crowd = nf_crowd_of(world);
    if (!ARRAY_RESIZE(nf_memory_of(world), &crowd->interests, count)) return FAIL_NO_MEMORY(nf_error_of(world));
    for (uint32_t i = 0; i < count; i++) crowd->interests.items[i] = taken[i];
    crowd->uses_detail |= count > 0;
    return NFK_OK;
}

uint32_t nfk_interest_list(const nfk_world *world, nfk_interest *interests, uint32_t capacity, uint32_t stride) {
    if (!world || !HAS_STRIDE(interests, stride)) return 0;
    const Crowd *crowd = nf_crowd_of(world);
    Frame frame = nf_frame_of(world);
    for (uint32_t i = 0; interests && i < crowd->interests.count && i < capacity; i++) {
        const Interest *interest = &crowd->interests.items[i];
        interests[i] =
            (nfk_interest){point_out(frame, interest->position), length_out(frame, interest->radius), interest->agent};
    }
    return crowd->interests.count;
}

nfk_status nfk_agent_set_detail(nfk_world *world, nfk_agent agent, uint32_t detail) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    TRY(nf_check_range(nf_error_of(world), "detail", detail, NFK_DETAIL_AUTO, NFK_DETAIL_LOW));
    nf_entities_of(world)->bodies.items[slot].detail = detail & 3U;
    nf_crowd_of(world)->uses_detail |= detail == NFK_DETAIL_LOW;
    return NFK_OK;
}

nfk_status nfk_agent_get_detail(nfk_world *world, nfk_agent agent, nfk_detail *detail, uint32_t size) {
    uint32_t slot;
    TRY(nf_take_agent(world, agent, &slot));
    TRY(CHECK_OUTPUT(nf_error_of(world), detail, size));
    const Body *body = &nf_entities_of(world)->bodies.items[slot];
    *detail = (nfk_detail){body->detail, body->turn != 0};
    return NFK_OK;
}
