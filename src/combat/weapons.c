// Using a weapon: turn to the target, wind up, fire. Timers count seconds and not steps, so the rate of fire is the
// same at any step rate.
#include "combat/combat.h"

#define RETRY_SECONDS 0.2    // between tries for a clear line of fire
#define COS_AIMED 0.99756405 // an agent fires when it faces within 4 degrees of its target

bool nf_combat_reserve_weapon(const Memory *memory, Combat *combat, uint32_t slot) {
    return SHARED_RESERVE(memory, &combat->weapons) &&
           (slot < combat->fighters.count || ARRAY_RESIZE(memory, &combat->fighters, slot + 1));
}

void nf_combat_set_weapon(Combat *combat, uint32_t slot, const Weapon *weapon) {
    if (!weapon && !fighter_at(combat, slot)) return;
    NF_ASSERT(slot < combat->fighters.count);
    Fighter *fighter = &combat->fighters.items[slot];
    SHARED_REPLACE(&combat->weapons, &fighter->weapon, weapon);
    if (!weapon) *fighter = (Fighter){0};
}

bool nf_fighter_set_target(Fighter *fighter, nfk_agent target) {
    NF_ASSERT(fighter->weapon);
    if (fighter->target.id == target.id) return false;
    fighter->target = target;
    fighter->winding_up = fighter->released = fighter->blocked = false;
    return true;
}

// A muzzle that poked through a wall would shoot from the far side, so the shot then leaves from the body.
static Vec3 muzzle_of(const CombatStep *step, const Weapon *weapon, Pose pose, double height) {
    Vec3 chest = raised_by(pose.position, height);
    if (weapon->muzzle_forward == 0 && weapon->muzzle_right == 0) return chest;
    Vec3 hand = add3(chest, at_height(rotate(pose.facing, (Vec2){weapon->muzzle_forward, weapon->muzzle_right}), 0));
    return nf_cast_ray(step->obstructions, RAY_SHOT, chest, hand).share < 1 ? chest : hand;
}

typedef enum { LINE_CLEAR, LINE_BLOCKED_BY_AGENT, LINE_BLOCKED_BY_LEVEL } LineOfFire;

// An agent aims at its target's chest, or else at whichever part it can see: the head, or one side. It does not try to
// squeeze a shot past another agent. This sets the aim's point, for the height that it has.
static LineOfFire aim_at_a_part(const CombatStep *step, uint32_t slot, Vec3 feet, uint32_t target, ShotAim *aim) {
    const Body *body = &step->context->entities->bodies.items[slot];
    const Body *other = &step->context->entities->bodies.items[target];
    const Weapon *weapon = weapon_of(step->combat, &step->combat->fighters.items[slot]);
    Vec2 facing = unit_or(sub(ground_of(other->pose.position), ground_of(feet)), (Vec2){1, 0});
    Vec3 muzzle = muzzle_of(step, weapon, (Pose){feet, facing}, aim->height);
    for (int part = 0; part < 4; part++) {
        aim->point = part == 0 ? chest_of(other) : head_of(other);
        if (part > 1) aim->point = side_of(other, feet, part == 2 ? SIDE_SHARE : -SIDE_SHARE);
        ShotEnd end = nf_trace_shot(step, slot, weapon->passes_allies ? body->team : NONE, muzzle, aim->point);
        if (end.slot == target || end.share == 1) return LINE_CLEAR;
        if (part > 0 && end.slot != NONE) return LINE_BLOCKED_BY_AGENT;
    }
    return LINE_BLOCKED_BY_LEVEL;
}

// An agent raises its weapon to fire over low cover, but not over another agent.
static bool find_aim(const CombatStep *step, uint32_t slot, Vec3 feet, uint32_t target, ShotAim *aim) {
    NF_ASSERT(fighter_at(step->combat, slot) && target != slot);
    const Body *body = &step->context->entities->bodies.items[slot];
    const Weapon *weapon = weapon_of(step->combat, &step->combat->fighters.items[slot]);
    aim->height = muzzle_height_of(weapon, body);
    LineOfFire line = aim_at_a_part(step, slot, feet, target, aim);
    if (line != LINE_BLOCKED_BY_LEVEL || raised_muzzle_height(weapon, body) == aim->height) return line == LINE_CLEAR;
    aim->height = raised_muzzle_height(weapon, body);
    return aim_at_a_part(step, slot, feet, target, aim) == LINE_CLEAR;
}

