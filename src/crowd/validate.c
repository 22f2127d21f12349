// The crowd's invariants, as they stand between steps.
#include "base/random.h"
#include "crowd/crowd.h"
#include "crowd/links/links.h"
#include "crowd/sleep.h"

static bool is_on_mesh(const Mesh *mesh, NavLocation location) {
    return has_polygon(mesh, location.polygon) && polygon_holds(mesh, location.polygon, location.at);
}

// A point that names a link leads on to that link's entry, its exit, and a point beyond.
static Flaw validate_route_point(const Routes *routes, const RoutePoint *point) {
    if (!point->link.id) return NULL;
    NF_EXPECT(point->next < routes->points.count);
    const RoutePoint *next = &routes->points.items[point->next];
    NF_EXPECT(is_link_entry(point) ? next->next != NONE : next->link.id == point->link.id);
    return NULL;
}

// Takes the route's points from `unseen`, which also ends the walk along a chain that loops.
static Flaw validate_route(const Routes *routes, const Route *route, uint32_t *unseen) {
    bool owns_ahead = false;
    for (uint32_t i = route->owned; i != NONE; i = routes->points.items[i].next, --*unseen) {
        NF_EXPECT(i<routes->points.count && * unseen> 0);
        NF_EXPECT_VALID(validate_route_point(routes, &routes->points.items[i]));
        owns_ahead |= i == route->ahead;
    }
    if (route->ahead == NONE) return NULL;
    NF_EXPECT(owns_ahead);
    const RoutePoint *ahead = &routes->points.items[route->ahead];
    NF_EXPECT(same_point3(route->point.place, ahead->place) && route->point.next == ahead->next);
    return NULL;
}

// Every point of the pool belongs to a route or is free.
static Flaw validate_routes(const CrowdStep *step) {
    const Routes *routes = &step->crowd->routes;
    uint32_t unseen = routes->points.count;
    for (uint32_t slot = 0; slot < step->crowd->walkers.count; slot++) {
        const Route *route = &step->crowd->walkers.items[slot].route;
        NF_EXPECT(step->context.entities->bodies.items[slot].exists || route->owned == NONE);
        NF_EXPECT_VALID(validate_route(routes, route, &unseen));
    }
    NF_EXPECT(unseen == routes->free_count);
    for (uint32_t free = routes->first_free; free != 0; free = routes->points.items[free - 1].next, unseen--) {
        NF_EXPECT(free <= routes->points.count && unseen > 0);
    }
    NF_EXPECT(unseen == 0);
    return NULL;
}

static Flaw validate_player(const Walker *walker) {
    NF_EXPECT(walker->mesh == NONE && walker->link_state == LINK_STATE_NONE && !is_stranded(walker));
    NF_EXPECT(walker->activity == NFK_ACTIVITY_IDLE && !walker->order.leader.id && !walker->event);
    NF_EXPECT(walker->route.ahead == NONE && walker->planning.need == NEED_NOTHING);
    return NULL;
}

static Flaw validate_stranded(const Walker *walker) {
    NF_EXPECT(walker->stranded_by >= NFK_CAUSE_UNLOADED && walker->mesh == NONE && walker->route.ahead == NONE);
    NF_EXPECT(walker->link_state == LINK_STATE_NONE && walker->rest.status == REST_NONE);
    NF_EXPECT(walker->activity != NFK_ACTIVITY_WALKING && walker->activity != NFK_ACTIVITY_STUCK);
    return NULL;
}

static Flaw validate_walker(const CrowdStep *step, const Walker *walker, const Body *body) {
    NF_EXPECT(walker->move_settings < step->crowd->shared_move_settings.records.count);
    const MoveSettings *settings = move_settings_of(step->crowd, walker);
    NF_EXPECT(walker->speed == (float)settings->speed && walker->priority == settings->priority);
    NF_EXPECT(walker->mover == settings->mover);
    NF_EXPECT(walker->access.team == body->team && walker->access.profile <= step->dynamic->profiles.count);
    NF_EXPECT(!walker->event || walker->event == NFK_EVENT_ARRIVED || walker->event == NFK_EVENT_NO_PATH ||
              walker->event == NFK_EVENT_STUCK);
    NF_EXPECT(walker->event || walker->cause == NFK_CAUSE_NONE);
    NF_EXPECT(walker->planning.doubt == DOUBT_NONE || walker->route.ahead != NONE);
    if (walker->mover == NFK_MOVER_PLAYER) return validate_player(walker);
    if (is_stranded(walker)) return validate_stranded(walker);
    NF_EXPECT(walker->mesh < step->meshes->count);
    const Mesh *mesh = &step->meshes->items[walker->mesh];
    NF_EXPECT(mesh->teams >> walker->access.team & 1);
    NF_EXPECT(is_on_mesh(mesh, walker->location));
    NF_EXPECT(walker->link_state != LINK_STATE_QUEUED || nf_crowd_has_links(step));
    return NULL;
}

