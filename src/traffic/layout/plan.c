// Recording what a network is laid out from, and reading it back to lay out a changed one.
#include <stdio.h>
#include <string.h>

#include "traffic/layout/layout.h"

nfk_status nf_layout_keep_streets(Layout *layout) {
    const Memory *memory = layout->result.memory;
    Plan *plan = &layout->result.network.plan;
    for (uint32_t i = 0; i < layout->streets.count; i++) {
        const Street *street = &layout->streets.items[i];
        Span shape = centre_line(layout, i)->shape;
        PlannedRoad road = {.points = {plan->points.count, shape.count}, .style = nf_style_of(street)};
        if (!nf_builder_add_text(&layout->result, street_name(layout, i), &road.name) ||
            !ARRAY_PUSH(memory, &plan->roads, road) || !ARRAY_MAKE_ROOM(memory, &plan->points, shape.count))
            return FAIL_NO_MEMORY(layout->error);
        for (uint32_t j = 0; j < shape.count; j++)
            plan->points.items[plan->points.count++] = layout->sketch.network.vertices.items[shape.first + j].at;
    }
    return NFK_OK;
}

PlannedJunction nf_planned_junction(const nfk_junction_def *rule) {
    return (PlannedJunction){
        0, rule->control, rule->position, rule->green, rule->offset, rule->radius, rule->no_crosswalks != 0};
}

nfk_status nf_layout_keep_junction(Layout *layout, const nfk_junction_def *rule) {
    TRY(nf_layout_override(layout, rule));
    PlannedJunction junction = nf_planned_junction(rule);
    bool has_room = nf_builder_add_text(&layout->result, rule->name ? rule->name : "", &junction.name) &&
                    ARRAY_PUSH(layout->result.memory, &layout->result.network.plan.junctions, junction);
    return has_room ? NFK_OK : FAIL_NO_MEMORY(layout->error);
}

static Street street_of(const RoadStyle *style) {
    return (Street){style->lanes,     style->speed, style->priority, style->one_way,
                    style->pavements, style->rail,  .is_ring = false};
}

RoadStyle nf_style_of(const Street *street) {
    return (RoadStyle){street->speed,   street->lanes,     street->priority,
                       street->one_way, street->pavements, street->rail};
}

nfk_junction_def nf_planned_rule(const Texts *texts, const PlannedJunction *junction) {
    const char *name = &texts->items[junction->name];
    return (nfk_junction_def){name[0] ? name : NULL, junction->position, junction->control, junction->no_crosswalks,
                              junction->green,       junction->offset,   junction->radius};
}

static uint32_t find_planned(const Network *network, const char *name) {
    for (uint32_t i = 0; name[0] && i < network->plan.roads.count; i++) {
        if (strcmp(&network->texts.items[network->plan.roads.items[i].name], name) == 0) return i;
    }
    return NONE;
}

static nfk_status lay_street(Layout *layout, const char *name, const RoadStyle *style, const Polyline *pool,
                             Span points) {
    return nf_layout_street(layout, name, street_of(style), points.count ? &pool->items[points.first] : NULL,
                            points.count);
}

// A new road's name is by default the first of "road1", "road2" ... that is free, counting from its place in the list.
static nfk_status add_street(Layout *layout, const Network *network, const Schedule *schedule,
                             const PlannedRoad *road) {
    char made_up[32];
    const char *name = &schedule->texts.items[road->name];
    for (uint32_t number = network->plan.roads.count + 1; !name[0]; number++) {
        (void)snprintf(made_up, sizeof made_up, "road%u", number);
        if (find_planned(network, made_up) == NONE) name = made_up;
    }
    return lay_street(layout, name, &road->style, &schedule->points, road->points);
}

static nfk_status lay_changed_streets(Layout *layout, const Network *network, const Schedule *schedule,
                                      const PlanChange *change) {
    const Plan *plan = &network->plan;
    const char *name = change->kind == CHANGE_SET_JUNCTION ? "" : &schedule->texts.items[change->road.name];
    uint32_t changed = find_planned(network, name);
    if (change->kind == CHANGE_REMOVE_ROAD && changed == NONE)
        return FAIL(layout->error, NFK_NOT_FOUND, "there is no road \"%s\"", name);
    for (uint32_t i = 0; i < plan->roads.count; i++) {
        const PlannedRoad *road = &plan->roads.items[i];
        if (i == changed && change->kind == CHANGE_REMOVE_ROAD) continue;
        bool is_moved = i == changed && change->road.points.count > 0;
        TRY(lay_street(layout, &network->texts.items[road->name], i == changed ? &change->road.style : &road->style,
                       is_moved ? &schedule->points : &plan->points, is_moved ? change->road.points : road->points));
    }
    return change->kind == CHANGE_SET_ROAD && changed == NONE ? add_street(layout, network, schedule, &change->road)
                                                              : NFK_OK;
}

static nfk_status lay_changed_junctions(Layout *layout, const Network *network, const Schedule *schedule,
                                        const PlanChange *change) {
    bool is_set = change->kind == CHANGE_SET_JUNCTION;
    for (uint32_t i = 0; i < network->plan.junctions.count; i++) {
        nfk_junction_def rule = nf_planned_rule(&network->texts, &network->plan.junctions.items[i]);
        if (is_set && distance3(rule.position, change->junction.position) <= OVERRIDE_REACH) continue;
        nfk_status status = nf_layout_keep_junction(layout, &rule);
        if (status != NFK_OK && status != NFK_NOT_FOUND) return status;
    }
    if (!is_set) return NFK_OK;
    nfk_junction_def rule = nf_planned_rule(&schedule->texts, &change->junction);
    return nf_layout_keep_junction(layout, &rule);
}

nfk_status nf_layout_change(Layout *layout, const Network *network, const Schedule *schedule,
                            const PlanChange *change) {
    layout->result.network.left_hand = network->left_hand;
    if (!nf_builder_replace(&layout->result, network)) return FAIL_NO_MEMORY(layout->error);
    TRY(lay_changed_streets(layout, network, schedule, change));
    TRY(nf_layout_keep_streets(layout));
    TRY(nf_layout_meet(layout));
    TRY(lay_changed_junctions(layout, network, schedule, change));
    return nf_layout_lanes(layout);
}
