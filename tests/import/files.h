// Importing from text, and questions about the result.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "navfolk/import.h"
#include "navfolk/navfolk.h"

#define BOM "\xEF\xBB\xBF"
#define YARD "navfolk: 1\nlevel: {floor: [[0, 0], [40, 0], [40, 30], [0, 30]]}\n"
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define V(x, y, z) ((nfk_vec3){x, y, z})
#define assert_near(a, b, tolerance) \
    if (!(fabs((a) - (b)) <= (tolerance))) fail_msg("%.9g is not near %.9g", (double)(a), (double)(b))

// A file's text, and how the message that refuses it goes on after the file's name.
typedef struct Mistake {
    const char *text;
    const char *message;
} Mistake;

void write_file(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

// Imports the text as though it were at that path. `def` may be null.
nfk_status import_text(nfk_world *world, const char *path, const char *text, const nfk_import_def *def);

// A new world with the text in it. A level file is baked for the default agent.
nfk_world *world_from(const char *path, const char *text);
uint64_t hash_of(const char *path, const char *text);

void expect_mistakes(const char *path, const Mistake *mistakes, size_t count);

nfk_agent_def agent_named(nfk_world *world, const char *name);
double navmesh_area(const nfk_world *world);

// For the default agent, in metres with Y up. Infinite if there is no path.
double path_length(nfk_world *world, nfk_vec3 from, nfk_vec3 to);
