// Recording what a network is laid out from, and reading it back to lay out a changed one.
#include "traffic/layout/layout.h"

nfk_status nf_layout_keep_streets(Layout *layout) {
    const Memory *memory = layout->result.memory;
    Plan *plan = &layout->result.network.plan;
    for (uint32_t i = 0; i < layout->streets.count; i++) {
        const Street *street = &layout->streets.items[i];
        Span shape = centre_line(layout, i)->shape;
        PlannedRoad road = {.points = {plan->points.count, shape.count},
                            .style = {street->speed, street->lanes, street->priority, street->one_way,
                                      street->pavements, street->rail}};
        if (!nf_builder_add_text(&layout->result, street_name(layout, i), &road.name) ||
            !ARRAY_PUSH(memory, &plan->roads, road) || !ARRAY_MAKE_ROOM(memory, &plan->points, shape.count))
            return FAIL_NO_MEMORY(layout->error);
        for (uint32_t j = 0; j < shape.count; j++)
            plan->points.items[plan->points.count++] = layout->sketch.network.vertices.items[shape.first + j].at;
    }
    return NFK_OK;
}

nfk_status nf_layout_keep_junction(Layout *layout, const nfk_junction_def *rule) {
    TRY(nf_layout_override(layout, rule));
    PlannedJunction junction = {
        0, rule->control, rule->position, rule->green, rule->offset, rule->radius, rule->no_crosswalks != 0};
    bool has_room = nf_builder_add_text(&layout->result, rule->name ? rule->name : "", &junction.name) &&
                    ARRAY_PUSH(layout->result.memory, &layout->result.network.plan.junctions, junction);
    return has_room ? NFK_OK : FAIL_NO_MEMORY(layout->error);
}

Street nf_planned_street(const PlannedRoad *road) {
    const RoadStyle *style = &road->style;
    return (Street){style->lanes,     style->speed, style->priority, style->one_way,
                    style->pavements, style->rail,  .is_ring = false};
}

nfk_junction_def nf_planned_rule(const Network *network, const PlannedJunction *junction) {
    const char *name = &network->texts.items[junction->name];
    return (nfk_junction_def){name[0] ? name : NULL, junction->position, junction->control, junction->no_crosswalks,
                              junction->green,       junction->offset,   junction->radius};
}
