#include "agent/fight.h"

#include "base/prefetch.h"
#include "base/tasks.h"
#include "entity/api.h"
#include "nav/nav.h"
#include "nav/query/locate.h"

#define ANY_DISTANCE (4.0 * LATTICE_REACH) // metres; more than any two points are apart
#define FIGHTERS_A_TASK 256
#define FIGHTERS_AHEAD 8 // to prefetch

FightStep nf_fight_step(nfk_world *world, StepContext *context) {
    return (FightStep){nf_combat_step(world, context), nf_senses_of(world), nf_crowd_of(world),
                       nf_nav_of(world).meshes};
}

void nf_fight_set_target(const FightStep *step, uint32_t slot, nfk_agent target) {
    Fighter *fighter = fighter_at(step->combat.combat, slot);
    if (fighter && nf_fighter_set_target(fighter, target)) nf_crowd_look(step->crowd, slot, (Vec2){0});
}

nfk_status nfk_agent_attack(nfk_world *world, nfk_agent agent, nfk_agent target) {
    uint32_t slot;
    uint32_t target_slot = NONE;
    Fighter *fighter;
    TRY(nf_take_fighter(world, agent, &slot, &fighter));
    if (target.id) TRY(nf_take_agent(world, target, &target_slot));
    if (target_slot == slot) return FAIL(nf_error_of(world), NFK_INVALID, "an agent cannot attack itself");
    StepContext context = nf_step_context(world);
    FightStep step = nf_fight_step(world, &context);
    nf_fight_set_target(&step, slot, target);
    return NFK_OK;
}

// The agent's size or the level may have changed since it started, so its home is found on the navmesh afresh.
static void respawn(const FightStep *step, uint32_t slot) {
    const Life *life = &step->combat.context->entities->lives.items[slot];
    const Walker *walker = &step->crowd->walkers.items[slot];
    Pose pose = {metres_of3(life->home), unit_or(unit_of(life->home_facing), (Vec2){1, 0})};
    if (walker->mesh != NONE) {
        const Mesh *mesh = &step->meshes->items[walker->mesh];
        NavLocation location = walker->location;
        nf_locate(mesh, pose.position, ANY_DISTANCE, &location);
        nf_crowd_relocate(step->crowd, slot, walker->mesh, location);
        pose.position = position_of(mesh, location);
    }
    nf_crowd_seek_ground(step->crowd, slot);
    nf_crowd_halt(step->crowd, slot, pose.facing);
    nf_combat_revive(&step->combat, slot, pose);
}

void nf_fight_respawn(const FightStep *step) {
    const Combat *combat = step->combat.combat;
    for (uint32_t i = 0; i < combat->fallen.count; i++) {
        uint32_t slot = slot_of(step->combat.context->entities, combat->fallen.items[i]);
        if (slot != NONE && nf_combat_is_due_to_respawn(&step->combat, slot)) respawn(step, slot);
    }
    nf_combat_prune_fallen(&step->combat);
}

typedef struct {
    const FightStep *step;
    WeaponUse *uses; // by slot; only those of the slots that are kept are written
} Armoury;

static void prefetch_fighter(const FightStep *step, uint32_t slot) {
    const Entities *entities = step->combat.context->entities;
    const Fighter *fighter = &step->combat.combat->fighters.items[slot];
    uint32_t target = fighter->target.id & ((1U << SLOT_BITS) - 1);
    if (!fighter->target.id || target >= entities->bodies.count) return;
    PREFETCH(&step->crowd->walkers.items[slot].look);
    PREFETCH(&step->crowd->walkers.items[slot].move_settings);
    PREFETCH(&entities->bodies.items[slot]);
    PREFETCH(&entities->bodies.items[target]);
}

