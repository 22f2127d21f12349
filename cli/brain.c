// navfolk brain
#include <stdlib.h>

#include "brain_text.h"
#include "commands.h"
#include "fail.h"
#include "stage.h"

static void list_brains(const nfk_world *world) {
    for (uint32_t i = 0; nfk_brain_name(world, i); i++) puts(nfk_brain_name(world, i));
}

static void print_brain(const Stage *stage, const char *name) {
    uint32_t count = nfk_brain_get(stage->world, name, NULL, 0, sizeof(nfk_brain_line));
    if (count == 0) fail("%s: no brain is called \"%s\"; navfolk brain with no name lists them", stage->file, name);
    nfk_brain_line *lines = allocate(count, sizeof *lines);
    nfk_brain_get(stage->world, name, lines, count, sizeof *lines);
    brain_text_write(name, lines, count, stdout);
    free(lines);
}

void command_brain(const Options *options) {
    Stage stage = options->input ? stage_load(options, LOAD_EVERYTHING) : stage_empty(options);
    if (options->brain) {
        print_brain(&stage, options->brain);
    } else {
        list_brains(stage.world);
    }
    stage_free(&stage);
}
