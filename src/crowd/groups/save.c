// The groups' sections of a save. Definitions, members, orders and places are durable. Ribbons and slots are working
// state, so after another release's save, a group that is under way plans again.
#include "crowd/groups/plan.h"
#include "crowd/groups/ribbon.h"
#include "crowd/groups/roster.h"

#define UNIT 1.001                   // the range of a unit vector's parts, with room for rounding
#define LARGEST 1e8                  // metres of a formation; only a bound for reading
#define FARTHEST (2 * LONGEST_ROUTE) // metres along a ribbon, likewise

static void serialise_settings(Archive *archive, Groups *groups, Group *group) {
    GroupSettings *settings = &group->settings;
    nf_named_u8(archive, "formation", &settings->formation, NFK_FORMATION_CUSTOM);
    nf_named_double(archive, "spacing", &settings->spacing, 0, NFK_MAX_GROUP_SPACING);
    nf_named_double(archive, "width", &settings->width, 0, NFK_MAX_FORMATION_SIZE);
    nf_named_double(archive, "speed", &settings->speed, 0, NFK_MAX_SPEED);
    nf_named_bool(archive, "match_speed", &settings->matches_speed);
    nf_named_bool(archive, "or_nearest", &settings->or_nearest);
    uint32_t count = group->own_slots.count;
    nf_begin_list(archive, "slots", &count, NFK_MAX_GROUP_MEMBERS);
    if (is_reading(archive)) {
        group->own_slots = (Range){groups->own_slots.count, count};
        nf_archive_allocated(archive, ARRAY_RESIZE(archive->memory, &groups->own_slots, range_end(group->own_slots)));
    }
    for (uint32_t i = 0; nf_next_record(archive); i++)
        nf_named_vec2f(archive, "offset", &groups->own_slots.items[group->own_slots.first + i], NFK_MAX_FORMATION_SIZE);
}

static void serialise_member(Archive *archive, nfk_world *world, const Group *group, uint32_t index) {
    Groups *groups = nf_groups_of(world);
    uint32_t *agent = &groups->rosters.items[group->members.first + index];
    nfk_agent handle = is_reading(archive) ? (nfk_agent){0} : handle_of(nf_entities_of(world), *agent);
    nf_named_u32(archive, "agent", &handle.id, UINT32_MAX);
    if (is_reading(archive)) {
        *agent = slot_of(nf_entities_of(world), handle);
        if (!nf_archive_require(archive, *agent != NONE && !membership_of(groups, *agent))) return;
        groups->members.items[*agent] = (Member){.group = group_handle(groups, group), .slot.pitch = 1};
    }
    Member *member = &groups->members.items[*agent];
    nf_named_u8(archive, "status", &member->status, NFK_MEMBER_BUSY);
    if (!has_slot(member)) return;
    nf_named_point3(archive, "place", &member->slot.place);
    nf_named_point3(archive, "sent_to", &member->sent);
}

static void serialise_members(Archive *archive, nfk_world *world, Group *group) {
    Groups *groups = nf_groups_of(world);
    uint32_t count = group->members.count;
    nf_begin_list(archive, "members", &count, NFK_MAX_GROUP_MEMBERS);
    if (is_reading(archive)) {
        group->members = (Range){groups->rosters.count, count};
        nf_archive_allocated(archive,
                             ARRAY_RESIZE(archive->memory, &groups->rosters, range_end(group->members)) &&
                                 ARRAY_RESIZE(archive->memory, &groups->members, nf_entities_of(world)->bodies.count));
    }
    for (uint32_t i = 0; nf_next_record(archive); i++) serialise_member(archive, world, group, i);
}

static void serialise_order(Archive *archive, Group *group) {
    nf_named_point3(archive, "goal", &group->goal);
    nf_named_vec2f(archive, "given_facing", &group->given_facing, UNIT);
    nf_named_vec2f(archive, "facing", &group->facing, UNIT);
    nf_named_u8(archive, "activity", &group->activity, NFK_ACTIVITY_WAITING);
    nf_named_bool(archive, "path_pending", &group->needs_plan);
    nf_named_float(archive, "distance_left", &group->distance_left, 0, 2 * FARTHEST);
    nf_named_u32(archive, "awaited", &group->awaited.id, UINT32_MAX);
}