static Flaw validate_request(const CrowdStep *step) {
    const PathRequest *request = &step->crowd->request;
    if (!request->active) return NULL;
    NF_EXPECT(request->slot < step->crowd->walkers.count && step->context.entities->bodies.items[request->slot].exists);
    uint32_t mesh = step->crowd->walkers.items[request->slot].mesh;
    NF_EXPECT(mesh != NONE);
    NF_EXPECT(request->doubt == DOUBT_NONE || step->crowd->walkers.items[request->slot].route.ahead != NONE);
    NF_EXPECT(is_on_mesh(&step->meshes->items[mesh], request->start));
    NF_EXPECT(is_on_mesh(&step->meshes->items[mesh], request->goal));
    return NULL;
}

static uint64_t crossing_hash(const CrowdStep *step, uint32_t slot) {
    return step->crowd->walkers.items[slot].link_state == LINK_STATE_CROSSING ? scramble(slot + 1ULL) : 0;
}

// Each agent on a link has exactly one crossing. Sums of hashes compare the two sets without memory.
static Flaw validate_crossings(const CrowdStep *step) {
    const Entities *entities = step->context.entities;
    uint64_t sum_by_agent = 0;
    uint64_t sum_by_crossing = 0;
    for (uint32_t slot = 0; slot < entities->bodies.count; slot++) {
        if (entities->bodies.items[slot].exists) sum_by_agent += crossing_hash(step, slot);
    }
    for (uint32_t i = 0; i < step->crowd->crossings.count; i++) {
        const Crossing *crossing = &step->crowd->crossings.items[i];
        uint32_t slot = slot_of(entities, crossing->who);
        NF_EXPECT(within(crossing->elapsed, 0, crossing->seconds));
        if (slot != NONE) sum_by_crossing += crossing_hash(step, slot);
    }
    NF_EXPECT(sum_by_agent == sum_by_crossing);
    return NULL;
}

// This is what finds a change that did not wake its agent.
static Flaw validate_sleeper(const CrowdStep *step, uint32_t slot) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    uint8_t kind = step->crowd->wakefulness.items[slot] & (uint8_t)~SETTLING;
    NF_EXPECT(kind == 0 || kind == WATCHFUL || kind % (2 * NAPPING) == NAPPING);
    NF_EXPECT(walker->nap.has_begun == (kind >= NAPPING));
    NF_EXPECT(walker->nap.has_begun ? is_under_way(walker) : is_unoccupied(step->crowd, slot));
    if (step->crowd->wakefulness.items[slot] & SETTLING) return NULL;
    AvoidanceInput input;
    nf_crowd_describe_sleeper(step, slot, &input);
    const void *kept = avoidance_input_of(step, slot);
    NF_EXPECT(memcmp((const void *)&input, kept, sizeof input) == 0);
    return NULL;
}

// No stride may cover more than a period of turns, or avoidance would not keep it clear.
static Flaw validate_nap(const CrowdStep *step, uint32_t slot) {
    const Nap *nap = &step->crowd->walkers.items[slot].nap;
    if (!nap->has_begun) return NULL;
    uint32_t period = turn_period(&step->context);
    uint32_t phase = step->crowd->wakefulness.items[slot] >> NAP_PHASE_SHIFT;
    uint32_t since = (uint8_t)(step->context.number - nap->moved_at);
    uint32_t until =
        is_awake(step->crowd, slot) ? 0 : (uint32_t)((phase + period - step->context.number % period) % period);
    NF_EXPECT(phase < period && since > 0 && since + until <= period);
    return NULL;
}

// An escort may outlive its passer until the next round.
static Flaw validate_escorts(const Escorts *escorts) {
    NF_EXPECT(escorts->count <= MAX_ESCORTS);
    for (const Escort *escort = escorts->items; escort < escorts->items + escorts->count; escort++) {
        NF_EXPECT(escort->evacuates || !escort->retreats);
        for (const Escort *other = escorts->items; other < escort; other++)
            NF_EXPECT(other->passer.id != escort->passer.id);
    }
    return NULL;
}

Flaw nf_crowd_validate(const CrowdStep *step) {
    const Entities *entities = step->context.entities;
    NF_EXPECT(step->crowd->walkers.count == entities->bodies.count);
    NF_EXPECT(step->crowd->wakefulness.count == entities->bodies.count);
    for (uint32_t slot = 0; slot < entities->bodies.count; slot++) {
        const Body *body = &entities->bodies.items[slot];
        if (!body->exists) continue;
        NF_EXPECT_VALID(validate_walker(step, &step->crowd->walkers.items[slot], body));
        NF_EXPECT_VALID(validate_nap(step, slot));
        if (step->crowd->wakefulness.items[slot] != AWAKE) NF_EXPECT_VALID(validate_sleeper(step, slot));
    }
    NF_EXPECT_VALID(validate_routes(step));
    NF_EXPECT_VALID(validate_request(step));
    NF_EXPECT_VALID(validate_escorts(&step->crowd->escorts));
    return validate_crossings(step);
}
