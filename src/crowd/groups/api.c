// The API for groups.
#include "entity/api.h"

#include "crowd/groups/plan.h"
#include "crowd/groups/roster.h"
#include "nav/edit.h"

void nfk_group_def_init(const nfk_world *world, nfk_group_def *def, uint32_t size) {
    nfk_group_def whole = {.spacing = length_out(nf_frame_of(world), DEFAULT_SPACING), .match_speed = 1};
    INIT_DEF(def, size, whole);
}

static nfk_status take_group(nfk_world *world, nfk_group handle, Group **group) {
    REQUIRE_WORLD(world);
    *group = group_named(nf_groups_of(world), handle);
    if (*group) return NFK_OK;
    if (handle.id == 0) return FAIL(nf_error_of(world), NFK_INVALID, "the group is null");
    return FAIL(nf_error_of(world), NFK_STALE, "group %u does not exist any more", handle.id);
}

static nfk_status take_settings(Api api, const nfk_group_def *def, GroupSettings *settings) {
    TRY(nf_check_range(api.error, "formation", def->formation, NFK_FORMATION_BOX, NFK_FORMATION_CUSTOM));
    *settings = (GroupSettings){.formation = (uint8_t)def->formation,
                                .matches_speed = def->match_speed != 0,
                                .or_nearest = def->or_nearest != 0};
    TRY(nf_take_length(api, "spacing", def->spacing, NFK_MAX_GROUP_SPACING, &settings->spacing));
    TRY(nf_take_length(api, "width", def->width, NFK_MAX_FORMATION_SIZE, &settings->width));
    return nf_take_length(api, "speed", def->speed, NFK_MAX_SPEED, &settings->speed);
}

static nfk_status check_own_slots(Api api, const nfk_group_def *def) {
    TRY(nf_check_range(api.error, "slot_count", def->slot_count, 0, NFK_MAX_GROUP_MEMBERS));
    if (def->formation == NFK_FORMATION_CUSTOM && def->slot_count == 0)
        return FAIL(api.error, NFK_INVALID, "a custom formation needs slots");
    if (def->slot_count > 0) REQUIRE_GIVEN(api.error, def->slots);
    for (uint32_t i = 0; i < def->slot_count; i++) {
        Vec3 slot;
        TRY(nf_take_any_point(api, "a slot", def->slots[i], &slot));
        if (max_of(fabs(slot.x), fabs(slot.z)) <= NFK_MAX_FORMATION_SIZE) continue;
        return FAIL(api.error, NFK_LIMIT, "slot %u is beyond the limit of %g from the origin", i,
                    length_out(api.frame, NFK_MAX_FORMATION_SIZE));
    }
    return NFK_OK;
}

static bool are_alike(const GroupSettings *a, const GroupSettings *b) {
    return a->spacing == b->spacing && a->width == b->width && a->formation == b->formation &&
           a->or_nearest == b->or_nearest;
}

// Every check, and every allocation, comes before the group changes.
static nfk_status set_def(nfk_world *world, Group *group, const nfk_group_def *def) {
    Api api = nf_api(world);
    Groups *groups = nf_groups_of(world);
    nfk_group_def whole = nfk_group_defaults(world);
    GroupSettings settings;
    HeldName name;
    TRY(TAKE_DEF(api.error, def, &whole));
    TRY(take_settings(api, &whole, &settings));
    TRY(check_own_slots(api, &whole));
    TRY(nf_hold_name(world, "the name", whole.name, &name));
    bool keeps_plan = are_alike(&settings, &group->settings) && whole.slot_count == group->own_slots.count;
    if (!nf_group_resize_own_slots(nf_memory_of(world), groups, group, whole.slot_count)) {
        nf_give_back_name(world, name);
        return FAIL_NO_MEMORY(api.error);
    }
    for (uint32_t i = 0; i < whole.slot_count; i++) {
        Vec2f *slot = &groups->own_slots.items[group->own_slots.first + i];
        Vec2f offset = narrow(ground_of(point_in(api.frame, whole.slots[i])));
        keeps_plan = keeps_plan && offset.x == slot->x && offset.z == slot->z;
        *slot = offset;
    }
    nf_symbol_drop(nf_symbols_of(world), group->name);
    group->name = name.symbol;
    group->user = whole.user;
    group->settings = settings;
    if (!keeps_plan) outdate_plan(group);
    return NFK_OK;
}

