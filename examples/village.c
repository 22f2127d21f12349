// Four villagers work, eat and sleep. Each weighs its needs by utility, and claims a spot for whichever wins. There is
// one seat at the table, so they eat in turns. The game plays the actions. scenes/village.yaml is a larger village.
#include <navfolk/navfolk.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DAY 240 // seconds

enum { VILLAGERS = 4, WORK = 1, MEAL = 2, SLEEP = 4 };

#define DO NFK_BRAIN_NODE
#define WITH NFK_BRAIN_NUMBER
#define USING NFK_BRAIN_WORD

// clang-format off
static const nfk_brain_line brain[] = {
    NFK_BRAIN_START("live"),
    NFK_BRAIN_VARIABLE("hunger", "number", 0),
    NFK_BRAIN_VARIABLE("tiredness", "number", 0),
    DO(0, "parallel"), // the brain's own tree, which runs in every state
        DO(1, "repeat"), DO(2, "ramp"), USING("variable", "hunger"), WITH("to", 100), WITH("rate", 1),
        DO(1, "repeat"), DO(2, "ramp"), USING("variable", "tiredness"), WITH("to", 100), WITH("rate", 0.5),

    NFK_BRAIN_SUBTREE("satisfy"), NFK_BRAIN_NEEDS("need"), NFK_BRAIN_NEEDS("at"), NFK_BRAIN_NEEDS("by"),
        DO(0, "option"),
            DO(1, "vacant"), USING("tag", "at"),
            DO(1, "value"), USING("of", "need"), WITH("best", 100), USING("curve", "square"),
            DO(1, "use"), USING("tag", "at"),
                DO(2, "sequence"),
                    DO(3, "action"), USING("name", "by"), WITH("seconds", 8),
                    DO(3, "clear"), USING("variable", "need"),

    NFK_BRAIN_STATE("live"),
        DO(0, "utility"), WITH("inertia", 0.2),
            DO(1, "satisfy"), USING("need", "hunger"), USING("at", "table"), USING("by", "eat"),
            DO(1, "satisfy"), USING("need", "tiredness"), USING("at", "bed"), USING("by", "sleep"),
            DO(1, "option"),
                DO(2, "value"), WITH("of", 0.3),
                DO(2, "use"), USING("tag", "field"), DO(3, "action"), USING("name", "work"), WITH("seconds", 10),
};
// clang-format on

static void check(const nfk_world *world, nfk_status status) {
    if (status == NFK_OK) return;
    fprintf(stderr, "%s\n", nfk_world_error(world));
    exit(1);
}

static void add_spot(nfk_world *world, const char *tags, double x, double z) {
    nfk_spot_def def = nfk_spot_defaults();
    def.tags = tags;
    def.position = (nfk_vec3){x, 0, z};
    def.facing = (nfk_vec3){0, 0, -1};
    check(world, nfk_spot_create(world, &def, NULL));
}

static void build_village(nfk_world *world) {
    static const char *const names[VILLAGERS] = {"Ada", "Bram", "Cora", "Dirk"};
    check(world, nfk_level_set_floor(world, (nfk_vec3[]){{0, 0, 0}, {30, 0, 0}, {30, 0, 24}, {0, 0, 24}}, 4));
    check(world, nfk_navmesh_bake(world, 0.5));
    check(world, nfk_brain_set(world, "villager", brain, sizeof brain / sizeof *brain, sizeof *brain, NULL));
    add_spot(world, "table", 15, 10);
    for (uint32_t i = 0; i < VILLAGERS; i++) {
        add_spot(world, "bed", 3 + 2 * i, 3);
        add_spot(world, "field", 12 + 5 * i, 20);
        nfk_agent_def def = nfk_agent_defaults(world);
        def.name = names[i];
        def.user = i;
        def.brain = "villager";
        def.position = (nfk_vec3){3 + 2 * i, 0, 6};
        check(world, nfk_agent_create(world, &def, NULL));
    }
}

// Here a game would start an animation. Returns which of the three things the villager has begun.
static unsigned begin_action(const nfk_world *world, const nfk_event *event) {
    const char *action = nfk_symbol_text(world, event->name);
    printf("%6.1f s: %s begins to %s\n", event->time, nfk_agent_name(world, event->who), action);
    if (strcmp(action, "work") == 0) return WORK;
    return strcmp(action, "eat") == 0 ? MEAL : SLEEP;
}

int main(void) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    if (!world) return 1;
    build_village(world);

    unsigned done[VILLAGERS] = {0};
    while (nfk_world_time(world) < DAY) {
        check(world, nfk_world_step(world));
        nfk_events events = nfk_world_events(world);
        for (uint32_t i = 0; i < events.count; i++) {
            const nfk_event *event = nfk_event_at(events, i);
            if (event->type == NFK_EVENT_ACTION) done[event->user] |= begin_action(world, event);
        }
    }

    bool went_well = true;
    for (int i = 0; i < VILLAGERS; i++) went_well = went_well && done[i] == (WORK | MEAL | SLEEP);
    puts(went_well ? "Everyone worked, ate and slept." : "The story went wrong.");
    nfk_world_destroy(world);
    return went_well ? 0 : 1;
}