bool nf_has_line_of_fire(const CombatStep *step, uint32_t slot, Vec3 feet, uint32_t target) {
    ShotAim aim;
    return find_aim(step, slot, feet, target, &aim);
}

// Moves the aim to where the shot would meet a target that kept its velocity. The aim stays if the shot could never
// catch up, or would meet a wall first. A projectile spends its first step at the muzzle, while the target moves on.
static ShotAim lead_aim(const CombatStep *step, const Weapon *weapon, const Body *body, const Body *other,
                        ShotAim aim) {
    if (weapon->lead == 0 || weapon->projectile_speed == 0) return aim;
    Vec3 muzzle = muzzle_of(step, weapon, body->pose, aim.height);
    Vec3 velocity = at_height(scale(widen(other->velocity), weapon->lead), 0);
    Vec3 start = add3(aim.point, scale3(velocity, step->context->seconds / 2));
    Vec3 gap = sub3(start, muzzle);
    double gain = weapon->projectile_speed * weapon->projectile_speed - dot3(velocity, velocity);
    if (gain < SOON) return aim;
    double receding = dot3(gap, velocity);
    double seconds = (receding + sqrt(receding * receding + gain * dot3(gap, gap))) / gain;
    if (seconds * weapon->projectile_speed > 2 * (weapon->range + other->radius)) return aim;
    Vec3 led = add3(start, scale3(velocity, seconds));
    return nf_cast_ray(step->obstructions, RAY_SHOT, muzzle, led).share < 1 ? aim : (ShotAim){led, aim.height};
}

// Turns a direction at random, evenly over the cross-section of a cone of half-angle `spread`.
static Vec3 apply_spread(Random *random, Vec3 direction, double spread) {
    Vec2 tilt = nf_direction(spread * sqrt(random_share(random)));
    Vec2 round = nf_direction(2 * PI * random_share(random));
    Vec3 sideways = at_height(left_of(unit_or(ground_of(direction), (Vec2){1, 0})), 0);
    Vec3 off = add3(scale3(sideways, round.x), scale3(cross3(sideways, direction), round.z));
    return add3(scale3(direction, tilt.x), scale3(off, tilt.z));
}

static void launch(const CombatStep *step, uint32_t slot, const Weapon *weapon, ShotAim aim) {
    StepContext *context = step->context;
    const Body *body = &context->entities->bodies.items[slot];
    Vec3 muzzle = muzzle_of(step, weapon, body->pose, aim.height);
    double away = distance3(muzzle, aim.point);
    Shot shot = {
        .from = muzzle,
        .to = muzzle,
        .direction = away > 1e-9 ? scale3(sub3(aim.point, muzzle), 1 / away) : at_height(body->pose.facing, 0),
        .speed = weapon->projectile_speed,
        .range_left = weapon->range + body->height / 2, // the range is between feet, and a shot may slant
        .damage = weapon->damage,
        .splash = weapon->splash,
        .shooter = handle_of(context->entities, slot),
        .team = team_of(context->entities, slot),
        .hurts = weapon->hurts,
        .passes_allies = weapon->passes_allies,
        .struck = NONE,
    };
    if (weapon->splash > 0) shot.range_left = min_of(shot.range_left, max_of(away, SOON)); // a miss bursts there too
    if (weapon->spread > 0) shot.direction = apply_spread(context->random, shot.direction, weapon->spread);
    if (weapon->max_damage > weapon->damage)
        shot.damage = random_between(context->random, weapon->damage, weapon->max_damage);
    context->out_of_memory |= !ARRAY_PUSH(context->memory, &step->combat->shots, shot);
}

// A shot leaves at the end of a step, and so is a little late. In steady fire, the next interval runs from when the
// shot was due, so that the lateness does not add up.
static void reload(const StepContext *context, Fighter *fighter, const Weapon *weapon) {
    bool on_time = context->now - fighter->ready_at < context->seconds && fighter->ready_at > 0;
    fighter->ready_at = (on_time ? fighter->ready_at : context->now) + weapon->interval;
    fighter->winding_up = fighter->released = fighter->has_order = false;
}

// Whether to try again, start winding up or fire. The wind-up overlaps the end of the interval, and starts in the last
// step that lets it end on time.
static bool is_time_to_act(const StepContext *context, const Fighter *fighter, const Weapon *weapon) {
    if (fighter->blocked) return context->now + SOON >= fighter->due_at;
    if (!fighter->winding_up) return context->now + weapon->wind_up + context->seconds > fighter->ready_at + SOON;
    bool wound_up = weapon->host_release ? fighter->released : context->now + SOON >= fighter->due_at;
    return wound_up && context->now + SOON >= fighter->ready_at;
}