// The lowest slot that is free, perhaps one past the last. One whose generations have run out is never used again.
static uint32_t next_slot(const Groups *groups) {
    uint32_t slot = groups->count == groups->slots.count ? groups->count : 0;
    while (slot < groups->slots.count &&
           (groups->slots.items[slot].exists || groups->slots.items[slot].generation == UINT16_MAX))
        slot++;
    return slot;
}

nfk_status nfk_group_create(nfk_world *world, const nfk_group_def *def, nfk_group *group) {
    if (group) *group = (nfk_group){0};
    REQUIRE_WORLD(world);
    Groups *groups = nf_groups_of(world);
    uint32_t slot = next_slot(groups);
    if (groups->count >= NFK_MAX_GROUPS || slot >= 1U << GROUP_SLOT_BITS)
        return FAIL(nf_error_of(world), NFK_LIMIT, "more groups than the limit of %d", NFK_MAX_GROUPS);
    if (!ARRAY_RESERVE(nf_memory_of(world), &groups->slots, slot + 1)) return FAIL_NO_MEMORY(nf_error_of(world));
    Group made = {.exists = true};
    TRY(set_def(world, &made, def));
    if (slot == groups->slots.count) groups->slots.items[groups->slots.count++] = (Group){0};
    made.generation = (uint16_t)(groups->slots.items[slot].generation + 1);
    groups->slots.items[slot] = made;
    groups->count++;
    if (group) *group = group_handle(groups, &groups->slots.items[slot]);
    return NFK_OK;
}

nfk_status nfk_group_destroy(nfk_world *world, nfk_group group) {
    Group *found;
    TRY(take_group(world, group, &found));
    TRY(nfk_group_stop(world, group));
    Groups *groups = nf_groups_of(world);
    for (uint32_t i = 0; i < found->members.count; i++) *member_in(groups, found, i) = (Member){0};
    nf_symbol_drop(nf_symbols_of(world), found->name);
    *found = (Group){.generation = found->generation};
    groups->count--;
    return NFK_OK;
}

nfk_status nfk_group_get_def(nfk_world *world, nfk_group group, nfk_group_def *def, uint32_t size) {
    Group *found;
    TRY(take_group(world, group, &found));
    TRY(CHECK_OUTPUT(nf_error_of(world), def, size));
    CrowdStep crowd = nf_crowd_step(world);
    GroupStep step = nf_group_step(world, &crowd);
    GroupScratch *scratch = nf_group_scratch(&step);
    Frame frame = nf_frame_of(world);
    Range own = found->own_slots;
    if (!scratch || !ARRAY_RESIZE(nf_memory_of(world), &scratch->lent_slots, own.count))
        return FAIL_NO_MEMORY(nf_error_of(world));
    for (uint32_t i = 0; i < own.count; i++)
        scratch->lent_slots.items[i] =
            point_out(frame, at_height(widen(step.groups->own_slots.items[own.first + i]), 0));
    *def = (nfk_group_def){
        .size = size,
        .formation = found->settings.formation,
        .name = nf_symbol_text(nf_symbols_of(world), found->name),
        .user = found->user,
        .spacing = length_out(frame, found->settings.spacing),
        .width = length_out(frame, found->settings.width),
        .speed = length_out(frame, found->settings.speed),
        .match_speed = found->settings.matches_speed,
        .or_nearest = found->settings.or_nearest,
        .slots = own.count > 0 ? scratch->lent_slots.items : NULL,
        .slot_count = own.count,
    };
    return NFK_OK;
}

nfk_status nfk_group_set_def(nfk_world *world, nfk_group group, const nfk_group_def *def) {
    Group *found;
    TRY(take_group(world, group, &found));
    REQUIRE_GIVEN(nf_error_of(world), def);
    return set_def(world, found, def);
}

