// Threads. A world runs on the calling thread unless it is given a job system. Results never depend on which.
#ifndef NAVFOLK_TASKS_H
#define NAVFOLK_TASKS_H

#include "navfolk/base.h"

#define NFK_MAX_THREADS 256

typedef void nfk_task(void *data, uint32_t index);

// The host's job system. `run` calls task(data, i) once for each i below `count`, on any threads and in any order,
// and returns when all have returned.
typedef struct nfk_tasks {
    void (*run)(void *context, nfk_task *task, void *data, uint32_t count);
    void *context;
} nfk_tasks;

// A small job system for hosts that have none. It serves one step at a time.
typedef struct nfk_pool nfk_pool;

// `threads` counts the caller, from 1 to NFK_MAX_THREADS. Returns null if they cannot be started.
NFK_API nfk_pool *nfk_pool_create(uint32_t threads);
NFK_API void nfk_pool_destroy(nfk_pool *pool);

// The value for nfk_world_def.tasks. The pool must outlive the world's last step.
NFK_API nfk_tasks nfk_pool_tasks(nfk_pool *pool);

#endif
