#include "agent/traits.h"

#include <string.h>

#include "brain/brains.h"
#include "nav/nav.h"

#define MAX_SECONDS 1e9

#define NUMBER(name, field) #name, offsetof(nfk_agent_def, name), offsetof(Traits, field), sizeof((Traits *)0)->field
#define SIZE(name) NUMBER(name, name), TRAITS_SIZE
#define MOVE(name) NUMBER(name, move_settings.name), TRAITS_MOVE
#define PRESENCE(name, field) NUMBER(name, presence.field), TRAITS_PRESENCE
#define SENSING(name, field) NUMBER(name, sensing.field), TRAITS_SENSING
#define WEAPON(name, field) NUMBER(name, weapon.field), TRAITS_WEAPON

// Each row has a number's field in nfk_agent_def, its field in the group's struct, its type, its default, and its
// range. Saves hold the numbers under their public names, so a released range may only widen.
static const TraitNumber NUMBERS[] = {
    {SIZE(radius), TRAIT_LENGTH, DEFAULT_RADIUS, 0, NFK_MAX_RADIUS},
    {SIZE(height), TRAIT_LENGTH, DEFAULT_HEIGHT, 0, NFK_MAX_COORDINATE},

    {MOVE(speed), TRAIT_LENGTH, 3, 0, NFK_MAX_SPEED},
    {MOVE(acceleration), TRAIT_LENGTH, 0, 0, MAX_ACCELERATION},
    {MOVE(turn_rate), TRAIT_REAL, 3 * PI, 0, MAX_TURN_RATE},
    {MOVE(stop_distance), TRAIT_LENGTH, 0, 0, NFK_MAX_COORDINATE},
    {MOVE(priority), TRAIT_SIGNED, 0, -MAX_PRIORITY, MAX_PRIORITY},
    {MOVE(mover), TRAIT_WHOLE, NFK_MOVER_NAVFOLK, 0, NFK_MOVER_PLAYER},
    {MOVE(or_nearest), TRAIT_FLAG, 0, 0, 1},
    {MOVE(avoids), TRAIT_FLAG, 1, 0, 1},
    {MOVE(takes_turns), TRAIT_FLAG, 1, 0, 1},
    {MOVE(yields_to_enemies), TRAIT_FLAG, 0, 0, 1},

    {PRESENCE(team, team), TRAIT_WHOLE, 0, 0, NFK_MAX_TEAM},
    {PRESENCE(unit_class, unit_class), TRAIT_WHOLE, 0, 0, 31},
    {PRESENCE(health, full_health), TRAIT_REAL, 100, 1e-6, MAX_HEALTH},
    {PRESENCE(captures, captures), TRAIT_WHOLE, 1, 0, 1},
    {PRESENCE(conspicuous, conspicuous), TRAIT_WHOLE, 0, 0, 1},
    {PRESENCE(visibility, visibility), TRAIT_REAL, 1, 0, 1},
    {PRESENCE(footstep_range, footstep_range), TRAIT_LENGTH, 0, 0, NFK_MAX_SENSE_RANGE},
    {PRESENCE(crouch_height, crouch_height), TRAIT_REAL, 0.55, 0.05, 0.95},
    {PRESENCE(crouch_speed, crouch_speed), TRAIT_REAL, 0.5, 0.05, 1},

    {SENSING(sight_range, range), TRAIT_LENGTH, 0, 0, NFK_MAX_SENSE_RANGE},
    {SENSING(sight_fov, fov), TRAIT_REAL, 2 * PI / 3, 0, 2 * PI + 1e-6},
    {SENSING(eye_height, eye_height), TRAIT_LENGTH, 0, 0, NFK_MAX_SENSE_RANGE},
    {SENSING(notice_seconds, notice_seconds), TRAIT_REAL, 0.6, 0, MAX_SECONDS},
    {SENSING(fade_seconds, fade_seconds), TRAIT_REAL, 4, 0, MAX_SECONDS},
    {SENSING(memory_seconds, memory_seconds), TRAIT_REAL, 30, 0, MAX_SECONDS},
    {SENSING(hearing, hearing), TRAIT_REAL, 1, 0, 10},
    {SENSING(alert_range, alert_range), TRAIT_LENGTH, 0, 0, NFK_MAX_SENSE_RANGE},

    {WEAPON(weapon_range, range), TRAIT_LENGTH, 0, 0, NFK_MAX_SENSE_RANGE},
    {WEAPON(weapon_interval, interval), TRAIT_REAL, 1.4, 0, MAX_SECONDS},
    {WEAPON(weapon_wind_up, wind_up), TRAIT_REAL, 0.35, 0, MAX_SECONDS},
    {WEAPON(weapon_damage, damage), TRAIT_REAL, 25, 0, MAX_HEALTH},
    {WEAPON(weapon_most_damage, max_damage), TRAIT_REAL, 0, 0, MAX_HEALTH},
    {WEAPON(weapon_spread, spread), TRAIT_REAL, 0, 0, PI},
    {WEAPON(weapon_noise_range, noise_range), TRAIT_LENGTH, 20, 0, NFK_MAX_SENSE_RANGE},
    {WEAPON(projectile_speed, projectile_speed), TRAIT_LENGTH, 20, 0, MAX_PROJECTILE_SPEED},
    {WEAPON(muzzle_forward, muzzle_forward), TRAIT_LENGTH, 0, -100, 100},
    {WEAPON(muzzle_right, muzzle_right), TRAIT_LENGTH, 0, -100, 100},
    {WEAPON(muzzle_height, muzzle_height), TRAIT_LENGTH, 1, 0, 100},
    {WEAPON(weapon_hurts, hurts), TRAIT_WHOLE, UINT32_MAX, 0, UINT32_MAX},
    {WEAPON(host_release, host_release), TRAIT_WHOLE, 0, 0, 1},
    {WEAPON(weapon_lead, lead), TRAIT_REAL, 0, 0, 1},
    {WEAPON(weapon_splash, splash), TRAIT_LENGTH, 0, 0, NFK_MAX_SENSE_RANGE},
    {WEAPON(weapon_passes_allies, passes_allies), TRAIT_FLAG, 0, 0, 1},
};

