// The section `groups`.
#include "navfolk/group.h"
#include "navfolk/world.h"
#include "scene/ground.h"
#include "scene/storeys.h"

typedef struct Muster {
    Scene *scene;
    Lookup agents; // to nfk_agent
    Lookup groups; // to the node of the name
    List slots;    // nfk_vec3, of the group in hand
} Muster;

// A group's events carry its name where an agent's carry the agent's, so the two may not share one.
static nfk_status read_name(Muster *muster, Field field, const char **name) {
    if (!field.node) return NFK_OK;
    TRY(nf_field_name(field, name));
    if (nf_lookup_find(&muster->agents, *name))
        return FAIL_FIELD(field, "duplicate name \"%s\"; an agent has it too", *name);
    LookupEntry *entry = nf_lookup_enter(&muster->groups, *name);
    if (!entry) return FAIL_NO_MEMORY(field.source);
    if (entry->value)
        return FAIL_FIELD(field, "duplicate name \"%s\"; the first is on line %u", *name,
                          ((const Node *)entry->value)->line);
    entry->value = field.node;
    return NFK_OK;
}

static nfk_status read_formation(Muster *muster, Field group, nfk_group_def *def) {
    static const char *const formations[] = {"box", "line", "column", "wedge", "loose", NULL};
    Field formation = nf_field_get(group, "formation");
    Field slots = nf_field_get(group, "slots");
    if (!slots.node) return nf_field_choice(formation, formations, &def->formation);
    if (formation.node) return FAIL_FIELD(slots, "a group may have a formation or slots, but not both");
    TRY(nf_field_list(slots));
    muster->slots.count = 0;
    for (uint32_t i = 0; i < nf_field_count(slots); i++) {
        nfk_vec3 slot;
        TRY(nf_field_point(nf_field_item(slots, i, "a slot"), &slot, NULL));
        slot = nfk_world_from_metres(muster->scene->world, slot);
        if (!list_append(&muster->slots, &slot, 1, sizeof slot)) return FAIL_NO_MEMORY(slots.source);
    }
    def->formation = NFK_FORMATION_CUSTOM;
    def->slots = muster->slots.items;
    def->slot_count = nf_field_count(slots);
    return NFK_OK;
}

static nfk_status read_def(Muster *muster, Field group, nfk_group_def *def) {
    const Scene *scene = muster->scene;
    TRY(read_name(muster, nf_field_get(group, "name"), &def->name));
    TRY(read_formation(muster, group, def));
    TRY(nf_scene_read_length(scene, nf_field_get(group, "spacing"), 0, NFK_MAX_GROUP_SPACING, &def->spacing));
    TRY(nf_scene_read_length(scene, nf_field_get(group, "width"), 0, NFK_MAX_FORMATION_SIZE, &def->width));
    TRY(nf_field_speed(nf_field_get(group, "speed"), &def->speed));
    def->speed *= scene->metre;
    TRY(nf_field_flag(nf_field_get(group, "match_speed"), &def->match_speed));
    return nf_field_flag(nf_field_get(group, "or_nearest"), &def->or_nearest);
}

static nfk_status add_member(const Muster *muster, Field name, nfk_group group, nfk_agent *agent) {
    Scene *scene = muster->scene;
    const void *found = NULL;
    TRY(nf_field_reference(name, &muster->agents, "agent", &found));
    *agent = *(const nfk_agent *)found;
    nfk_membership membership;
    TRY(nf_scene_blame(scene, name, nfk_agent_get_memberships(scene->world, agent, 1, &membership, sizeof membership)));
    if (membership.group.id)
        return FAIL_FIELD(name, "\"%s\" is in a group already", nfk_agent_name(scene->world, *agent));
    Field entry =
        nf_field_item(nf_field_get(scene->root, "agents"),
                      (uint32_t)((const nfk_agent *)found - (const nfk_agent *)scene->agents.items), "an agent");
    if (nf_field_get(entry, "goal").node || nf_field_get(entry, "follow").node)
        return FAIL_FIELD(name, "\"%s\" has an order of its own, on line %u", nfk_agent_name(scene->world, *agent),
                          entry.line);
    return nf_scene_blame(scene, name, nfk_group_add(scene->world, group, agent, 1));
}

// The goal's storey is chosen as it would be for the last member.
static nfk_status give_order(Scene *scene, Field group, nfk_group handle, nfk_agent member) {
    Field goal = nf_field_get(group, "goal");
    Field facing = nf_field_get(group, "facing");
    if (!goal.node) return facing.node ? FAIL_FIELD(facing, "a group's facing needs a goal") : NFK_OK;
    if (!member.id) return FAIL_FIELD(goal, "a group that has a goal needs members");
    nfk_agent_def def;
    nfk_vec3 place = {0}, direction = {0};
    TRY(nf_scene_blame(scene, group, nfk_agent_get_def(scene->world, member, &def, sizeof def)));
    TRY(nf_scene_read_destination(scene, goal, &def, &place));
    TRY(nf_scene_read_direction(scene, facing, &direction));
    return nf_scene_blame(scene, goal, nfk_group_go_to(scene->world, handle, place, direction));
}

static nfk_status read_group(Muster *muster, Field group) {
    static const char *const keys[] = {"name",    "members", "goal",  "facing",      "formation",  "slots",
                                       "spacing", "width",   "speed", "match_speed", "or_nearest", NULL};
    Scene *scene = muster->scene;
    nfk_group_def def = nfk_group_defaults(scene->world);
    nfk_group handle;
    nfk_agent member = {0};
    TRY(nf_field_record(group, keys, NULL));
    TRY(read_def(muster, group, &def));
    TRY(nf_scene_blame(scene, group, nfk_group_create(scene->world, &def, &handle)));
    Field members = nf_field_get(group, "members");
    TRY(nf_field_list(members));
    for (uint32_t i = 0; i < nf_field_count(members); i++)
        TRY(add_member(muster, nf_field_item(members, i, "a member"), handle, &member));
    return give_order(scene, group, handle, member);
}

static nfk_status read_groups(Muster *muster, Field groups) {
    const nfk_agent *agents = muster->scene->agents.items;
    Field entries = nf_field_get(muster->scene->root, "agents");
    for (uint32_t i = 0; i < muster->scene->agents.count; i++) {
        const char *name = NULL;
        TRY(nf_field_name(nf_field_get(nf_field_item(entries, i, "an agent"), "name"), &name));
        if (!name) continue;
        LookupEntry *entry = nf_lookup_enter(&muster->agents, name);
        if (!entry) return FAIL_NO_MEMORY(groups.source);
        entry->value = &agents[i];
    }
    for (uint32_t i = 0; i < nf_field_count(groups); i++) TRY(read_group(muster, nf_field_item(groups, i, "a group")));
    return NFK_OK;
}

nfk_status nf_scene_read_groups(Scene *scene, Field groups) {
    TRY(nf_field_list(groups));
    if (nf_field_count(groups) == 0) return NFK_OK;
    Muster muster = {.scene = scene};
    nfk_status status = read_groups(&muster, groups);
    nf_lookup_free(&muster.agents);
    nf_lookup_free(&muster.groups);
    free(muster.slots.items);
    return status;
}
