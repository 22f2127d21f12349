// The section `agents`.
#include <stdio.h>

#include "navfolk/detail.h"
#include "navfolk/tactics.h"
#include "navfolk/world.h"
#include "scene/ground.h"
#include "scene/route.h"
#include "scene/storeys.h"
#include "scene/traits.h"
#include "scene/variables.h"

typedef struct Member {
    nfk_agent handle; // first, so that a member's address is that of its handle
    const Kind *kind; // or null
    uint32_t line;    // of its name
    const char *name;
} Member;

typedef struct Cast {
    Scene *scene;
    Field agents;
    Member *members; // one for each agent
    Lookup by_name;  // to Member: those that the scene names
} Cast;

static Field entry_of(const Cast *cast, uint32_t index) {
    return nf_field_item(cast->agents, index, "an agent");
}

static nfk_status enrol(Cast *cast, Field agent, Member *member) {
    static const char *const keys[] = {"name",  "kind",       "at",   "facing", "goal",     "follow",
                                       "route", "route_mode", "ward", "target", "crouched", NULL};
    TRY(nf_field_record(agent, keys, nf_scene_trait_keys));
    Field name = nf_field_get(agent, "name");
    if (!name.node) return NFK_OK;
    TRY(nf_field_name(name, &member->name));
    LookupEntry *entry = nf_lookup_enter(&cast->by_name, member->name);
    if (!entry) return FAIL_NO_MEMORY(agent.source);
    if (entry->value) {
        return FAIL_FIELD(name, "duplicate name \"%s\"; the first is on line %u", member->name,
                          ((const Member *)entry->value)->line);
    }
    member->line = name.line;
    entry->value = member;
    return NFK_OK;
}

// The seventh agent is "agent7", or "agent7-2" if the scene has given that name to another.
static void make_up_name(const Cast *cast, uint32_t index, char *name, size_t size) {
    (void)snprintf(name, size, "agent%u", index + 1);
    for (uint32_t attempt = 2; nf_lookup_find(&cast->by_name, name); attempt++) {
        (void)snprintf(name, size, "agent%u-%u", index + 1, attempt);
    }
}

static nfk_status read_def(Scene *scene, Field agent, Member *member, nfk_agent_def *def) {
    const void *kind = NULL;
    TRY(nf_field_reference(nf_field_get(agent, "kind"), &scene->kinds_by_name, "kind", &kind));
    member->kind = kind;
    *def = kind ? member->kind->def : nfk_agent_defaults(scene->world);
    TRY(nf_scene_read_traits(scene, agent, def));
    TRY(nf_scene_read_costs(scene, nf_field_get(agent, "costs"), NULL, def));
    TRY(nf_scene_read_direction(scene, nf_field_get(agent, "facing"), &def->facing));
    if (def->mover != NFK_MOVER_PLAYER) {
        if (nf_field_count(scene->level) == 0) return FAIL_FIELD(agent, "an agent needs a level to stand on");
        TRY(nf_scene_bake_for_agent(scene, agent, def));
    }
    return nf_scene_read_place(scene, nf_field_get(agent, "at"), def, &def->position);
}

// It joins before any variable is set, so that a shared one that any member is given holds for them all. An agent that
// has no brain takes no squad from its kind.
static nfk_status join_squad(const Scene *scene, Field agent, const Member *member, const nfk_agent_def *def) {
    Field squad = nf_field_get(agent, "squad");
    if (!squad.node && member->kind && def->brain) squad = nf_field_get(member->kind->field, "squad");
    const char *name = NULL;
    TRY(nf_field_name(squad, &name));
    if (name && !def->brain)
        return FAIL_FIELD(squad, "an agent with no brain cannot join a squad; give it a \"brain\"");
    return name ? nf_scene_blame(scene, squad, nfk_agent_set_squad(scene->world, member->handle, name)) : NFK_OK;
}

static nfk_status set_detail(const Scene *scene, Field agent, const Member *member) {
    Field field = nf_field_get(agent, "detail");
    if (!field.node && member->kind) field = nf_field_get(member->kind->field, "detail");
    uint32_t detail = NFK_DETAIL_AUTO;
    TRY(nf_scene_read_detail(field, &detail));
    return nf_scene_blame(scene, field, nfk_agent_set_detail(scene->world, member->handle, detail));
}

