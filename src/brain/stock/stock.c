// The stock brains. They are ordinary definitions, and use nothing that a game's own brains cannot. A save holds
// its own copy of each one that it uses, so a change here affects only worlds that have not used the brain yet.
#include "brain/compile/library.h"

#define DO NFK_BRAIN_NODE
#define WITH NFK_BRAIN_NUMBER
#define USING NFK_BRAIN_WORD

// clang-format off
static const nfk_brain_line ROUTE[] = {
    NFK_BRAIN_START("route"),
    NFK_BRAIN_STATE("route"),
        DO(0, "follow_route"),
};

// What guards and skirmishers have in common.
#define LOOKING_SUBTREES \
    NFK_BRAIN_SUBTREE("look_at"), NFK_BRAIN_NEEDS("place"), \
        DO(0, "sequence"), \
            DO(1, "try"), DO(2, "move_to"), USING("place", "place"), WITH("within", 1), \
            DO(1, "look_around"), USING("seconds", "search_seconds"), \
    NFK_BRAIN_SUBTREE("walk_the_beat"), \
        DO(0, "sequence"), \
            DO(1, "selector"), \
                DO(2, "patrol"), USING("speed", "patrol_speed"), \
                DO(2, "move_to"), USING("place", "home"), USING("speed", "patrol_speed"), \
            DO(1, "timeout"), WITH("seconds", 4), DO(2, "scan")
#define ALARMED_TO(state) NFK_BRAIN_GO(state), DO(0, "any"), DO(1, "was_hit"), DO(1, "heard_noise")
#define ENDED_TO(state) NFK_BRAIN_GO(state), DO(0, "any"), DO(1, "done"), DO(1, "failed")

static const nfk_brain_line GUARD[] = {
    NFK_BRAIN_START("patrol"),
    NFK_BRAIN_VARIABLE("keep_distance", "number", 5),
    NFK_BRAIN_VARIABLE("leash", "number", 150),
    NFK_BRAIN_VARIABLE("patrol_speed", "number", 3),
    NFK_BRAIN_VARIABLE("search_seconds", "number", 3),
    NFK_BRAIN_VARIABLE("ward", "agent", 0),
    NFK_BRAIN_VARIABLE("ward_distance", "number", 6),
    NFK_BRAIN_GO("attack"), DO(0, "all"), DO(1, "sees_target"), DO(1, "not"), DO(2, "astray"),

    NFK_BRAIN_SUBTREE("astray"),
        DO(0, "all"),
            DO(1, "strayed"), USING("distance", "leash"),
            DO(1, "not"), DO(2, "near"), USING("place", "ward"), USING("within", "leash"),
    LOOKING_SUBTREES,

    NFK_BRAIN_STATE("attack"),
        DO(0, "parallel"),
            DO(1, "repeat"), DO(2, "attack"),
            DO(1, "selector"),
                DO(2, "sequence"), // melee
                    DO(3, "weapon_range"), USING("max", "keep_distance"),
                    DO(3, "repeat"), DO(4, "surround"), USING("distance", "keep_distance"),
                DO(2, "repeat"),
                    DO(3, "sequence"),
                        DO(4, "chase"), USING("distance", "keep_distance"),
                        DO(4, "shot_blocked"),
                        DO(4, "selector"),
                            DO(5, "find_line"),
                            DO(5, "while"), DO(6, "shot_blocked"), DO(6, "move_to"), USING("place", "target"), WITH("within", 2),
                            DO(5, "wait"), WITH("seconds", 0.5),
    NFK_BRAIN_GO("patrol"), DO(0, "any"), DO(1, "target_dead"), DO(1, "astray"),
    NFK_BRAIN_GO("search"), DO(0, "not"), DO(1, "sees_target"),

    NFK_BRAIN_STATE("investigate"),
        DO(0, "look_at"), USING("place", "noise"),
    ALARMED_TO("investigate"),
    ENDED_TO("patrol"), DO(1, "astray"),

    NFK_BRAIN_STATE("patrol"),
        DO(0, "selector"),
            DO(1, "while"),
                DO(2, "is_set"), USING("variable", "ward"),
                DO(2, "repeat"),
                    DO(3, "wander"), USING("around", "ward"), USING("radius", "ward_distance"), USING("speed", "patrol_speed"),
            DO(1, "while"), DO(2, "not"), DO(3, "is_set"), USING("variable", "ward"), DO(2, "walk_the_beat"),
    ALARMED_TO("investigate"), DO(1, "noticed"),

    NFK_BRAIN_STATE("search"),
        DO(0, "look_at"), USING("place", "last_seen"),
    ALARMED_TO("investigate"),
    ENDED_TO("patrol"), DO(1, "astray"),
};

