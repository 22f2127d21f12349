// Weapons, shots, damage, zones and the match.
//
// Combat knows bodies, but not walkers or observers. Where a fight concerns those, a function here returns what has
// happened, and agent/fight.c passes it on.
#pragma once

#include "base/canvas.h"
#include "entity/silhouette.h"
#include "entity/step_context.h"
#include "nav/query/occluders.h"
#include "navfolk/combat.h"

#define ZONE_DEPTH 2.5           // metres above or below its centre: enough for a hillside, but not for another storey
#define MAX_PROJECTILE_SPEED 1e5 // m/s
#define MAX_CAPTURE_SECONDS 1e6

// The weapon's fields of nfk_agent_def, in metres.
typedef struct {
    double range, interval, wind_up;
    double damage, max_damage, spread;
    double noise_range, projectile_speed;
    double muzzle_forward, muzzle_right, muzzle_height;
    double lead, splash;
    uint32_t hurts;
    uint16_t host_release, passes_allies;
} Weapon;

// The state of one agent's weapon. Times are the world's, in seconds.
typedef struct {
    uint32_t weapon; // among the shared weapons; 0 if the agent has none
    nfk_agent target;
    bool winding_up;
    bool released;  // the host has let the shot go
    bool blocked;   // the last try found no clear line of fire
    bool has_order; // to fire at `point`
    Point3 point;
    double due_at;   // when the wind-up ends or, if blocked, when to try again
    double ready_at; // when the interval since the last shot ends
} Fighter;

typedef struct {
    Vec3 from, to; // the stretch that it flew in the last step
    Vec3 direction;
    double speed;      // m/s; 0 is instant
    double range_left; // metres; 0 once the shot has ended
    double damage;
    double splash; // metres
    nfk_agent shooter;
    uint32_t team, hurts;
    bool passes_allies;
    uint32_t struck; // within a step: the slot of the body that ended it, or NONE
} Shot;

// Damage that waits for the next fight phase. A negative amount heals.
typedef struct {
    nfk_agent who, by;
    double amount;
} Blow;

typedef struct {
    nfk_symbol name;
    Vec3 position;
    double radius, capture_seconds;
    uint32_t team;        // that holds it, or 0
    uint32_t taker;       // the team that is capturing it, or 0
    uint32_t steps_taken; // that the taker has spent on the capture
    bool contested;
} Zone;

// As in nfk_rules_def.
typedef struct {
    bool friendly_fire, host_combat, host_rays;
    double respawn; // seconds; negative for never
    double winning_score;
} Rules;

typedef struct {
    Rules rules;
    ARRAY(Fighter) fighters; // by slot, up to the last agent that has had a weapon
    SHARED(Weapon) weapons;
    ARRAY(Shot) shots;
    ARRAY(Blow) blows;
    ARRAY(nfk_agent) fallen; // the dead, in the order that they died
    ARRAY(Zone) zones;
    uint64_t steps_held[NFK_MAX_TEAM + 1]; // each team's score, in whole steps so that a tie is exact
    uint32_t winner;
} Combat;

#define COMBAT_ARRAYS(EACH) \
    EACH(combat.fighters) \
    SHARED_ARRAYS(EACH, combat.weapons) EACH(combat.shots) EACH(combat.blows) EACH(combat.fallen) EACH(combat.zones)

// All that combat sees of the world.
typedef struct {
    StepContext *context;
    Combat *combat;
    Obstructions obstructions;
} CombatStep;

Combat *nf_combat_of(const nfk_world *world);
CombatStep nf_combat_step(nfk_world *world, StepContext *context);

// Weapons.

// Null if the agent has no weapon.
static inline Fighter *fighter_at(const Combat *combat, uint32_t slot) {
    bool armed = slot < combat->fighters.count && combat->fighters.items[slot].weapon;
    return armed ? &combat->fighters.items[slot] : NULL;
}

static inline const Weapon *weapon_of(const Combat *combat, const Fighter *fighter) {
    return &combat->weapons.records.items[fighter->weapon];
}

static inline bool hurts_class(uint32_t hurts, const Entities *entities, uint32_t slot) {
    return hurts >> presence_of(entities, slot)->unit_class & 1;
}

// Range runs from the shooter's centre to the target's surface, so that a short weapon reaches a wide target.
static inline bool is_in_range(const Weapon *weapon, const Body *body, const Body *target) {
    return distance3(body->pose.position, target->pose.position) - target->radius <= weapon->range;
}

// Makes room to arm an agent. Returns false without memory.
bool nf_combat_reserve_weapon(const Memory *memory, Combat *combat, uint32_t slot);

// Arms an agent, once there is room, or disarms it if `weapon` is null.
void nf_combat_set_weapon(Combat *combat, uint32_t slot, const Weapon *weapon);