#define FOR_EACH_NUMBER(number) \
    for (const TraitNumber *(number) = NUMBERS; (number) < NUMBERS + COUNT_OF(NUMBERS); (number)++)

const TraitNumber *nf_trait_number(uint32_t index) {
    return index < COUNT_OF(NUMBERS) ? &NUMBERS[index] : NULL;
}

static bool is_real(TraitType type) {
    return type == TRAIT_REAL || type == TRAIT_LENGTH;
}

// `size` tells an unsigned number of 16 bits from one of 32.
static double get(const void *field, TraitType type, size_t size) {
    if (is_real(type)) return *(const double *)field;
    if (type == TRAIT_SIGNED) return *(const int32_t *)field;
    return size == sizeof(uint16_t) ? *(const uint16_t *)field : *(const uint32_t *)field;
}

static void put(void *field, TraitType type, size_t size, double value) {
    if (is_real(type)) {
        *(double *)field = value;
    } else if (type == TRAIT_SIGNED) {
        *(int32_t *)field = (int32_t)value;
    } else if (size == sizeof(uint16_t)) {
        *(uint16_t *)field = (uint16_t)value;
    } else {
        *(uint32_t *)field = (uint32_t)value;
    }
}

double nf_def_number(const nfk_agent_def *def, const TraitNumber *number) {
    return get((const char *)def + number->in_def, number->type, sizeof(uint32_t));
}

void nf_def_set_number(nfk_agent_def *def, const TraitNumber *number, double value) {
    put((char *)def + number->in_def, number->type, sizeof(uint32_t), value);
}

static double get_trait(const Traits *traits, const TraitNumber *number) {
    return get((const char *)traits + number->in_traits, number->type, number->size_in_traits);
}

