#include "crowd/groups/roster.h"

#include <string.h>

#include "crowd/groups/walkers.h"

// One of the arrays of which each group owns a range.
typedef struct {
    RawArray *array;
    size_t item_size;
    size_t range_offset; // within a Group
} Pool;

#define POOL(array, range) ((Pool){&(array).raw, sizeof *(array).items, offsetof(Group, range)})

static Range *range_in_pool(Pool pool, Group *group) {
    return (Range *)((char *)group + pool.range_offset);
}

// Moves a range's items to the end of an array, which may be the pool's own and must have room.
static void move_range(Pool pool, Range *range, RawArray *to) {
    if (range->count > 0) {
        memcpy((char *)to->items + to->count * pool.item_size,
               (const char *)pool.array->items + range->first * pool.item_size, range->count * pool.item_size);
    }
    range->first = to->count;
    to->count += range->count;
}

// Replaces the pool by one without gaps. That one is at most half full, so packing is rare.
static bool pack(const Memory *memory, Groups *groups, Pool pool, uint32_t more) {
    uint64_t needed = more;
    for (uint32_t i = 0; i < groups->slots.count; i++) needed += range_in_pool(pool, &groups->slots.items[i])->count;
    RawArray packed = {0};
    if (!nf_array_grow(memory, &packed, pool.item_size, 2 * needed + groups->slots.count)) return false;
    for (uint32_t i = 0; i < groups->slots.count; i++)
        move_range(pool, range_in_pool(pool, &groups->slots.items[i]), &packed);
    nf_array_free(memory, pool.array, pool.item_size);
    *pool.array = packed;
    return true;
}

static bool resize_range(const Memory *memory, Groups *groups, Pool pool, Group *group, uint32_t count) {
    Range *range = range_in_pool(pool, group);
    if (count > range->count) {
        bool is_last = range_end(*range) == pool.array->count;
        uint32_t more = is_last ? count - range->count : count;
        if (pool.array->capacity - pool.array->count < more && !pack(memory, groups, pool, count)) return false;
        if (range_end(*range) != pool.array->count) move_range(pool, range, pool.array);
        pool.array->count = range->first + count;
    }
    range->count = count;
    return true;
}

bool nf_group_resize_members(const Memory *memory, Groups *groups, Group *group, uint32_t count) {
    return resize_range(memory, groups, POOL(groups->rosters, members), group, count);
}

bool nf_group_resize_own_slots(const Memory *memory, Groups *groups, Group *group, uint32_t count) {
    return resize_range(memory, groups, POOL(groups->own_slots, own_slots), group, count);
}

bool nf_group_resize_stations(const Memory *memory, Groups *groups, Group *group, uint32_t count) {
    return resize_range(memory, groups, POOL(groups->stations, stations), group, count);
}

void nf_member_dismiss(const GroupStep *step, uint32_t agent) {
    Member *member = membership_of(step->groups, agent);
    if (!has_slot(member)) return;
    nf_member_halt(step, agent);
    nf_member_stop_turning(step, agent);
    *member = (Member){.group = member->group};
}

void nf_group_dismiss(const GroupStep *step, Group *group) {
    for (uint32_t i = 0; i < group->members.count; i++) nf_member_dismiss(step, agent_in(step->groups, group, i));
    group->stations.count = 0;
    group->pace = group->distance_left = 0;
    group->awaited = (nfk_agent){0};
}

static void drop_leavers(Groups *groups, Group *group) {
    uint32_t *roster = &groups->rosters.items[group->members.first];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < group->members.count; i++) {
        Member *member = &groups->members.items[roster[i]];
        if (member->is_leaving) {
            *member = (Member){0};
        } else {
            roster[kept++] = roster[i];
        }
    }
    group->members.count = kept;
    close_ranks(group);
}

// All the leavers are marked first, so that each roster is gone through once.
void nf_groups_remove(const GroupStep *step, const nfk_agent *agents, uint32_t count, const Group *only,
                      const Group *kept) {
    for (int is_marked = 0; is_marked < 2; is_marked++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t agent = slot_of(step->crowd->context.entities, agents[i]);
            Member *member = membership_of(step->groups, agent);
            Group *group = member ? group_named(step->groups, member->group) : NULL;
            if (!group || group == kept || (only && group != only)) continue;
            if (is_marked) {
                drop_leavers(step->groups, group);
            } else {
                nf_member_dismiss(step, agent);
                member->is_leaving = true;
            }
        }
    }
}

void nf_groups_detach(nfk_world *world, uint32_t agent) {
    Member *member = membership_of(nf_groups_of(world), agent);
    if (!member || member->status == NFK_MEMBER_DETACHED) return;
    CrowdStep crowd = nf_crowd_step(world);
    GroupStep step = nf_group_step(world, &crowd);
    if (has_slot(member)) close_ranks(group_named(step.groups, member->group));
    nf_member_stop_turning(&step, agent);
    *member = (Member){.group = member->group, .status = NFK_MEMBER_DETACHED};
}

void nf_groups_forget(nfk_world *world, uint32_t agent) {
    if (!membership_of(nf_groups_of(world), agent)) return;
    CrowdStep crowd = nf_crowd_step(world);
    GroupStep step = nf_group_step(world, &crowd);
    nfk_agent handle = handle_of(crowd.context.entities, agent);
    nf_groups_remove(&step, &handle, 1, NULL, NULL);
}

Vec3 nf_group_position(const Groups *groups, const Group *group, const Entities *entities) {
    Vec3 sum = {0};
    uint32_t living = 0;
    for (uint32_t i = 0; i < group->members.count; i++) {
        const Body *body = &entities->bodies.items[agent_in(groups, group, i)];
        if (body->dead) continue;
        sum = add3(sum, body->pose.position);
        living++;
    }
    return living > 0 ? scale3(sum, 1.0 / living) : sum;
}

bool nf_group_post(const GroupStep *step, const Group *group, uint32_t type, uint32_t cause) {
    StepContext *context = &step->crowd->context;
    Event event = {.type = type,
                   .cause = cause,
                   .user = group->user,
                   .position = nf_group_position(step->groups, group, context->entities),
                   .name = group->name,
                   .group = group_handle(step->groups, group)};
    return nf_post_event(context, NONE, event);
}