uint32_t nfk_group_list(const nfk_world *world, nfk_group *groups, uint32_t capacity) {
    if (!world) return 0;
    const Groups *all = nf_groups_of(world);
    for (uint32_t slot = 0, listed = 0; groups && slot < all->slots.count && listed < capacity; slot++) {
        if (all->slots.items[slot].exists) groups[listed++] = group_handle(all, &all->slots.items[slot]);
    }
    return all->count;
}

nfk_group nfk_group_find(const nfk_world *world, const char *name) {
    nfk_symbol symbol = world ? nf_symbol_find(nf_symbols_of(world), name) : 0;
    if (!symbol) return (nfk_group){0};
    const Groups *groups = nf_groups_of(world);
    for (uint32_t slot = 0; slot < groups->slots.count; slot++) {
        if (groups->slots.items[slot].name == symbol) return group_handle(groups, &groups->slots.items[slot]);
    }
    return (nfk_group){0};
}

// Counts the agents that are not yet members, each once however often it is listed.
static uint32_t count_newcomers(Groups *groups, const Entities *entities, nfk_group group, const nfk_agent *agents,
                                uint32_t count) {
    uint32_t newcomers = 0;
    for (uint32_t i = 0; i < count; i++) {
        Member *member = &groups->members.items[slot_of(entities, agents[i])];
        newcomers += member->group.id != group.id && !member->is_leaving;
        member->is_leaving = true;
    }
    for (uint32_t i = 0; i < count; i++) groups->members.items[slot_of(entities, agents[i])].is_leaving = false;
    return newcomers;
}

nfk_status nfk_group_add(nfk_world *world, nfk_group group, const nfk_agent *agents, uint32_t count) {
    Group *found;
    TRY(take_group(world, group, &found));
    TRY(nf_check_batch(world, agents, count, agents));
    CrowdStep crowd = nf_crowd_step(world);
    GroupStep step = nf_group_step(world, &crowd);
    const Entities *entities = crowd.context.entities;
    if (!ARRAY_RESIZE(nf_memory_of(world), &step.groups->members, entities->bodies.count))
        return FAIL_NO_MEMORY(nf_error_of(world));
    uint32_t next = found->members.count;
    uint32_t total = next + count_newcomers(step.groups, entities, group, agents, count);
    if (total > NFK_MAX_GROUP_MEMBERS)
        return FAIL(nf_error_of(world), NFK_LIMIT, "more members than the limit of %d", NFK_MAX_GROUP_MEMBERS);
    if (!nf_group_resize_members(nf_memory_of(world), step.groups, found, total))
        return FAIL_NO_MEMORY(nf_error_of(world));
    nf_groups_remove(&step, agents, count, NULL, found);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t agent = slot_of(entities, agents[i]);
        Member *member = &step.groups->members.items[agent];
        if (member->status == NFK_MEMBER_BUSY) member->count = UINT8_MAX; // it is taken back as soon as it is free
        if (member->group.id && member->status != NFK_MEMBER_DETACHED) continue;
        if (!member->group.id) step.groups->rosters.items[found->members.first + next++] = agent;
        *member = (Member){.group = group};
        outdate_plan(found);
    }
    return NFK_OK;
}

nfk_status nfk_group_remove(nfk_world *world, nfk_group group, const nfk_agent *agents, uint32_t count) {
    Group *found;
    TRY(take_group(world, group, &found));
    TRY(nf_check_batch(world, agents, count, agents));
    CrowdStep crowd = nf_crowd_step(world);
    GroupStep step = nf_group_step(world, &crowd);
    nf_groups_remove(&step, agents, count, found, NULL);
    return NFK_OK;
}

