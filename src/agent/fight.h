// The phases of a step in which combat meets the rest of an agent. Combat, senses and the crowd do not know each other,
// so these pass on what a fight does: an attacker turns, a shot is heard, a hit is felt, and the dead stop and forget.
#pragma once

#include "combat/combat.h"
#include "crowd/crowd.h"
#include "sense/sense.h"

typedef struct {
    CombatStep combat;
    Senses *senses;
    Crowd *crowd;
    const Meshes *meshes;
} FightStep;

FightStep nf_fight_step(nfk_world *world, StepContext *context);

// Respawning moves bodies, so it comes before they are sorted. The other two come after brains have chosen targets.
void nf_fight_respawn(const FightStep *step);
void nf_fight_shoot(const FightStep *step);
void nf_fight_land_blows(const FightStep *step);

uint64_t nf_fight_scratch_bytes(uint32_t slot_count); // of the arena

// Gives an agent's weapon a target, or calls off the attack if that is null. An agent without a weapon is left alone.
void nf_fight_set_target(const FightStep *step, uint32_t slot, nfk_agent target);
