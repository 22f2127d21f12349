#include "agent/fight.h"

#include "entity/api.h"
#include "nav/nav.h"
#include "nav/query/locate.h"

#define ANY_DISTANCE (4.0 * LATTICE_REACH) // metres; more than any two points are apart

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

static void use_weapon(const FightStep *step, uint32_t slot) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    Turning turning = {walker->look, move_settings_of(step->crowd, walker)->turn_limit.x};
    nf_crowd_look(step->crowd, slot, widen(nf_combat_use_weapon(&step->combat, slot, turning)));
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
    const Fighter *fighters = combat->fighters.items;
    for (uint32_t slot = 0, count = combat->fighters.count; slot < count; slot++) {
        if (has_use_for_weapon(&fighters[slot])) use_weapon(step, slot);
    }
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
