// Who is in which group, and the ranges that groups own.
#pragma once

#include "crowd/groups/groups.h"

// These resize one of a group's ranges, and keep its first items. Without memory, they return false and change nothing.
bool nf_group_resize_members(const Memory *memory, Groups *groups, Group *group, uint32_t count);
bool nf_group_resize_own_slots(const Memory *memory, Groups *groups, Group *group, uint32_t count);
bool nf_group_resize_stations(const Memory *memory, Groups *groups, Group *group, uint32_t count);

// Takes an agent's slot in the formation away, and ends what its group has told it to do.
void nf_member_dismiss(const GroupStep *step, uint32_t agent);

// Dismisses all of a group's members, and drops its ribbon.
void nf_group_dismiss(const GroupStep *step, Group *group);

// Takes those of the agents that are in a group, other than `kept`, out of it. If `only` is not null, just its members.
void nf_groups_remove(const GroupStep *step, const nfk_agent *agents, uint32_t count, const Group *only,
                      const Group *kept);

// The mean position of a group's living members; zero if it has none.
Vec3 nf_group_position(const Groups *groups, const Group *group, const Entities *entities);

// Posts `arrived` or `no_path` for a group. Returns false without memory.
bool nf_group_post(const GroupStep *step, const Group *group, uint32_t type, uint32_t cause);
