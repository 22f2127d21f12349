// navfolk check
#include "commands.h"
#include "number.h"
#include "stage.h"

void command_check(const Options *options) {
    Stage stage = stage_load(options, LOAD_AND_CHECK);
    printf("%s: ok", stage.file);
    if (stage.warnings) printf(", with %u warning%s", stage.warnings, plural(stage.warnings));
    putchar('\n');
    stage_describe(&stage, stdout);
    stage_free(&stage);
}
