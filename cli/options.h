// The command line: one table of options gives the parser and the help.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "navfolk/base.h"

// Bits, so that an option can list the commands that take it.
typedef enum {
    COMMAND_RUN = 1,
    COMMAND_PATH = 2,
    COMMAND_BAKE = 4,
    COMMAND_CHECK = 8,
    COMMAND_BRAIN = 16,
    COMMAND_PUZZLE = 32
} CommandId;

// Each kind of value starts with whether it was given. One that was not holds its default.
typedef struct {
    bool given;
    double value;
} Number;

typedef struct {
    bool given;
    uint64_t value;
} Whole;

// In metres, with Y up.
typedef struct {
    bool given;
    bool on_ground; // it came with no height
    nfk_vec3 at;
} Point;

typedef struct {
    bool given;
    const char *path;
} File;

typedef struct {
    bool given;
    const char *text;
} Name;

typedef struct {
    const char *input; // the scene or level
    const char *brain; // for the command of that name; may be null
    bool help, json, points, index, legs, z_up, unity;
    Number seconds, rate, trace_rate;
    Number radius, height, scale, slope, step, cell_size;
    Whole seed, threads, team;
    Whole priests, devils, boat;
    Point from, to;
    Name explain, target;
    File trace, events, save, picture, queries, output;
} Options;

// Reads the words that follow the command's name. `input` is null if none names a file.
Options options_parse(CommandId command, const char *command_name, int count, char **words);

void options_print_help(CommandId command, FILE *stream);