static const nfk_brain_line SENTRY[] = {
    NFK_BRAIN_START("watch"),
    NFK_BRAIN_STATE("watch"),
        DO(0, "parallel"),
            DO(1, "stand"),
            DO(1, "repeat"),
                DO(2, "selector"),
                    DO(3, "while"),
                        DO(4, "not"), DO(5, "any"),
                            DO(6, "sees_target"),
                            DO(6, "heard_noise"), WITH("seconds", 3),
                            DO(6, "was_hit"), WITH("seconds", 3),
                        DO(4, "scan"),
                    DO(3, "face"), USING("place", "target"),
                    DO(3, "face"), USING("place", "noise"),
    NFK_BRAIN_GO("attack"), DO(0, "has_target"),

    NFK_BRAIN_STATE("attack"),
        DO(0, "parallel"), DO(1, "stand"), DO(1, "repeat"), DO(2, "attack"),
    NFK_BRAIN_GO("watch"), DO(0, "not"), DO(1, "has_target"),
};

static const nfk_brain_line CIVILIAN[] = {
    NFK_BRAIN_START("wander"),
    NFK_BRAIN_VARIABLE("fear_distance", "number", 5),
    NFK_BRAIN_VARIABLE("flee_distance", "number", 15),
    NFK_BRAIN_VARIABLE("stroll_speed", "number", 1.2),

    NFK_BRAIN_STATE("wander"),
        DO(0, "sequence"),
            DO(1, "wander"), USING("around", "home"), USING("speed", "stroll_speed"),
            DO(1, "random"), DO(2, "wait"), WITH("seconds", 1), DO(2, "wait"), WITH("seconds", 3),
    NFK_BRAIN_GO("flee"), DO(0, "any"), DO(1, "sees_enemy"), USING("within", "fear_distance"), DO(1, "was_hit"),

    NFK_BRAIN_STATE("flee"),
        DO(0, "sequence"),
            DO(1, "selector"),
                DO(2, "sequence"), DO(3, "has_target"), DO(3, "flee"), USING("distance", "flee_distance"),
                DO(2, "flee"), USING("distance", "flee_distance"), USING("from", "noise"),
            DO(1, "not"), DO(2, "sees_enemy"), USING("within", "fear_distance"),
            DO(1, "look_around"), WITH("seconds", 1),
    NFK_BRAIN_GO("wander"), DO(0, "all"),
        DO(1, "any"), DO(2, "done"), DO(2, "failed"),
        DO(1, "not"), DO(2, "sees_enemy"), USING("within", "fear_distance"),
};

