// A squad that uses every part of the tactics: skirmishers, a brawler, and idlers who share a bench and a token.
#include "everything.h"

#define DO NFK_BRAIN_NODE
#define WITH NFK_BRAIN_NUMBER
#define USING NFK_BRAIN_WORD

// clang-format off
static const nfk_brain_line IDLER[] = {
    NFK_BRAIN_START("off_duty"), NFK_BRAIN_VARIABLE("tiredness", "number", 0), NFK_BRAIN_SHARED("rests", "number", 0),
    DO(0, "ramp"), USING("variable", "tiredness"), WITH("to", 10),
    NFK_BRAIN_GO("hide"), DO(0, "knows_enemy"), WITH("seconds", 1),
    NFK_BRAIN_SUBTREE("rest"), NFK_BRAIN_NEEDS("tag"),
        DO(0, "use"), USING("tag", "tag"),
            DO(1, "sequence"),
                DO(2, "add"), USING("variable", "rests"),
                DO(2, "ramp"), USING("variable", "tiredness"), WITH("to", 0), WITH("rate", 4),
    NFK_BRAIN_STATE("off_duty"),
    NFK_BRAIN_SUBSTATE("idle", "off_duty"),
        DO(0, "utility"),
            DO(1, "option"), DO(2, "value"), USING("of", "tiredness"), WITH("best", 3), DO(2, "rest"), USING("tag", "seat"),
            DO(1, "option"), DO(2, "chance"), DO(2, "token"), USING("name", "stroll"), DO(3, "wander"), WITH("radius", 4),
    NFK_BRAIN_SUBSTATE("hide", "off_duty"),
        DO(0, "occupy"), DO(1, "cover"), USING("from", "noise"), DO(1, "exposure"), USING("to", "noise"), WITH("weight", -1), DO(1, "crouch"),
    NFK_BRAIN_GO("idle"), DO(0, "after"), WITH("seconds", 3),
};
// clang-format on

static void add_idlers(nfk_world *world) {
    MUST(world, nfk_brain_set(world, "idler", IDLER, LENGTH_OF(IDLER), sizeof *IDLER, NULL));
    nfk_spot_def seat = nfk_spot_defaults();
    seat.name = "bench";
    seat.tags = "seat";
    seat.position = ground(62, 30);
    seat.facing = ground(-1, 0);
    MUST(world, nfk_spot_create(world, &seat, NULL));
    for (int i = 0; i < 2; i++) {
        nfk_agent idler;
        nfk_agent_def def = nfk_agent_defaults(world);
        def.name = def.brain = "idler";
        def.team = 1;
        def.position = ground(64, 28 + 4 * i);
        MUST(world, nfk_agent_create(world, &def, &idler));
        MUST(world, nfk_agent_set_squad(world, idler, "watch"));
    }
}

void build_tactics(nfk_world *world) {
    add_idlers(world);
    for (int i = 0; i < 3; i++) {
        nfk_agent fighter;
        nfk_agent_def def = nfk_agent_defaults(world);
        def.name = def.brain = i < 2 ? "skirmisher" : "guard";
        def.team = 1;
        def.position = ground(43, 37 + 2 * i);
        def.sight_range = 20;
        def.weapon_range = i < 2 ? 15 : 1.5;
        def.weapon_damage = 10;
        def.weapon_lead = 1;
        def.weapon_splash = i ? 0 : 2;
        def.weapon_passes_allies = i == 1;
        MUST(world, nfk_agent_create(world, &def, &fighter));
        MUST(world, nfk_agent_set_squad(world, fighter, "watch"));
    }
}
