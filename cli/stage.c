#include "stage.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "fail.h"
#include "navfolk/import.h"
#include "number.h"
#include "progress.h"
#include "signals.h"

#define SAME_SIZE 1e-6 // metres

static void report_baking(void *context, double done) {
    (void)context;
    progress_report(done);
}

static nfk_bake_def bake_def_from(const Stage *stage, const Options *options) {
    double units = stage->def.units_per_metre;
    nfk_bake_def def = nfk_bake_defaults(stage->world);
    if (options->radius.given) def.radius = options->radius.value * units;
    if (options->height.given) def.height = options->height.value * units;
    if (options->step.given) def.step = options->step.value * units;
    if (options->cell_size.given) def.cell_size = options->cell_size.value * units;
    if (options->slope.given) def.slope = options->slope.value * M_PI / 180;
    def.progress.report = report_baking;
    return def;
}

static void create_world(Stage *stage, const Options *options) {
    // The workers never take a signal, so that the main thread alone can put one off while it commits the outputs.
    sigset_t before = signals_hold();
    stage->pool = nfk_pool_create((uint32_t)options->threads.value);
    signals_restore(&before);
    if (!stage->pool) fail("navfolk: cannot start %" PRIu64 " threads", options->threads.value);
    stage->def = nfk_world_defaults();
    stage->def.tasks = nfk_pool_tasks(stage->pool);
    if (options->rate.given) stage->def.step_rate = options->rate.value;
    if (options->seed.given) stage->def.seed = options->seed.value;
    nfk_error error;
    stage->world = nfk_world_create(&stage->def, &error);
    if (!stage->world) fail("navfolk: %s", error.message);
}

static void print_warning(void *stage, const char *message) {
    ((Stage *)stage)->warnings++;
    progress_clear();
    fprintf(stderr, "%s\n", message);
    progress_begin("Baking");
}

static void protect_input(void *stage, const char *path) {
    (void)stage;
    outputs_protect(path);
}

static void import(Stage *stage, const Options *options, LoadPart part) {
    nfk_bake_def bake = bake_def_from(stage, options);
    nfk_import_def def = nfk_import_defaults();
    def.listener = (nfk_import_listener){.warn = print_warning, .will_read = protect_input, .context = stage};
    def.check_places = part == LOAD_AND_CHECK;
    def.half_turn = options->unity;
    uint32_t kind = nfk_file_type(stage->file);
    if (kind != NFK_FILE_SAVE) {
        if (options->scale.given) def.scale = options->scale.value;
        def.z_up = options->z_up;
        def.bake = &bake;
        def.level_only = kind == NFK_FILE_LEVEL || part == LOAD_LEVEL;
    }
    progress_begin("Baking");
    if (nfk_import(stage->world, stage->file, &def) != NFK_OK) fail("%s", nfk_world_error(stage->world));
    progress_clear();
}

static bool has_bake_settings(const Options *options) {
    return options->step.given || options->slope.given || options->cell_size.given;
}

// An option that a save has already settled would otherwise be ignored without a word.
static void refuse_changes_to_save(const Stage *stage, const Options *options) {
    if (options->rate.given && options->rate.value != stage->def.step_rate) {
        fail_usage("%s was saved at --rate %g, and must go on at that rate", stage->file, stage->def.step_rate);
    }
    if (options->seed.given && options->seed.value != stage->def.seed) {
        fail_usage("%s was saved with --seed %" PRIu64 ", and must go on with that seed", stage->file, stage->def.seed);
    }
    if (options->scale.given || options->z_up) fail_usage("--scale and --z-up cannot change %s, a save", stage->file);
    if (has_bake_settings(options) && !options->radius.given && !options->height.given) {
        fail_usage("%s is already baked; --step, --slope and --cell-size need a new --radius or --height", stage->file);
    }
}

Stage stage_load(const Options *options, LoadPart part) {
    Stage stage = {.file = options->input};
    create_world(&stage, options);
    import(&stage, options, part);
    stage_require(&stage, nfk_world_get_def(stage.world, &stage.def, sizeof stage.def));
    if (nfk_file_type(stage.file) == NFK_FILE_SAVE) refuse_changes_to_save(&stage, options);
    return stage;
}

