// The section `interests`.
#include "navfolk/detail.h"
#include "scene/ground.h"

static nfk_status read_agent(const Scene *scene, Field field, nfk_agent *agent) {
    const char *name = NULL;
    TRY(nf_field_name(field, &name));
    *agent = nfk_agent_find(scene->world, name);
    return agent->id ? NFK_OK : FAIL_FIELD(field, "there is no agent \"%s\"", name);
}

static nfk_status read_interest(Scene *scene, Field field, nfk_interest *interest) {
    static const char *const keys[] = {"at", "agent", "radius", NULL};
    TRY(nf_field_record(field, keys, NULL));
    Field at = nf_field_get(field, "at");
    Field agent = nf_field_get(field, "agent");
    Field radius = nf_field_get(field, "radius");
    if (!at.node == !agent.node) return FAIL_FIELD(field, "a point of interest needs either \"at\" or \"agent\"");
    TRY(at.node ? nf_scene_read_landmark(scene, at, &interest->position) : read_agent(scene, agent, &interest->agent));
    TRY(nf_field_require(radius));
    return nf_scene_read_length(scene, radius, 0, NFK_MAX_COORDINATE, &interest->radius);
}

nfk_status nf_scene_read_interests(Scene *scene, Field list) {
    nfk_interest interests[NFK_MAX_INTERESTS] = {0};
    TRY(nf_field_list(list));
    uint32_t count = nf_field_count(list);
    if (count > NFK_MAX_INTERESTS) {
        return FAIL_AT(scene->source, list.line, NFK_LIMIT, "a scene may have at most %d points of interest",
                       NFK_MAX_INTERESTS);
    }
    for (uint32_t i = 0; i < count; i++)
        TRY(read_interest(scene, nf_field_item(list, i, "a point of interest"), &interests[i]));
    return nf_scene_blame(scene, list, nfk_world_set_interests(scene->world, interests, count, sizeof *interests));
}
