// Debug drawing of groups: the edges of each ribbon, a line from each marching member to its slot, and the places.
#include "crowd/groups/ribbon.h"

#define RIBBON_COLOUR 0x17a2b8c0U
#define SLOT_COLOUR 0x17a2b8ffU
#define PLACE_COLOUR 0x17a2b850U

static Vec3 beside(const Station *station, double metres) {
    return moved(metres_of3(station->at), scale(widen(station->left), metres));
}

static void draw_ribbon(Canvas *canvas, Ribbon ribbon) {
    for (const Station *station = ribbon.stations; station < ribbon_end(ribbon); station++) {
        if (station->by_link) continue;
        nf_draw_line(canvas, beside(station, station->low), beside(station + 1, station[1].low), RIBBON_COLOUR);
        nf_draw_line(canvas, beside(station, station->high), beside(station + 1, station[1].high), RIBBON_COLOUR);
    }
}

static Vec3 slot_position(Ribbon ribbon, const Group *group, const Slot *slot) {
    double metres = nf_metres_at(ribbon, nf_slot_depth(ribbon, slot, group->depth));
    uint32_t index = nf_station_at(ribbon, metres);
    const Station *station = &ribbon.stations[index];
    double past = station->by_link ? 0 : metres - station->metres;
    return moved(beside(station, nf_slot_offset(ribbon, index, slot)), scale(heading_at(station), past));
}

static void draw_group(Canvas *canvas, const Groups *groups, const Group *group, const Entities *entities) {
    if (group->stations.count > 0) draw_ribbon(canvas, ribbon_of(groups, group));
    for (uint32_t i = 0; i < group->members.count; i++) {
        const Member *member = member_in(groups, group, i);
        const Body *body = &entities->bodies.items[agent_in(groups, group, i)];
        if (has_slot(member)) nf_draw_disc(canvas, metres_of3(member->slot.place), body->radius, PLACE_COLOUR);
        if (is_on_ribbon(member) && group->settings.matches_speed)
            nf_draw_line(canvas, body->pose.position, slot_position(ribbon_of(groups, group), group, &member->slot),
                         SLOT_COLOUR);
    }
}

void nf_groups_draw(Canvas *canvas, nfk_world *world) {
    const Groups *groups = nf_groups_of(world);
    if (!begin_layer(canvas, NFK_DRAW_PATHS)) return;
    for (uint32_t slot = 0; slot < groups->slots.count; slot++)
        draw_group(canvas, groups, &groups->slots.items[slot], nf_entities_of(world));
}