static void set_trait(Traits *traits, const TraitNumber *number, double value) {
    NF_ASSERT(within(value, number->min, number->max));
    put((char *)traits + number->in_traits, number->type, number->size_in_traits, value);
}

// The game's units for each of the library's.
static double unit_of_number(Frame frame, const TraitNumber *number) {
    return number->type == TRAIT_LENGTH ? frame.units_per_metre : 1;
}

Traits nf_default_traits(void) {
    Traits traits = {0};
    FOR_EACH_NUMBER(number) set_trait(&traits, number, number->initial);
    return traits;
}

nfk_status nf_take_traits(nfk_world *world, const nfk_agent_def *def, Traits *traits) {
    Api api = nf_api(world);
    *traits = (Traits){0};
    FOR_EACH_NUMBER(number) {
        double unit = unit_of_number(api.frame, number);
        double value = nf_def_number(def, number);
        if (number->type == TRAIT_FLAG) value = value != 0;
        TRY(nf_check_range(api.error, number->name, value, number->min * unit, number->max * unit));
        set_trait(traits, number, clamp(value / unit, number->min, number->max));
    }
    if (traits->height == 0) return FAIL(api.error, NFK_INVALID, "height must be above 0");
    if (traits->move_settings.turn_rate == 0) return FAIL(api.error, NFK_INVALID, "turn_rate must be above 0");
    return nf_take_profile(nf_nav_of(world), api.error, def->cost_profile, &traits->cost_profile);
}

nfk_status nf_take_trait_names(nfk_world *world, const nfk_agent_def *def, Traits *traits) {
    char group[NFK_MAX_NAME + 1] = ""; // a copy, since adding a stock brain may move the symbol that the game passed
    TRY(nf_check_name(nf_error_of(world), "patrol_group", def->patrol_group ? def->patrol_group : group));
    if (def->patrol_group) memcpy(group, def->patrol_group, strlen(def->patrol_group) + 1);
    TRY(nf_take_brain(world, def->brain, &traits->brain));
    return nf_take_symbol(world, "patrol_group", group, &traits->patrol_group);
}

static const char *text_or_null(const nfk_world *world, nfk_symbol symbol) {
    return symbol ? nf_symbol_text(nf_symbols_of(world), symbol) : NULL;
}

nfk_agent_def nf_def_of_traits(const nfk_world *world, const Traits *traits) {
    Frame frame = nf_frame_of(world);
    uint32_t profile = traits->cost_profile;
    nfk_agent_def def = {
        .size = sizeof def,
        .facing = {1, 0, 0},
        .brain = text_or_null(world, traits->brain),
        .patrol_group = text_or_null(world, traits->patrol_group),
        .cost_profile =
            profile ? text_or_null(world, nf_nav_of(world).dynamic->profiles.items[profile - 1].name) : NULL,
    };
    FOR_EACH_NUMBER(number) nf_def_set_number(&def, number, get_trait(traits, number) * unit_of_number(frame, number));
    return def;
}

// Returns the value as it was read, or unchanged.
static double serialise_number(Archive *archive, const TraitNumber *number, double value) {
    if (is_real(number->type)) {
        nf_named_double(archive, number->name, &value, number->min, number->max);
        return value;
    }
    if (number->type == TRAIT_SIGNED) {
        int32_t whole = (int32_t)value;
        nf_named_i32(archive, number->name, &whole, (int32_t)number->min, (int32_t)number->max);
        return whole;
    }
    NF_ASSERT(number->min == 0);
    uint32_t whole = (uint32_t)value;
    nf_named_u32(archive, number->name, &whole, (uint32_t)number->max);
    return whole;
}

void nf_serialise_trait_group(Archive *archive, TraitGroup group, Traits *traits) {
    FOR_EACH_NUMBER(number) {
        if (number->group != group) continue;
        double value = serialise_number(archive, number, get_trait(traits, number));
        if (is_reading(archive)) set_trait(traits, number, value);
    }
}