// The agent has turned to where the target was a step ago. That counts as aimed if this step's turn makes up the rest.
static bool is_aimed(Vec2 facing, Vec2 to_target, Turning turning) {
    bool keeps_up = dot(widen(turning.wanted), facing) >= COS_AIMED && dot(to_target, facing) >= turning.cos_max_turn;
    return keeps_up || dot(to_target, facing) >= COS_AIMED;
}

static void attack(const CombatStep *step, uint32_t slot, uint32_t target, Vec2 to_target, Turning turning,
                   WeaponUse *use) {
    const StepContext *context = step->context;
    Fighter *fighter = &step->combat->fighters.items[slot];
    const Body *body = &context->entities->bodies.items[slot];
    const Body *other = &context->entities->bodies.items[target];
    const Weapon *weapon = weapon_of(step->combat, fighter);
    if (!is_in_range(weapon, body, other)) {
        fighter->winding_up = fighter->released = fighter->blocked = false;
        return;
    }
    if (!is_time_to_act(context, fighter, weapon) || !is_aimed(body->pose.facing, to_target, turning)) return;
    NF_ASSERT(!fighter->blocked || !fighter->winding_up);
    ShotAim aim;
    fighter->blocked = !find_aim(step, slot, body->pose.position, target, &aim);
    if (fighter->blocked) {
        fighter->winding_up = fighter->released = false;
        fighter->due_at = context->now + RETRY_SECONDS;
        return;
    }
    if (!fighter->winding_up) {
        fighter->winding_up = true;
        double last_shot = fighter->ready_at - weapon->interval;
        bool steady = fighter->ready_at > 0 && context->now - last_shot < 2 * context->seconds;
        fighter->due_at = (steady ? last_shot : context->now) + weapon->wind_up;
        use->winds_up = true;
    }
    if (!is_time_to_act(context, fighter, weapon)) return;
    use->fires = true;
    use->aim = lead_aim(step, weapon, body, other, aim);
    reload(context, fighter, weapon);
}

Vec2f nf_combat_use_weapon(const CombatStep *step, uint32_t slot, Turning turning, WeaponUse *use) {
    const Entities *entities = step->context->entities;
    const Pose *pose = &entities->bodies.items[slot].pose;
    Fighter *fighter = &step->combat->fighters.items[slot];
    NF_ASSERT(fighter->weapon && !entities->bodies.items[slot].dead);
    *use = (WeaponUse){.obeys = fighter->has_order};
    if (use->obeys) reload(step->context, fighter, weapon_of(step->combat, fighter));
    if (!fighter->target.id) return turning.wanted;
    uint32_t target = slot_of(entities, fighter->target);
    if (target == NONE || entities->bodies.items[target].dead) {
        nf_fighter_set_target(fighter, (nfk_agent){0});
        return (Vec2f){0};
    }
    Vec2 offset = sub(ground_of(entities->bodies.items[target].pose.position), ground_of(pose->position));
    Vec2 to_target = unit_or(offset, pose->facing);
    attack(step, slot, target, to_target, turning, use);
    return narrow(to_target);
}

static void fire(const CombatStep *step, uint32_t slot, const Weapon *weapon, ShotAim aim, nfk_agent target) {
    bool by_host = step->combat->rules.host_combat;
    nf_post_event(step->context, slot,
                  (Event){.type = by_host ? NFK_EVENT_WANTS_TO_FIRE : NFK_EVENT_FIRED, .other = target});
    if (!by_host) launch(step, slot, weapon, aim);
}

void nf_combat_report_use(const CombatStep *step, uint32_t slot, const WeaponUse *use) {
    const Fighter *fighter = &step->combat->fighters.items[slot];
    const Weapon *weapon = weapon_of(step->combat, fighter);
    if (use->obeys) {
        double height = muzzle_height_of(weapon, &step->context->entities->bodies.items[slot]);
        fire(step, slot, weapon, (ShotAim){metres_of3(fighter->point), height}, (nfk_agent){0});
    }
    if (use->winds_up) nf_post_event(step->context, slot, (Event){.type = NFK_EVENT_WIND_UP, .other = fighter->target});
    if (use->fires) fire(step, slot, weapon, use->aim, fighter->target);
}
