#include "options.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "fail.h"
#include "games/priests/puzzle.h"
#include "navfolk/combat.h"
#include "navfolk/import.h"
#include "navfolk/tasks.h"
#include "number.h"

typedef enum { FLAG, NUMBER, WHOLE, POINT, PATH, NAME } ValueKind;

typedef struct {
    const char *name;
    const char *value_name; // for the help
    unsigned commands;
    ValueKind kind;
    size_t offset; // in Options
    double least, most;
    const char *help;
} Option;

#define FIELD(name) offsetof(Options, name)

enum {
    RUN = COMMAND_RUN,
    ASK = COMMAND_PATH,
    BAKE = COMMAND_BAKE,
    PUZZLE = COMMAND_PUZZLE,
    ALL = COMMAND_RUN | COMMAND_PATH | COMMAND_BAKE | COMMAND_CHECK
};

static const Option table[] = {
    {"--seconds", "S", RUN, NUMBER, FIELD(seconds), 0, 1e9, "simulate S more seconds; 0 only loads (60)"},
    {"--rate", "HZ", RUN | BAKE, NUMBER, FIELD(rate), 1, 1000, "steps a second (30)"},
    {"--seed", "N", RUN | BAKE, WHOLE, FIELD(seed), 0, 0x1p64, "seed of the world's random numbers (0)"},
    {"--threads", "N", RUN, WHOLE, FIELD(threads), 1, NFK_MAX_THREADS, "threads; the result is the same on any (1)"},
    {"--priests", "N", PUZZLE, WHOLE, FIELD(priests), 0, PUZZLE_LIMIT, "priests who must cross (3)"},
    {"--devils", "N", PUZZLE, WHOLE, FIELD(devils), 0, PUZZLE_LIMIT, "devils who must cross (3)"},
    {"--boat", "N", PUZZLE, WHOLE, FIELD(boat), 1, PUZZLE_LIMIT, "seats in the boat (2)"},
    {"--json", "", RUN | PUZZLE, FLAG, FIELD(json), 0, 0, "print the result as one JSON object"},
    {"--trace", "FILE.csv", RUN, PATH, FIELD(trace), 0, 0, "write where everyone is, over time"},
    {"--trace-rate", "HZ", RUN, NUMBER, FIELD(trace_rate), 1e-6, 1e6, "rows a second for each agent (every step)"},
    {"--events", "FILE.jsonl", RUN, PATH, FIELD(events), 0, 0, "write what happened, one JSON object a line"},
    {"--save", "FILE.nfk", RUN, PATH, FIELD(save), 0, 0, "save the world at the end"},
    {"--explain", "NAME", RUN, NAME, FIELD(explain), 0, 0, "say what that agent is doing at the end, and why"},
    {"--target", "NAME", RUN, NAME, FIELD(target), 0, 0, "with --explain: why it sees that one or not (every enemy)"},
    {"--queries", "FILE", ASK, PATH, FIELD(queries), 0, 0, "one query a line: sx sz gx gz, or sx sy sz gx gy gz"},
    {"--from", "X,Z", ASK, POINT, FIELD(from), 0, 0, "the start of one path; X,Y,Z picks a storey"},
    {"--to", "X,Z", ASK, POINT, FIELD(to), 0, 0, "its goal"},
    {"--points", "", ASK, FLAG, FIELD(points), 0, 0, "print each path's corners too"},
    {"--legs", "", ASK, FLAG, FIELD(legs), 0, 0, "print each path's cost too, and which legs are links"},
    {"--team", "N", ASK, WHOLE, FIELD(team), 0, NFK_MAX_TEAM, "whose links and doors paths may use (0)"},
    {"--picture", "FILE.png", RUN | ASK, PATH, FIELD(picture), 0, 0, "draw the result from above"},
    {"-o", "FILE.nfk", BAKE, PATH, FIELD(output), 0, 0, "the file to write"},
    {"--unity", "", BAKE, FLAG, FIELD(unity), 0, 0, "3D: put the level where Unity's importers put the model"},
    {"--radius", "R", ASK | BAKE, NUMBER, FIELD(radius), 0, NFK_MAX_RADIUS, "of the agent; 0 is a point (0.5)"},
    {"--height", "H", ASK | BAKE, NUMBER, FIELD(height), 0.01, 100, "3D: the head room it needs (1.8)"},
    {"--index", "", ASK | BAKE, FLAG, FIELD(index), 0, 0, "bake a path index: slow to make, and then much faster"},
    {"--step", "H", ALL, NUMBER, FIELD(step), 0, 100, "3D: the highest step that agents climb (0.4)"},
    {"--slope", "DEGREES", ALL, NUMBER, FIELD(slope), 0, 85, "3D: the steepest slope that they walk (45)"},
    {"--cell-size", "SIZE", ALL, NUMBER, FIELD(cell_size), 0.01, 10,
     "3D: the widest crack in the ground that agents step over (0.1)"},
    {"--scale", "METRES", ALL, NUMBER, FIELD(scale), NFK_MIN_IMPORT_SCALE, NFK_MAX_IMPORT_SCALE,
     "one unit of a 3D file, or one cell of a map (1)"},
    {"--z-up", "", ALL, FLAG, FIELD(z_up), 0, 0, "the 3D file has Z up"},
    {"--help", "", ALL | COMMAND_BRAIN | PUZZLE, FLAG, FIELD(help), 0, 0, "print this help"},
};