// There is a record for each slot. A group's handle is its generation times 65,536, plus its slot.
void nf_groups_serialise(Archive *archive, nfk_world *world) {
    Groups *groups = nf_groups_of(world);
    BEGIN_LIST(archive, "groups", &groups->slots, 1U << GROUP_SLOT_BITS);
    for (uint32_t slot = 0; nf_next_record(archive); slot++) {
        Group *group = &groups->slots.items[slot];
        nf_named_u16(archive, "generation", &group->generation, UINT16_MAX);
        nf_named_bool(archive, "exists", &group->exists);
        if (!nf_archive_require(archive, group->generation > 0) || !group->exists) continue;
        nf_named_u32(archive, "name", &group->name, UINT32_MAX);
        if (!is_hashing(archive)) nf_named_u64(archive, "user", &group->user);
        serialise_settings(archive, groups, group);
        serialise_members(archive, world, group);
        serialise_order(archive, group);
        if (!is_reading(archive)) continue;
        groups->count++;
        nf_symbol_hold(nf_symbols_of(world), group->name);
    }
}

static void resume_member(Archive *archive, Member *member) {
    nf_serialise_double(archive, &member->progress, -FARTHEST, FARTHEST);
    nf_serialise_vec2f(archive, &member->slot.offset, LARGEST);
    nf_serialise_float(archive, &member->slot.pitch, LEAST_PITCH / 2, LARGEST);
    nf_serialise_float(archive, &member->slot.forming_from, 0, FARTHEST);
    nf_serialise_u8(archive, &member->slot.band, MAX_BANDS - 1);
    nf_serialise_u32(archive, &member->target, NONE);
    nf_serialise_u8(archive, &member->count, UINT8_MAX);
    nf_serialise_bool(archive, &member->is_far);
}

static void resume_station(Archive *archive, Station *station) {
    nf_serialise_double(archive, &station->metres, 0, LONGEST_ROUTE);
    nf_serialise_double(archive, &station->depth, 0, LONGEST_ROUTE);
    nf_serialise_double(archive, &station->span, 0, LONGEST_ROUTE);
    nf_serialise_point3(archive, &station->at);
    nf_serialise_vec2f(archive, &station->left, UNIT);
    nf_serialise_float(archive, &station->low, -LARGEST, LARGEST);
    nf_serialise_float(archive, &station->high, -LARGEST, LARGEST);
    nf_serialise_float(archive, &station->room, 0, LARGEST);
    nf_serialise_float(archive, &station->density, LEAST_DENSITY, 1);
    nf_serialise_bool(archive, &station->by_link);
}

static void resume_group(Archive *archive, Groups *groups, Group *group) {
    nf_serialise_u32(archive, &group->planned, UINT32_MAX);
    nf_serialise_bool(archive, &group->is_split);
    nf_serialise_float(archive, &group->width, 0, LARGEST);
    nf_serialise_float(archive, &group->radius, 0, LARGEST);
    nf_serialise_double(archive, &group->depth, -FARTHEST, FARTHEST);
    nf_serialise_float(archive, &group->pace, 0, NFK_MAX_SPEED);
    for (uint32_t i = 0; i < group->members.count; i++) {
        if (has_slot(member_in(groups, group, i))) resume_member(archive, member_in(groups, group, i));
    }
    nf_serialise_u32(archive, &group->stations.count, UINT32_MAX);
    if (is_reading(archive) && nf_archive_require(archive, group->stations.count <= archive->end - archive->position)) {
        group->stations.first = groups->stations.count;
        nf_archive_allocated(archive, ARRAY_RESIZE(archive->memory, &groups->stations,
                                                   (uint64_t)group->stations.first + group->stations.count));
    }
    for (uint32_t i = 0; i < group->stations.count && archive->status == NFK_OK; i++)
        resume_station(archive, &groups->stations.items[group->stations.first + i]);
}

void nf_groups_resume(Archive *archive, nfk_world *world) {
    Groups *groups = nf_groups_of(world);
    nf_serialise_u32(archive, &groups->next_to_plan, groups->slots.count);
    for (uint32_t slot = 0; slot < groups->slots.count && archive->status == NFK_OK; slot++) {
        if (groups->slots.items[slot].exists) resume_group(archive, groups, &groups->slots.items[slot]);
    }
}

// Until its group has planned again, a member that was on the ribbon heads for its place.
nfk_status nf_groups_restart(nfk_world *world) {
    Groups *groups = nf_groups_of(world);
    for (uint32_t slot = 0; slot < groups->slots.count; slot++) {
        Group *group = &groups->slots.items[slot];
        if (group->activity == NFK_ACTIVITY_WALKING) outdate_plan(group);
        for (uint32_t i = 0; i < group->members.count; i++) {
            Member *member = member_in(groups, group, i);
            if (!is_on_ribbon(member)) continue;
            member->status = NFK_MEMBER_FORMING;
            outdate_plan(group);
        }
    }
    return NFK_OK;
}