static const nfk_brain_line SOLDIER[] = {
    NFK_BRAIN_START("advance"),
    NFK_BRAIN_GO("defend"), DO(0, "all"), DO(1, "has_target"), DO(1, "in_zone"),
    NFK_BRAIN_GO("assault"), DO(0, "has_target"),
    NFK_BRAIN_GO("hold"), DO(0, "in_zone"),
    NFK_BRAIN_GO("advance"), DO(0, "not"), DO(1, "in_zone"),

    NFK_BRAIN_STATE("advance"),
        DO(0, "parallel"),
            DO(1, "scan"),
            DO(1, "repeat"), DO(2, "move_to"), USING("place", "zone"),

    NFK_BRAIN_STATE("assault"),
        DO(0, "parallel"),
            DO(1, "repeat"), DO(2, "attack"),
            DO(1, "repeat"),
                DO(2, "sequence"), // advances for two seconds, then steps aside if the shot is blocked
                    DO(3, "race"),
                        DO(4, "wait"), WITH("seconds", 2),
                        DO(4, "repeat"), DO(5, "move_to"), USING("place", "zone"),
                    DO(3, "timeout"), WITH("seconds", 1), DO(4, "while"), DO(5, "shot_blocked"), DO(5, "find_line"),

    NFK_BRAIN_STATE("hold"),
        DO(0, "sequence"),
            DO(1, "wander"), USING("around", "zone"),
            DO(1, "look_around"), WITH("seconds", 2),

    NFK_BRAIN_STATE("defend"),
        DO(0, "parallel"),
            DO(1, "repeat"), DO(2, "attack"),
            DO(1, "sequence"),
                DO(2, "try"), DO(3, "wander"), USING("around", "zone"), // gets clear of the zone's edge
                DO(2, "repeat"),
                    DO(3, "sequence"),
                        DO(4, "shot_blocked"),
                        DO(4, "selector"), DO(5, "find_line"), DO(5, "wait"), WITH("seconds", 0.5),
};