static double read_number(const Option *option, const char *text) {
    double value = 0;
    if (!parse_number(text, &value) || value < option->least || value > option->most) {
        fail_usage("%s takes a number from %.10g to %.10g, not \"%s\"", option->name, option->least, option->most,
                   text);
    }
    return value;
}

static uint64_t read_whole(const Option *option, const char *text) {
    uint64_t least = (uint64_t)option->least, most = option->most < 0x1p64 ? (uint64_t)option->most : UINT64_MAX;
    bool only_digits = *text && text[strspn(text, "0123456789")] == '\0';
    errno = 0;
    uint64_t value = strtoull(text, NULL, 10);
    if (!only_digits || errno || value < least || value > most) {
        fail_usage("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", option->name, least, most,
                   text);
    }
    return value;
}

static Point read_point(const Option *option, const char *text) {
    double numbers[3];
    const char *at = text;
    for (int count = 1; count <= 3; count++) {
        char *end = NULL;
        numbers[count - 1] = strtod(at, &end);
        if (end == at || !(fabs(numbers[count - 1]) <= NFK_MAX_COORDINATE)) break;
        if (*end == '\0' && count == 2) return (Point){.on_ground = true, .at = {numbers[0], 0, numbers[1]}};
        if (*end == '\0' && count == 3) return (Point){.at = {numbers[0], numbers[1], numbers[2]}};
        if (*end != ',') break;
        at = end + 1;
    }
    fail_usage("%s takes X,Z or X,Y,Z within %d m of the origin, not \"%s\"", option->name, NFK_MAX_COORDINATE, text);
}

// `text` is null if the option came with no value.
static void set_option(Options *options, const Option *option, const char *text) {
    void *field = (char *)options + option->offset;
    bool *given = field;
    if (*given) fail_usage("%s is given twice", option->name);
    if (option->kind == FLAG && text) fail_usage("%s takes no value", option->name);
    if (option->kind != FLAG && (!text || !*text)) fail_usage("%s needs %s", option->name, option->value_name);
    switch (option->kind) {
    case FLAG: break;
    case NUMBER: ((Number *)field)->value = read_number(option, text); break;
    case WHOLE: ((Whole *)field)->value = read_whole(option, text); break;
    case POINT: *(Point *)field = read_point(option, text); break;
    case PATH: ((File *)field)->path = text; break;
    case NAME: ((Name *)field)->text = text; break;
    }
    *given = true;
}

// `word` is --name or --name=value.
static const Option *find_option(CommandId command, const char *command_name, const char *word) {
    if (strcmp(word, "-h") == 0) word = "--help";
    size_t length = strcspn(word, "=");
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (strlen(option->name) != length || strncmp(option->name, word, length) != 0) continue;
        if (!(option->commands & command)) fail_usage("%s does not take %s", command_name, option->name);
        return option;
    }
    fail_usage("unknown option %.*s", (int)length, word);
}

// To `brain`, a word is a name unless its ending says that it is a file.
static void set_argument(Options *options, CommandId command, const char *command_name, const char *word) {
    if (command == COMMAND_PUZZLE) fail_usage("puzzle takes only options, but got %s", word);
    bool is_name = command == COMMAND_BRAIN && nfk_file_type(word) == NFK_FILE_UNKNOWN;
    const char **slot = is_name ? &options->brain : &options->input;
    if (*slot) fail_usage("%s takes one %s, but got %s and %s", command_name, is_name ? "name" : "file", *slot, word);
    *slot = word;
}

// Any other name will do, as /dev/stdout must.
static void refuse_other_image_formats(const char *path) {
    static const char *const endings[] = {".bmp", ".gif", ".jpeg", ".jpg", ".pdf", ".svg", ".tif", ".tiff", ".webp"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++) {
        if (strcasecmp(ending, endings[i]) == 0)
            fail_usage("--picture writes only PNG, so %s should end in .png", path);
    }
}

Options options_parse(CommandId command, const char *command_name, int count, char **words) {
    Options options = {.seconds.value = 60, .threads.value = 1, .priests.value = 3, .devils.value = 3, .boat.value = 2};
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (word[0] != '-') {
            set_argument(&options, command, command_name, word);
            continue;
        }
        const Option *option = find_option(command, command_name, word);
        const char *equals = strchr(word, '=');
        const char *value = equals ? equals + 1 : NULL;
        // "--trace --json" lacks a file name; it does not ask for a file called --json.
        bool value_follows = i + 1 < count && strncmp(words[i + 1], "--", 2) != 0;
        if (!value && option->kind != FLAG && value_follows) value = words[++i];
        set_option(&options, option, value);
    }
    if (options.picture.given) refuse_other_image_formats(options.picture.path);
    return options;
}

void options_print_help(CommandId command, FILE *stream) {
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!(option->commands & command)) continue;
        int padding = 20 - (int)strlen(option->name);
        fprintf(stream, "  %s %-*s %s\n", option->name, padding, option->value_name, option->help);
    }
}