// Keeps the slots that have a use to report.
static uint32_t use_weapons(void *data, uint32_t begin, uint32_t end, uint32_t *kept) {
    const Armoury *armoury = data;
    const FightStep *step = armoury->step;
    const Fighter *fighters = step->combat.combat->fighters.items;
    uint32_t count = 0;
    for (uint32_t slot = begin; slot < end; slot++) {
        if (slot + FIGHTERS_AHEAD < end) prefetch_fighter(step, slot + FIGHTERS_AHEAD);
        if (!has_use_for_weapon(&fighters[slot])) continue;
        const Walker *walker = &step->crowd->walkers.items[slot];
        Turning turning = {walker->look, move_settings_of(step->crowd, walker)->turn_limit.x};
        WeaponUse use;
        nf_crowd_look(step->crowd, slot, widen(nf_combat_use_weapon(&step->combat, slot, turning, &use)));
        if (!use.obeys && !use.winds_up && !use.fires) continue;
        armoury->uses[slot] = use;
        kept[count++] = slot;
    }
    return count;
}

uint64_t nf_fight_scratch_bytes(uint32_t slot_count) {
    return arena_bytes(slot_count, sizeof(uint32_t)) + arena_bytes(slot_count, sizeof(WeaponUse));
}

static void use_all_weapons(const FightStep *step) {
    const StepContext *context = step->combat.context;
    uint32_t slot_count = step->combat.combat->fighters.count;
    uint32_t *slots = ARENA_TAKE(context->arena, uint32_t, slot_count);
    Armoury armoury = {step, ARENA_TAKE(context->arena, WeaponUse, slot_count)};
    uint32_t count = nf_parallel_select(context->tasks, slot_count, FIGHTERS_A_TASK, use_weapons, &armoury, slots);
    for (uint32_t i = 0; i < count; i++) nf_combat_report_use(&step->combat, slots[i], &armoury.uses[slots[i]]);
    nf_arena_give_back(context->arena, slots);
}

static void make_gunshot(const FightStep *step, nfk_agent shooter) {
    StepContext *context = step->combat.context;
    const Combat *combat = step->combat.combat;
    uint32_t slot = slot_of(context->entities, shooter);
    NF_ASSERT(slot != NONE);
    Noise noise = {.position = context->entities->bodies.items[slot].pose.position,
                   .range = weapon_of(combat, &combat->fighters.items[slot])->noise_range,
                   .source = shooter};
    nf_sense_make_noise(context, step->senses, noise);
}

void nf_fight_shoot(const FightStep *step) {
    Combat *combat = step->combat.combat;
    nf_combat_drop_ended_shots(combat);
    uint32_t first_new = combat->shots.count;
    use_all_weapons(step);
    for (uint32_t i = first_new; i < combat->shots.count; i++) make_gunshot(step, combat->shots.items[i].shooter);
    nf_combat_fly_shots(&step->combat, first_new);
}

static void die(const FightStep *step, Blow fatal) {
    StepContext *context = step->combat.context;
    uint32_t slot = slot_of(context->entities, fatal.who);
    nf_crowd_halt(step->crowd, slot, context->entities->bodies.items[slot].pose.facing);
    nf_crowd_stop(step->crowd, slot);
    nf_fight_set_target(step, slot, (nfk_agent){0});
    nf_sense_forget_all(context, step->senses, slot);
    nf_combat_kill(&step->combat, slot, fatal.by);
}

// Without memory to list the dead, the blows wait for the next step.
void nf_fight_land_blows(const FightStep *step) {
    StepContext *context = step->combat.context;
    const Combat *combat = step->combat.combat;
    if (!nf_combat_reserve_deaths(&step->combat)) {
        context->out_of_memory = true;
        return;
    }
    for (uint32_t i = 0; i < combat->blows.count; i++) {
        uint32_t hurt = nf_combat_land_blow(&step->combat, combat->blows.items[i]);
        if (hurt != NONE) nf_sense_feel_hit(context, step->senses, hurt, combat->blows.items[i].by);
    }
    Blow fatal;
    while (nf_combat_next_fatal_blow(&step->combat, &fatal)) die(step, fatal);
}
