#include "crowd/crowd.h"

static void forget_route(Crowd *crowd, uint32_t slot) {
    Walker *walker = &crowd->walkers.items[slot];
    nf_route_clear(&crowd->routes, &walker->route);
    walker->need = NEED_NOTHING;
    walker->ticket = (Ticket){0};
    walker->station = (Station){0};
    walker->is_blocked = walker->shuns = false;
    walker->bypasses = 0;
    if (crowd->request.slot == slot) crowd->request.active = false;
}

// A walker under way keeps to its old route until the new one comes, and its search is left to finish, so that a game
// may give the order again every frame.
void nf_crowd_order(Crowd *crowd, uint32_t slot, Vec3 goal, nfk_agent leader) {
    Walker *walker = &crowd->walkers.items[slot];
    if (walker->station.status != STATION_NONE) forget_route(crowd, slot);
    bool same_goal = leader.id == walker->leader.id && (leader.id || same_point3(point3_of(goal), walker->goal));
    bool pursued = walker->route.ahead != NONE || walker->activity == NFK_ACTIVITY_PLANNING;
    walker->errand = (Errand){0};
    if (same_goal && pursued) return;
    walker->goal = point3_of(goal);
    walker->leader = leader;
    walker->need = NEED_PATH;
    walker->falls_short = false;
    walker->activity = NFK_ACTIVITY_PLANNING;
    walker->stalled_steps = 0;
}

void nf_crowd_stop(Crowd *crowd, uint32_t slot) {
    forget_route(crowd, slot);
    crowd->walkers.items[slot].leader = (nfk_agent){0};
    crowd->walkers.items[slot].activity = NFK_ACTIVITY_IDLE;
}

void nf_crowd_relocate(Crowd *crowd, uint32_t slot, uint32_t mesh, Spot spot) {
    Walker *walker = &crowd->walkers.items[slot];
    bool has_route = walker->route.ahead != NONE && !is_returning(walker);
    bool pursued = has_route || walker->activity == NFK_ACTIVITY_PLANNING || walker->leader.id;
    forget_route(crowd, slot);
    walker->mesh = mesh;
    walker->spot = spot;
    walker->passage = PASSAGE_NONE;
    walker->stalled_steps = 0;
    if (!pursued) return;
    walker->need = NEED_PATH;
    walker->activity = NFK_ACTIVITY_PLANNING;
}

bool nf_crowd_settle_news(Crowd *crowd, uint32_t slot) {
    Walker *walker = &crowd->walkers.items[slot];
    bool arrived = walker->news == NFK_EVENT_ARRIVED;
    bool is_quiet = walker->errand.active && walker->news != NFK_EVENT_STUCK;
    if (walker->cause == NFK_CAUSE_LEADER_GONE) nf_crowd_stop(crowd, slot);
    if (arrived && is_returning(walker)) {
        Station station = walker->station;
        forget_route(crowd, slot);
        walker->station = (Station){station.place, station.tries, STATION_LEFT};
        walker->stalled_steps = 0;
        is_quiet = true;
    } else if (arrived) {
        forget_route(crowd, slot);
        walker->activity = walker->falls_short ? NFK_ACTIVITY_NO_PATH : NFK_ACTIVITY_ARRIVED;
        walker->stalled_steps = 0;
    }
    announce(walker, 0, NFK_CAUSE_NONE);
    return !is_quiet && !(arrived && walker->falls_short);
}

static void code_request(Codec *codec, Crowd *crowd, const Bodies *bodies, const Meshes *meshes) {
    Request *request = &crowd->request;
    nf_code_u32(codec, &request->slot, crowd->walkers.count);
    nf_code_bool(codec, &request->active);
    if (!request->active) return;
    if (!nf_code_require(codec, request->slot < bodies->slots.count && bodies->slots.items[request->slot].exists))
        return;
    uint32_t mesh = crowd->walkers.items[request->slot].mesh;
    if (!nf_code_require(codec, mesh != NONE)) return;
    nf_code_bool(codec, &request->is_detour);
    nf_code_bool(codec, &request->is_barred);
    nf_spot_code(codec, &meshes->items[mesh], &request->start);
    nf_spot_code(codec, &meshes->items[mesh], &request->goal);
    nf_code_u64(codec, &request->work);
}

static void code_gait(Codec *codec, Crowd *crowd, Walker *walker, double step_seconds) {
    Gait gait = is_reading(codec) ? (Gait){0} : *gait_of(crowd, walker);
    nf_gait_code(codec, &gait);
    if (is_reading(codec) && nf_code_allocated(codec, SHARED_RESERVE(codec->memory, &crowd->gaits)))
        nf_walker_set_gait(walker, &crowd->gaits, gait, step_seconds);
}

void nf_crowd_code(Codec *codec, Crowd *crowd, const Bodies *bodies, const Meshes *meshes, double step_seconds) {
    if (is_reading(codec)) nf_code_allocated(codec, ARRAY_RESIZE(codec->memory, &crowd->walkers, bodies->slots.count));
    for (uint32_t slot = 0; slot < bodies->slots.count && codec->status == NFK_OK; slot++) {
        if (!bodies->slots.items[slot].exists) continue;
        code_gait(codec, crowd, &crowd->walkers.items[slot], step_seconds);
        nf_walker_code(codec, &crowd->walkers.items[slot], &crowd->routes, meshes);
    }
    code_request(codec, crowd, bodies, meshes);
    nf_shunned_code(codec, &crowd->shunned);
    nf_crossings_code(codec, &crowd->crossings);
}
