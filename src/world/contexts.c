// What each area is shown of the world. The areas declare these functions, and so need not know its layout. A caller
// that holds a const world only reads through them.
#include "world/world.h"

#define BASE_BUDGET 12000 // polygons a step
#define BUDGET_AN_AGENT 5

Frame nf_frame_of(const nfk_world *world) {
    return world ? world->frame : (Frame){NFK_AXES_Y_UP, 1};
}

nfk_error *nf_error_of(nfk_world *world) {
    return &world->error;
}

const Memory *nf_memory_of(const nfk_world *world) {
    return &world->memory;
}

Symbols *nf_symbols_of(const nfk_world *world) {
    return (Symbols *)&world->content.state.symbols;
}

Entities *nf_entities_of(const nfk_world *world) {
    return (Entities *)&world->content.state.entities;
}

Locator *nf_locator_of(nfk_world *world, EntityKind kind) {
    return &world->locators[kind];
}

bool nf_entity_position(const nfk_world *world, EntityKind kind, uint32_t slot, Vec3 *position) {
    if (!entity_at(nf_entities_of(world), kind, slot)->exists) return false;
    if (kind == ENTITY_VEHICLE) return nf_vehicle_position(world, slot, position);
    *position = nf_entities_of(world)->bodies.items[slot].pose.position;
    return true;
}

const PublishedEvents *nf_published_events_of(const nfk_world *world) {
    return &world->published;
}

double nf_step_rate(const nfk_world *world) {
    return world->content.settings.step_rate;
}

double nf_step_share(const nfk_world *world) {
    return world->steps_owed;
}

uint64_t nf_path_budget(const Content *content) {
    uint64_t given = content->settings.path_budget;
    return given ? given : BASE_BUDGET + (uint64_t)BUDGET_AN_AGENT * agent_count(&content->state.entities);
}

double nf_time_of(const nfk_world *world, Tick tick) {
    uint64_t steps = world->content.state.steps;
    Tick steps_ago = (Tick)(steps + 1) - tick;
    return tick ? ((double)steps - steps_ago) / world->content.settings.step_rate : NEVER;
}

Network *nf_network_of(const nfk_world *world) {
    return (Network *)&world->content.network;
}

Network *nf_next_network_of(const nfk_world *world) {
    return (Network *)&world->content.next_network;
}

void nf_network_replaced(nfk_world *world) {
    forget_fixtures(&world->traffic_scratch);
    world->network_hash = 0;
}

TrafficContext nf_traffic_context(const nfk_world *world) {
    return (TrafficContext){
        .step = nf_step_context(world),
        .network = &world->content.network,
        .traffic = (Traffic *)&world->content.state.traffic,
        .scratch = (TrafficScratch *)&world->traffic_scratch,
        .published = (PublishedEvents *)&world->published,
        .time = nfk_world_time(world),
        .crowd = nf_crowd_of(world),
        .obstacles = &world->content.state.dynamic.obstacles,
        .obstacle_revision = world->nav_scratch.last_revision,
    };
}

StepContext nf_step_context(const nfk_world *world) {
    State *state = (State *)&world->content.state;
    return (StepContext){
        .entities = &state->entities,
        .spatial = &world->spatial,
        .memory = &world->memory,
        .tasks = &world->tasks,
        .arena = (Arena *)&world->arena,
        .events = &state->events,
        .symbols = &state->symbols,
        .random = &state->random,
        .seconds = step_seconds(&world->content.settings),
        .now = nfk_world_time(world),
        .number = state->steps,
        .tick = (Tick)(state->steps + 1),
    };
}

Crowd *nf_crowd_of(const nfk_world *world) {
    return (Crowd *)&world->content.state.crowd;
}

Nav nf_nav_of(const nfk_world *world) {
    Content *content = (Content *)&world->content;
    return (Nav){
        .memory = &world->memory,
        .tasks = &world->tasks,
        .symbols = &content->state.symbols,
        .level = &content->level,
        .meshes = &content->meshes,
        .dynamic = &content->state.dynamic,
        .links = &content->state.links,
        .scratch = (NavScratch *)&world->nav_scratch,
        .world = world,
    };
}

CrowdStep nf_crowd_step(nfk_world *world) {
    State *state = &world->content.state;
    return (CrowdStep){
        .context = nf_step_context(world),
        .crowd = &state->crowd,
        .scratch = &world->crowd_scratch,
        .meshes = &world->content.meshes,
        .links = &state->links,
        .level = &world->content.level,
        .dynamic = &state->dynamic,
        .check_period = (uint32_t)(CHECK_SECONDS * world->content.settings.step_rate) + 1,
        .work = &world->phases[PHASE_PLAN].work,
        .with_vehicles = state->entities.rosters[ENTITY_VEHICLE].count ? world : NULL,
    };
}

Groups *nf_groups_of(const nfk_world *world) {
    return (Groups *)&world->content.state.groups;
}

GroupStep nf_group_step(nfk_world *world, CrowdStep *crowd) {
    return (GroupStep){crowd, nf_groups_of(world), &world->group_scratch};
}

Kinds *nf_kinds_of(const nfk_world *world) {
    return (Kinds *)&world->content.state.kinds;
}

Senses *nf_senses_of(const nfk_world *world) {
    return (Senses *)&world->content.state.senses;
}

SenseStep nf_sense_step(nfk_world *world, StepContext *context) {
    Nav nav = nf_nav_of(world);
    return (SenseStep){context,
                       nf_senses_of(world),
                       &world->sense_scratch,
                       nav.meshes,
                       nav.links,
                       nav.dynamic,
                       .obstructions = obstructions_of(nav)};
}

bool nf_host_casts_rays(const nfk_world *world) {
    return nf_combat_of(world)->rules.host_rays;
}

Combat *nf_combat_of(const nfk_world *world) {
    return (Combat *)&world->content.state.combat;
}

CombatStep nf_combat_step(nfk_world *world, StepContext *context) {
    return (CombatStep){context, nf_combat_of(world), obstructions_of(nf_nav_of(world))};
}

Brains *nf_brains_of(const nfk_world *world) {
    return (Brains *)&world->content.state.brains;
}

BrainStep nf_brain_step(nfk_world *world, StepContext *context) {
    State *state = &world->content.state;
    return (BrainStep){
        .context = context,
        .combat = nf_combat_step(world, context),
        .senses = &state->senses,
        .crowd = &state->crowd,
        .meshes = &world->content.meshes,
        .brains = &state->brains,
        .links = &state->links,
        .dynamic = &state->dynamic,
        .scratch = &world->brain_scratch,
        .names = &state->symbols,
        .work = &world->phases[PHASE_THINK].work,
        .budget = nf_path_budget(&world->content) / 2 + 1,
    };
}