static nfk_status create(Cast *cast, uint32_t index) {
    Scene *scene = cast->scene;
    Field agent = entry_of(cast, index);
    Member *member = &cast->members[index];
    nfk_agent_def def;
    TRY(read_def(scene, agent, member, &def));
    char made_up[32];
    if (!member->name) make_up_name(cast, index, made_up, sizeof made_up);
    def.name = member->name ? member->name : made_up;
    nfk_status status = nfk_agent_create(scene->world, &def, &member->handle);
    TRY(nf_scene_blame(scene, status == NFK_OFF_MESH ? nf_field_get(agent, "at") : agent, status));
    uint32_t crouched = 0;
    TRY(nf_field_flag(nf_field_get(agent, "crouched"), &crouched));
    TRY(nf_scene_blame(scene, agent, nfk_agent_crouch(scene->world, member->handle, crouched)));
    TRY(set_detail(scene, agent, member));
    TRY(join_squad(scene, agent, member, &def));
    return list_append(&scene->agents, &member->handle, 1, sizeof member->handle) ? NFK_OK
                                                                                  : FAIL_NO_MEMORY(scene->source);
}

static nfk_status start_following(const Cast *cast, Field agent, const Member *member) {
    Field follow = nf_field_get(agent, "follow");
    const void *leader = NULL;
    TRY(nf_field_reference(follow, &cast->by_name, "agent", &leader));
    if (!leader) return NFK_OK;
    if (nf_field_get(agent, "goal").node) return FAIL_FIELD(follow, "an agent may have a goal or follow, but not both");
    nfk_status status = nfk_agent_follow(cast->scene->world, member->handle, ((const Member *)leader)->handle);
    return nf_scene_blame(cast->scene, follow, status);
}

static nfk_status give_target(const Cast *cast, Field target, const Member *member) {
    const void *enemy = NULL;
    TRY(nf_field_reference(target, &cast->by_name, "agent", &enemy));
    if (!enemy) return NFK_OK;
    nfk_status status = nfk_agent_set_target(cast->scene->world, member->handle, ((const Member *)enemy)->handle);
    return nf_scene_blame(cast->scene, target, status);
}

static nfk_status link_to_others(const Cast *cast, uint32_t index) {
    Field agent = entry_of(cast, index);
    const Member *member = &cast->members[index];
    TRY(start_following(cast, agent, member));
    TRY(give_target(cast, nf_field_get(agent, "target"), member));
    return nf_scene_read_variables(cast->scene, agent, member->kind, member->handle, &cast->by_name);
}

// Names come first, so that a made-up one avoids them all, and links last, since they may name an agent listed later.
static nfk_status read_cast(Cast *cast, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) TRY(enrol(cast, entry_of(cast, i), &cast->members[i]));
    for (uint32_t i = 0; i < count; i++) TRY(create(cast, i));
    for (uint32_t i = 0; i < count; i++) TRY(link_to_others(cast, i));
    return NFK_OK;
}

nfk_status nf_scene_read_agents(Scene *scene, Field agents) {
    TRY(nf_scene_bake_for_kinds(scene));
    TRY(nf_field_list(agents));
    uint32_t count = nf_field_count(agents);
    if (count > NFK_MAX_AGENTS) {
        return FAIL_AT(scene->source, agents.line, NFK_LIMIT, "a scene may have at most %d agents", NFK_MAX_AGENTS);
    }
    Cast cast = {.scene = scene, .agents = agents, .members = calloc(count + 1, sizeof(Member))};
    if (!cast.members) return FAIL_NO_MEMORY(scene->source);
    nfk_status status = read_cast(&cast, count);
    nf_lookup_free(&cast.by_name);
    free(cast.members);
    return status;
}

static nfk_status give_orders(Scene *scene, Field agent, nfk_agent handle) {
    nfk_agent_def def = nfk_agent_defaults(scene->world);
    TRY(nf_scene_blame(scene, agent, nfk_agent_get_def(scene->world, handle, &def, sizeof def)));
    TRY(nf_scene_read_route(scene, agent, &def, handle));
    Field goal = nf_field_get(agent, "goal");
    if (!goal.node) return NFK_OK;
    nfk_vec3 place = {0};
    TRY(nf_scene_read_destination(scene, goal, &def, &place));
    return nf_scene_blame(scene, goal, nfk_agent_go_to(scene->world, handle, place));
}

nfk_status nf_scene_give_orders(Scene *scene) {
    Field agents = nf_field_get(scene->root, "agents");
    const nfk_agent *handles = scene->agents.items;
    for (uint32_t i = 0; i < scene->agents.count; i++) {
        TRY(give_orders(scene, nf_field_item(agents, i, "an agent"), handles[i]));
    }
    return NFK_OK;
}