nfk_status nfk_group_get_members(nfk_world *world, nfk_group group, nfk_agent *agents, uint32_t capacity,
                                 uint32_t *count) {
    Group *found;
    TRY(take_group(world, group, &found));
    REQUIRE_GIVEN(nf_error_of(world), count);
    *count = found->members.count;
    for (uint32_t i = 0; agents && i < capacity && i < found->members.count; i++)
        agents[i] = handle_of(nf_entities_of(world), agent_in(nf_groups_of(world), found, i));
    return NFK_OK;
}

nfk_status nfk_group_go_to(nfk_world *world, nfk_group group, nfk_vec3 goal, nfk_vec3 facing) {
    Group *found;
    Vec2 direction = {0};
    TRY(take_group(world, group, &found));
    TRY(nf_take_point(nf_api(world), "the goal", goal, &goal));
    TRY(nf_take_facing(nf_api(world), facing, &direction));
    Vec2f given = narrow(direction);
    bool has_ended = found->activity == NFK_ACTIVITY_IDLE || found->activity == NFK_ACTIVITY_ARRIVED ||
                     found->activity == NFK_ACTIVITY_NO_PATH;
    if (!has_ended && same_point3(found->goal, point3_of(goal)) && given.x == found->given_facing.x &&
        given.z == found->given_facing.z)
        return NFK_OK;
    found->goal = point3_of(goal);
    found->given_facing = given;
    if (has_ended) found->activity = NFK_ACTIVITY_PLANNING;
    outdate_plan(found);
    for (uint32_t i = 0; i < found->members.count; i++) {
        Member *member = member_in(nf_groups_of(world), found, i);
        if (member->status == NFK_MEMBER_DETACHED) member->status = NFK_MEMBER_IDLE;
    }
    return NFK_OK;
}

nfk_status nfk_group_stop(nfk_world *world, nfk_group group) {
    Group *found;
    TRY(take_group(world, group, &found));
    CrowdStep crowd = nf_crowd_step(world);
    GroupStep step = nf_group_step(world, &crowd);
    nf_group_dismiss(&step, found);
    found->activity = NFK_ACTIVITY_IDLE;
    found->needs_plan = false;
    return NFK_OK;
}

nfk_status nfk_group_get_info(nfk_world *world, nfk_group group, nfk_group_info *info, uint32_t size) {
    Group *found;
    TRY(take_group(world, group, &found));
    TRY(CHECK_OUTPUT(nf_error_of(world), info, size));
    const Entities *entities = nf_entities_of(world);
    Frame frame = nf_frame_of(world);
    *info = (nfk_group_info){
        .position = point_out(frame, nf_group_position(nf_groups_of(world), found, entities)),
        .goal = point_out(frame, metres_of3(found->goal)),
        .facing = direction_out(frame, at_height(widen(found->facing), 0)),
        .distance_left = length_out(frame, found->distance_left),
        .activity = found->activity,
        .member_count = found->members.count,
        .awaited = slot_of(entities, found->awaited) == NONE ? (nfk_agent){0} : found->awaited,
    };
    return NFK_OK;
}

nfk_status nfk_agent_get_memberships(nfk_world *world, const nfk_agent *agents, uint32_t count,
                                     nfk_membership *memberships, uint32_t stride) {
    TRY(nf_check_batch(world, agents, count, memberships));
    TRY(CHECK_STRIDE(nf_error_of(world), memberships, stride));
    for (uint32_t i = 0; i < count; i++) {
        const Member *member = membership_of(nf_groups_of(world), slot_of(nf_entities_of(world), agents[i]));
        memberships[i] = member ? (nfk_membership){member->group, member->status,
                                                   point_out(nf_frame_of(world), metres_of3(member->slot.place))}
                                : (nfk_membership){0};
    }
    return NFK_OK;
}

const char *nfk_formation_name(uint32_t formation) {
    static const char *const names[] = {"box", "line", "column", "wedge", "loose", "custom"};
    return formation < COUNT_OF(names) ? names[formation] : "unknown";
}

const char *nfk_member_status_name(uint32_t status) {
    static const char *const names[] = {"idle", "detached", "marching", "waiting", "forming", "placed", "busy"};
    return status < COUNT_OF(names) ? names[status] : "unknown";
}