// It runs for cover only if that is near, since a longer dash under fire costs more than the cover saves.
static const nfk_brain_line SKIRMISHER[] = {
    NFK_BRAIN_START("calm"),
    NFK_BRAIN_VARIABLE("cover_distance", "number", 4),
    NFK_BRAIN_VARIABLE("hurt_share", "number", 0.3),
    NFK_BRAIN_VARIABLE("patrol_speed", "number", 3),
    NFK_BRAIN_VARIABLE("peek", "point", 0),
    NFK_BRAIN_VARIABLE("retreat_distance", "number", 10),
    NFK_BRAIN_VARIABLE("search_seconds", "number", 3),

    NFK_BRAIN_SUBTREE("choose_target"),
        DO(0, "pick"), WITH("inertia", 0.3), USING("into", "target"),
            DO(1, "enemies"),
            DO(1, "can_shoot"), WITH("weight", 3),
            DO(1, "health"), WITH("weight", -2),
            DO(1, "distance"), WITH("weight", -0.03),
    NFK_BRAIN_SUBTREE("find_peek"),
        DO(0, "pick"), USING("into", "peek"),
            DO(1, "point"),
            DO(1, "ring"), USING("around", "spot"), WITH("count", 8), WITH("radius", 1),
            DO(1, "ring"), USING("around", "spot"), WITH("radius", 2),
            DO(1, "can_shoot"),
            DO(1, "watchers"), WITH("weight", -2),
            DO(1, "path"), WITH("max", 3), WITH("weight", -1),
    NFK_BRAIN_SUBTREE("fire_for"), NFK_BRAIN_NEEDS("seconds"),
        DO(0, "race"),
            DO(1, "wait"), USING("seconds", "seconds"),
            DO(1, "try"), DO(2, "while"),
                DO(3, "can_shoot"),
                DO(3, "repeat"), DO(4, "sequence"), DO(5, "shot_blocked"), DO(5, "find_line"),
    LOOKING_SUBTREES,

    NFK_BRAIN_STATE("calm"),
    NFK_BRAIN_GO("fight"), DO(0, "knows_enemy"), WITH("seconds", 1),
    NFK_BRAIN_START("patrol"),
        NFK_BRAIN_SUBSTATE("investigate", "calm"),
            DO(0, "look_at"), USING("place", "noise"),
        ALARMED_TO("investigate"),
        ENDED_TO("patrol"),
        NFK_BRAIN_SUBSTATE("patrol", "calm"),
            DO(0, "walk_the_beat"),
        ALARMED_TO("investigate"), DO(1, "noticed"),
        NFK_BRAIN_SUBSTATE("search", "calm"),
            DO(0, "look_at"), USING("place", "last_seen"),
        ALARMED_TO("investigate"),
        ENDED_TO("patrol"),

    NFK_BRAIN_STATE("fight"),
        DO(0, "parallel"),
            DO(1, "repeat"), DO(2, "sequence"), DO(3, "try"), DO(4, "choose_target"), DO(3, "wait"), WITH("seconds", 0.2),
            DO(1, "repeat"), DO(2, "attack"),
    NFK_BRAIN_GO("search"), DO(0, "not"), DO(1, "knows_enemy"),
    NFK_BRAIN_GO("fall_back"), DO(0, "all"), DO(1, "was_hit"), DO(1, "health_below"), USING("share", "hurt_share"),
    NFK_BRAIN_START("cover"),
        NFK_BRAIN_SUBSTATE("cover", "fight"),
            DO(0, "occupy"),
                DO(1, "cover"), USING("radius", "cover_distance"),
                DO(1, "path"), USING("max", "cover_distance"), WITH("weight", -1),
                DO(1, "watchers"), WITH("weight", -1),
                DO(1, "sequence"),
                    DO(2, "crouch"), DO(3, "sequence"),
                        DO(4, "repeat"), USING("until", "success"), DO(5, "reload"), WITH("max", 0.5),
                        DO(4, "repeat"), WITH("times", 10), USING("until", "success"),
                            DO(5, "sequence"), DO(6, "wait"), WITH("seconds", 0.15), DO(6, "find_peek"),
                    DO(2, "move_to"), USING("place", "peek"),
                    DO(2, "race"), // it stays out until it is hit while it reloads
                        DO(3, "fire_for"), WITH("seconds", 4),
                        DO(3, "repeat"), USING("until", "success"),
                            DO(4, "all"), DO(5, "was_hit"), WITH("seconds", 1), DO(5, "reload"), WITH("min", 0.5),
        NFK_BRAIN_GO("flank"), DO(0, "failed"),
        NFK_BRAIN_GO("cover"), DO(0, "done"),
        NFK_BRAIN_SUBSTATE("fall_back", "fight"),
            DO(0, "selector"),
                DO(1, "occupy"),
                    DO(2, "cover"), USING("radius", "retreat_distance"),
                    DO(2, "path"), USING("max", "retreat_distance"), WITH("weight", -1),
                    DO(2, "watchers"), WITH("weight", -3),
                    DO(2, "distance"), USING("to", "target"), WITH("weight", 0.5),
                    DO(2, "try"), DO(3, "timeout"), WITH("seconds", 3),
                        DO(4, "while"), DO(5, "hidden"), USING("crouched", "true"), DO(5, "crouch"),
                DO(1, "flee"), USING("distance", "retreat_distance"),
        ENDED_TO("cover"),
        NFK_BRAIN_SUBSTATE("flank", "fight"),
            DO(0, "selector"),
                DO(1, "occupy"),
                    DO(2, "grid"), WITH("radius", 6), WITH("spacing", 1.5),
                    DO(2, "can_shoot"),
                    DO(2, "flank"), WITH("best", 45), USING("from", "ally"), WITH("weight", 6),
                    DO(2, "watchers"), WITH("weight", -2),
                    DO(2, "path"), WITH("max", 15), WITH("weight", -0.25),
                    DO(2, "fire_for"), WITH("seconds", 2),
                DO(1, "timeout"), WITH("seconds", 4),
                    DO(2, "while"), DO(3, "not"), DO(4, "can_shoot"), DO(3, "move_to"), USING("place", "target"), WITH("within", 2),
                DO(1, "wait"), WITH("seconds", 0.2),
        ENDED_TO("cover"),
};
// clang-format on

const StockBrain *nf_stock_brain(uint32_t index) {
    static const StockBrain brains[] = {
        {"route", ROUTE, COUNT_OF(ROUTE)},       {"guard", GUARD, COUNT_OF(GUARD)},
        {"sentry", SENTRY, COUNT_OF(SENTRY)},    {"civilian", CIVILIAN, COUNT_OF(CIVILIAN)},
        {"soldier", SOLDIER, COUNT_OF(SOLDIER)}, {"skirmisher", SKIRMISHER, COUNT_OF(SKIRMISHER)},
    };
    return index < COUNT_OF(brains) ? &brains[index] : NULL;
}
