// The invariants of groups.
#include "crowd/groups/ribbon.h"

static bool lies_within(Range range, uint32_t count) {
    return range.count == 0 || (range.first <= count && range.count <= count - range.first);
}

static Flaw validate_ribbon(Ribbon ribbon) {
    NF_EXPECT(ribbon.stations[0].metres == 0 && ribbon.stations[0].depth == 0 && !ribbon_end(ribbon)->by_link);
    for (const Station *station = ribbon.stations; station <= ribbon_end(ribbon); station++) {
        NF_EXPECT(station->low <= station->high && station->density >= LEAST_DENSITY);
        if (station == ribbon.stations) continue;
        NF_EXPECT(station[-1].metres <= station->metres && station[-1].depth <= station->depth);
        NF_EXPECT(station[-1].span <= station->span);
    }
    return NULL;
}

static Flaw validate_members(const Groups *groups, const Group *group, const Entities *entities) {
    for (uint32_t i = 0; i < group->members.count; i++) {
        uint32_t agent = agent_in(groups, group, i);
        NF_EXPECT(agent < entities->bodies.count && entities->bodies.items[agent].exists);
        const Member *member = membership_of(groups, agent);
        NF_EXPECT(member && member->group.id == group_handle(groups, group).id && !member->is_leaving);
        if (!has_slot(member)) continue;
        NF_EXPECT(group->activity != NFK_ACTIVITY_IDLE && member->slot.pitch > 0 && isfinite(member->progress));
        NF_EXPECT(!is_on_ribbon(member) ||
                  (group->stations.count > 0 && (member->target == NONE || member->target < group->stations.count)));
    }
    return NULL;
}

static bool is_zero_or_unit(Vec2f direction) {
    return is_zero(direction) || within(length(widen(direction)), 0.999, 1.001);
}

static Flaw validate_group(const Groups *groups, const Group *group, const Entities *entities) {
    NF_EXPECT(lies_within(group->members, groups->rosters.count) &&
              lies_within(group->own_slots, groups->own_slots.count) &&
              lies_within(group->stations, groups->stations.count));
    NF_EXPECT(group->settings.formation != NFK_FORMATION_CUSTOM || group->own_slots.count > 0);
    NF_EXPECT(group->activity == NFK_ACTIVITY_WAITING ||
              (group->activity <= NFK_ACTIVITY_NO_PATH && group->activity != NFK_ACTIVITY_STUCK));
    NF_EXPECT(group->activity != NFK_ACTIVITY_PLANNING || group->needs_plan);
    NF_EXPECT(is_zero_or_unit(group->facing) && is_zero_or_unit(group->given_facing));
    NF_EXPECT(isfinite(group->depth) && group->pace >= 0);
    if (group->stations.count > 0) NF_EXPECT_VALID(validate_ribbon(ribbon_of(groups, group)));
    return validate_members(groups, group, entities);
}

// Each roster lists only its own group's members. So if the rosters are as long as there are members, none is left out.
Flaw nf_groups_validate(const Groups *groups, const Entities *entities) {
    uint32_t count = 0;
    uint64_t listed = 0;
    for (uint32_t slot = 0; slot < groups->slots.count; slot++) {
        const Group *group = &groups->slots.items[slot];
        if (group->exists) NF_EXPECT_VALID(validate_group(groups, group, entities));
        count += group->exists;
        listed += group->members.count;
    }
    for (uint32_t agent = 0; agent < groups->members.count; agent++) listed -= membership_of(groups, agent) != NULL;
    NF_EXPECT(count == groups->count && listed == 0);
    return NULL;
}