// A null target calls off the attack. Returns whether the target changed; if so, the caller must stop the agent
// facing the old one.
bool nf_fighter_set_target(Fighter *fighter, nfk_agent target);

// Checks a game's handle of a living agent with a weapon.
nfk_status nf_take_fighter(nfk_world *world, nfk_agent agent, uint32_t *slot, Fighter **fighter);

// In metres above the body's feet: where its shots usually leave from, and where they do to clear low cover.
static inline double muzzle_height_of(const Weapon *weapon, const Body *body) {
    return weapon->muzzle_height * (1 - body->stoop);
}

static inline double raised_muzzle_height(const Weapon *weapon, const Body *body) {
    return max_of(muzzle_height_of(weapon, body), HEAD_HEIGHT * stature_of(body));
}

// Whether an agent that stood at `feet` would have a clear line of fire to a target.
bool nf_has_line_of_fire(const CombatStep *step, uint32_t slot, Vec3 feet, uint32_t target);

// How an agent is turning. The crowd does the turning, so a fighter can only ask for it.
typedef struct {
    Vec2f wanted;        // the direction that the agent was last asked to face, or zero
    double cos_max_turn; // of the angle that it can turn in one step
} Turning;

static inline bool has_use_for_weapon(const Fighter *fighter) {
    return fighter->has_order || fighter->target.id;
}

typedef struct {
    Vec3 point;
    double height; // of the muzzle, in metres above the shooter's feet
} ShotAim;

// What a fighter has done in a step that concerns others, in this order.
typedef struct {
    bool obeys; // it fires at the point that it was ordered to
    bool winds_up, fires;
    ShotAim aim; // if it fires
} WeaponUse;

// One step of turning to the target, winding up and firing. It changes only that fighter, so any thread may run it.
// Returns the direction that the agent should now face, or zero for the way it walks.
Vec2f nf_combat_use_weapon(const CombatStep *step, uint32_t slot, Turning turning, WeaponUse *use);

// Posts the events of a use, and appends its shots.
void nf_combat_report_use(const CombatStep *step, uint32_t slot, const WeaponUse *use);

// Shots.

typedef struct {
    double share;  // of the way at which the shot ends; 1 if it meets nothing
    uint32_t slot; // of the living body that it meets, or NONE
} ShotEnd;

// The shot passes through `shooter`, which is a slot or NONE, and through the team `passed`, unless that is NONE.
ShotEnd nf_trace_shot(const CombatStep *step, uint32_t shooter, uint32_t passed, Vec3 from, Vec3 to);

// A shot that has ended stays for one step, to be drawn. This drops those of the step before.
void nf_combat_drop_ended_shots(Combat *combat);

// Flies the shots for one step, and queues a blow for each hit. The shots from `first_new` on have just been fired.
void nf_combat_fly_shots(const CombatStep *step, uint32_t first_new);

// Health. Every blow of a step lands before any agent dies, so no order in the list gives an advantage.

// Makes room for the deaths that the waiting blows could cause. Returns false without memory.
bool nf_combat_reserve_deaths(const CombatStep *step);

// Applies a blow to its agent's health. Returns the agent's slot if it was hurt, or else NONE.
uint32_t nf_combat_land_blow(const CombatStep *step, Blow blow);

// Once all blows have landed, takes them off the list until it finds the last to strike an agent with no health left.
// Returns false when the list is empty.
bool nf_combat_next_fatal_blow(const CombatStep *step, Blow *fatal);
void nf_combat_kill(const CombatStep *step, uint32_t slot, nfk_agent killer);

// Whether an agent is dead and its time has come.
bool nf_combat_is_due_to_respawn(const CombatStep *step, uint32_t slot);
void nf_combat_revive(const CombatStep *step, uint32_t slot, Pose pose);

// Takes the revived and the destroyed off the list of the fallen.
void nf_combat_prune_fallen(const CombatStep *step);

// Zones.

static inline bool is_in_zone(const Zone *zone, const Body *body) {
    return distance(ground_of(zone->position), ground_of(body->pose.position)) <= zone->radius &&
           fabs(zone->position.y - body->pose.position.y) <=
               clamp(zone->radius / 2, body->height, max_of(body->height, ZONE_DEPTH));
}

// The taker's progress, from 0 to 1.
static inline double zone_progress(const Zone *zone, double step_seconds) {
    return min_of(zone->steps_taken * step_seconds / max_of(zone->capture_seconds, SOON), 1);
}

// One step of capturing, scoring and winning.
void nf_combat_hold_zones(const CombatStep *step);

// For the world.

// Weapons' settings are read before this, with their agents' definitions.
void nf_combat_serialise(Archive *archive, nfk_world *world);

Flaw nf_combat_validate(const Combat *combat, const Entities *entities);
void nf_combat_draw(Canvas *canvas, nfk_world *world);
