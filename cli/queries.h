// Files of path queries: a start and a goal on each line.
#pragma once

#include "options.h"

#define MAX_QUERIES 10000000

typedef struct {
    Point start, goal;
} Query;

// All zeros is an empty list. Free `items`.
typedef struct {
    Query *items;
    size_t count, capacity;
} Queries;

void queries_add(Queries *queries, Query query);

// Reads the whole file, so that a mistake on its last line is reported before any answer is printed.
void queries_read(Queries *queries, const char *path);
