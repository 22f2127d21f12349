// The topic `tactics`: what a game pays to pick cover, among walls of every height and slant.
#include <math.h>
#include <stddef.h>

#include "maps.h"
#include "walkers.h"

#define SPACING 7.0       // metres between walls, on average
#define ENEMY_DISTANCE 20 // metres

enum { WALLS_ACROSS = 20, PICKERS = 500, ROUNDS = 4 };

// clang-format off
#define COVER NFK_BRAIN_NODE(0, "cover"), NFK_BRAIN_NUMBER("radius", 20), NFK_BRAIN_NUMBER("count", 50), \
              NFK_BRAIN_NODE(0, "unclaimed"), NFK_BRAIN_NODE(0, "path"), NFK_BRAIN_NUMBER("weight", -1)
static const nfk_brain_line NEAREST[] = {COVER};
static const nfk_brain_line SAFEST[] = {COVER, NFK_BRAIN_NODE(0, "flank"), NFK_BRAIN_NUMBER("best", 90), NFK_BRAIN_NUMBER("weight", 5),
                                        NFK_BRAIN_NODE(0, "exposure"), NFK_BRAIN_NUMBER("weight", -2)};
// clang-format on

typedef struct {
    nfk_world *world;
    nfk_agent agents[PICKERS];
    nfk_vec3 enemies[PICKERS];
} Field;

static double draw_share(uint64_t *state) {
    return draw_below(state, 1000) / 1000.0;
}

// A third are too low to hide anyone, and a third hide only an agent that crouches.
static void add_wall(nfk_world *world, double x, double z, uint64_t *state) {
    static const double heights[] = {0.5, 1.1, 3};
    double angle = 3.14 * draw_share(state);
    double c = cos(angle), s = sin(angle);
    nfk_vec3 corners[4];
    for (int i = 0; i < 4; i++) {
        double along = i < 2 ? -1.5 : 1.5, across = i == 1 || i == 2 ? 0.25 : -0.25;
        corners[i] = (nfk_vec3){x + c * along - s * across, 0, z + s * along + c * across};
    }
    require_ok(world, nfk_level_add_wall(world, corners, 4, heights[draw_below(state, 3)]));
}

static void lay_out(Field *field) {
    const double side = SPACING * WALLS_ACROSS;
    uint64_t state = 1;
    nfk_world *world = field->world = nfk_world_create(NULL, NULL);
    require_ok(world,
               nfk_level_set_floor(world, (nfk_vec3[]){{0, 0, 0}, {side, 0, 0}, {side, 0, side}, {0, 0, side}}, 4));
    for (int row = 0; row < WALLS_ACROSS; row++) {
        for (int column = 0; column < WALLS_ACROSS; column++) {
            double x = SPACING * column + 2 + 3 * draw_share(&state);
            add_wall(world, x, SPACING * row + 2 + 3 * draw_share(&state), &state);
        }
    }
    require_ok(world, nfk_navmesh_bake(world, 0.5));
    for (int i = 0; i < PICKERS; i++) {
        nfk_agent_def def = nfk_agent_defaults(world);
        def.position.x = 25 + (side - 50) * draw_share(&state);
        def.position.z = 25 + (side - 50) * draw_share(&state);
        double angle = 6.28 * draw_share(&state);
        field->enemies[i] =
            (nfk_vec3){def.position.x + ENEMY_DISTANCE * cos(angle), 0, def.position.z + ENEMY_DISTANCE * sin(angle)};
        require_ok(world, nfk_agent_create(world, &def, &field->agents[i]));
    }
}

static void time_picks(const char *name, const Field *field, const nfk_brain_line *lines, size_t bytes) {
    static nfk_candidate all[NFK_MAX_CANDIDATES];
    nfk_pick_def def = nfk_pick_defaults();
    def.lines = lines;
    def.line_count = (uint32_t)(bytes / sizeof *lines);
    double spent[2], candidates = 0, found = 0;
    for (int measures_all = 0; measures_all < 2; measures_all++) {
        double start = cpu_milliseconds();
        for (int i = 0; i < ROUNDS * PICKERS; i++) {
            nfk_agent agent = field->agents[i % PICKERS];
            uint32_t count = 0;
            def.target = (nfk_value){.type = NFK_VALUE_POINT, .is_set = 1, .point = field->enemies[i % PICKERS]};
            if (measures_all) {
                require_ok(field->world, nfk_agent_get_candidates(field->world, agent, &def, all, NFK_MAX_CANDIDATES,
                                                                  sizeof *all, &count));
            } else {
                found += nfk_agent_pick(field->world, agent, &def, all, sizeof *all) == NFK_OK;
            }
            candidates += count;
        }
        spent[measures_all] = 1000 * (cpu_milliseconds() - start) / (ROUNDS * PICKERS);
    }
    PRINT_ROW(name, candidates / (ROUNDS * PICKERS), 100 * found / (ROUNDS * PICKERS), spent[0], spent[1]);
}

void bench_tactics(const char *folder) {
    static Field field;
    (void)folder;
    lay_out(&field);
    PRINT_HEADING("Picking cover", "Candidates", "% that find some", "µs a pick", "µs to measure every candidate");
    time_picks("The nearest by path", &field, NEAREST, sizeof NEAREST);
    time_picks("Also by flank and by exposure on the way", &field, SAFEST, sizeof SAFEST);
    nfk_world_destroy(field.world);
}
