// navfolk bake
#include <inttypes.h>

#include "commands.h"
#include "fail.h"
#include "stage.h"

// A scene with a level but no agents has baked nothing, and `path` would have to bake it every time.
static bool has_unbaked_level(const Stage *stage) {
    if (nfk_navmesh_list(stage->world, NULL, 0, sizeof(nfk_navmesh_info)) > 0) return false;
    const nfk_drawing *level = NULL;
    stage_require(stage, nfk_world_draw(stage->world, NFK_DRAW_LEVEL, 0, &level));
    return level->triangle_count > 0 || level->line_count > 0;
}

static void index_navmeshes(const Stage *stage) {
    uint32_t count = nfk_navmesh_list(stage->world, NULL, 0, sizeof(nfk_navmesh_info));
    if (count == 0) fail("%s: --index needs a level, and there is none", stage->file);
    for (uint32_t i = 0; i < count; i++) stage_require(stage, nfk_navmesh_bake_index(stage->world, i));
}

void command_bake(const Options *options) {
    if (!options->output.given) fail_usage("bake needs -o FILE.nfk");
    Output *output = output_open_save(options->output);

    bool size_given = options->radius.given || options->height.given;
    Stage stage = stage_load(options, size_given ? LOAD_LEVEL : LOAD_EVERYTHING);
    if (size_given || has_unbaked_level(&stage)) stage_choose_navmesh(&stage, options);
    if (options->index) index_navmeshes(&stage);
    uint64_t size = stage_save(&stage, output);
    outputs_commit();

    fprintf(message_stream(), "%s: %" PRIu64 " bytes\n", options->output.path, size);
    stage_describe(&stage, message_stream());
    stage_free(&stage);
}
