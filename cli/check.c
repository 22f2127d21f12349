// navfolk check
#include "commands.h"
#include "stage.h"

void command_check(const Options *options) {
    Stage stage = stage_load(options, LOAD_EVERYTHING);
    printf("%s: ok\n", stage.file);
    stage_describe(&stage, stdout);
    stage_free(&stage);
}