Stage stage_empty(const Options *options) {
    Stage stage = {.file = "navfolk"};
    create_world(&stage, options);
    return stage;
}

void stage_free(Stage *stage) {
    nfk_world_destroy(stage->world);
    nfk_pool_destroy(stage->pool);
}

void stage_require(const Stage *stage, nfk_status status) {
    if (status != NFK_OK) fail("%s: %s", stage->file, nfk_world_error(stage->world));
}

static uint32_t list_navmeshes(const Stage *stage, nfk_navmesh_info infos[NFK_MAX_NAVMESHES]) {
    return nfk_navmesh_list(stage->world, infos, NFK_MAX_NAVMESHES, sizeof *infos);
}

nfk_navmesh_info stage_navmesh(const Stage *stage, uint32_t index) {
    nfk_navmesh_info infos[NFK_MAX_NAVMESHES];
    return index < list_navmeshes(stage, infos) ? infos[index] : (nfk_navmesh_info){0};
}

static bool fits(Number wanted, double metres) {
    return !wanted.given || fabs(wanted.value - metres) <= SAME_SIZE;
}

static bool find_navmesh(const Stage *stage, const Options *options, uint32_t *index) {
    nfk_navmesh_info infos[NFK_MAX_NAVMESHES];
    uint32_t count = list_navmeshes(stage, infos);
    double units = stage->def.units_per_metre;
    for (*index = 0; *index < count; ++*index) {
        const nfk_navmesh_info *info = &infos[*index];
        bool height_fits = info->height == 0 || fits(options->height, info->height / units);
        if (height_fits && fits(options->radius, info->radius / units)) return true;
    }
    return false;
}

uint32_t stage_choose_navmesh(const Stage *stage, const Options *options) {
    uint32_t index = 0;
    if (find_navmesh(stage, options, &index)) {
        if (has_bake_settings(options) && nfk_file_type(stage->file) == NFK_FILE_SAVE) {
            fail_usage("%s is already baked for that size; bake its source to change the settings", stage->file);
        }
        return index;
    }
    nfk_bake_def def = bake_def_from(stage, options);
    if (!options->radius.given && nfk_navmesh_list(stage->world, NULL, 0, sizeof(nfk_navmesh_info)) > 0) {
        def.radius = stage_navmesh(stage, 0).radius;
    }
    progress_begin("Baking");
    stage_require(stage, nfk_bake(stage->world, &def));
    progress_clear();
    if (!find_navmesh(stage, options, &index)) fail("%s: no navmesh could be baked for that size", stage->file);
    return index;
}

uint64_t stage_save(const Stage *stage, Output *output) {
    uint64_t size = 0;
    stage_require(stage, nfk_world_save(stage->world, NULL, 0, &size));
    void *bytes = allocate(size, 1);
    stage_require(stage, nfk_world_save(stage->world, bytes, size, &size));
    output_write(output, bytes, size);
    free(bytes);
    return size;
}

void stage_describe(const Stage *stage, FILE *stream) {
    fprintf(stream, "  agents   %u\n", nfk_agent_list(stage->world, NULL, 0));
    uint32_t vehicles = nfk_vehicle_list(stage->world, NULL, 0);
    if (vehicles) fprintf(stream, "  traffic  %u, pedestrians included\n", vehicles);
    nfk_navmesh_info infos[NFK_MAX_NAVMESHES];
    uint32_t count = list_navmeshes(stage, infos);
    double units = stage->def.units_per_metre;
    for (const nfk_navmesh_info *info = infos; info < infos + count; info++) {
        fprintf(stream, "  navmesh  radius %g m", info->radius / units);
        if (info->height > 0) fprintf(stream, ", height %g m", info->height / units);
        fprintf(stream, ": %.1f m² in %u polygon%s, %u island%s", info->area / (units * units), info->polygons,
                plural(info->polygons), info->islands, plural(info->islands));
        if (info->index_bytes) fprintf(stream, ", an index of %.1f MB", info->index_bytes / 1e6);
        fputc('\n', stream);
    }
}
