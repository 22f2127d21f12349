// The API by which a pedestrian leaves the pavement and comes back, and by which an agent becomes a pedestrian's body.
#include "base/tasks.h"
#include "entity/api.h"
#include "navfolk/agent.h"
#include "traffic/api/definition.h"
#include "traffic/pedestrian/pedestrian.h"

// A game that orders many goes through them in turn, so the search starts where the last one ended.
static Vehicle *pedestrian_with_body(const TrafficContext *context, nfk_agent body) {
    uint32_t count = context->traffic->vehicles.count;
    for (uint32_t i = 0; i < count; i++) {
        Vehicle *vehicle = vehicle_at(context, (context->scratch->last_found + i) % count);
        if (vehicle->body.id != body.id || vehicle->type != NFK_VEHICLE_PEDESTRIAN) continue;
        context->scratch->last_found = vehicle->slot;
        return vehicle;
    }
    return NULL;
}

static nfk_status take_pedestrian(nfk_world *world, nfk_vehicle handle, Vehicle **pedestrian, uint32_t *slot) {
    TRY(nf_take_vehicle(world, handle, pedestrian));
    if ((*pedestrian)->type != NFK_VEHICLE_PEDESTRIAN || !(*pedestrian)->body.id)
        return FAIL(nf_error_of(world), NFK_INVALID, "vehicle %u is not a pedestrian with a body", handle.id);
    TRY(nf_take_agent(world, (*pedestrian)->body, slot));
    return nf_check_alive(world, *slot);
}

nfk_status nfk_pedestrian_leave(nfk_world *world, nfk_vehicle pedestrian) {
    Vehicle *found;
    uint32_t slot;
    TRY(take_pedestrian(world, pedestrian, &found, &slot));
    TrafficContext context = nf_traffic_context(world);
    if (found->stroll.state >= STROLL_RETURNING) TRY(nfk_agent_stop(world, found->body));
    if (nf_mover_of(context.crowd, slot) == NFK_MOVER_PLAYER)
        TRY(nf_set_mover(world, found->body, found->stroll.mover));
    nf_note_if_away(&context, found);
    found->stroll.state = STROLL_AWAY;
    note_moves(context.step.entities, ENTITY_VEHICLE);
    return NFK_OK;
}

nfk_status nf_leave_pavement(nfk_world *world, uint32_t slot) {
    TrafficContext context = nf_traffic_context(world);
    const Vehicle *pedestrian = pedestrian_with_body(&context, handle_of(context.step.entities, slot));
    return pedestrian ? nfk_pedestrian_leave(world, (nfk_vehicle){id_of(pedestrian)}) : NFK_OK;
}

static nfk_status take_pavement(nfk_world *world, uint32_t slot, Vec3 *point) {
    fenv_t hosts = enter_standard_math();
    bool is_found =
        nf_nearest_pavement(nf_network_of(world), nf_entities_of(world)->bodies.items[slot].pose.position, point);
    leave_standard_math(&hosts);
    return is_found
               ? NFK_OK
               : FAIL(nf_error_of(world), NFK_OFF_MESH, "there is no pavement within %d m", NFK_MAX_PAVEMENT_DISTANCE);
}

nfk_status nfk_pedestrian_return(nfk_world *world, nfk_vehicle pedestrian) {
    Vehicle *found;
    uint32_t slot;
    Vec3 point;
    TRY(take_pedestrian(world, pedestrian, &found, &slot));
    TrafficContext context = nf_traffic_context(world);
    nf_note_if_away(&context, found);
    if (!is_away(found)) return NFK_OK;
    TRY(take_pavement(world, slot, &point));
    TRY(nfk_agent_stop(world, found->body)); // which also takes it out of its group
    nf_errand_begin(context.crowd, slot, point);
    found->stroll.state = STROLL_RETURNING;
    found->has_failed = false;
    set_wait(found, NFK_WAIT_AWAY, 0);
    return NFK_OK;
}

nfk_status nf_borrow_body(NewVehicle *input) {
    nfk_world *world = input->world;
    nfk_agent agent = input->def.body;
    uint32_t slot;
    if (input->model.type != NFK_VEHICLE_PEDESTRIAN || input->def.placed)
        return FAIL(nf_error_of(world), NFK_INVALID, "it has a body, so it must be a pedestrian, and not placed");
    TRY(nf_take_agent(world, agent, &slot));
    TRY(nf_check_alive(world, slot));
    if (pedestrian_with_body(&input->context, agent))
        return FAIL(nf_error_of(world), NFK_INVALID, "agent %u is a pedestrian's body already", agent.id);
    if (nf_mover_of(input->context.crowd, slot) == NFK_MOVER_PLAYER)
        return FAIL(nf_error_of(world), NFK_INVALID, "a player cannot join the pavements");
    TRY(take_pavement(world, slot, &(Vec3){0}));
    input->model.body = agent;
    input->model.stroll = (Stroll){.state = STROLL_AWAY, .is_body_borrowed = true};
    return NFK_OK;
}
