// What every area shares: vectors, handles, status codes and limits.
//
// Lengths are in the world's units and points follow its axes (see nfk_world_def). Defaults and limits are written
// in metres and scale with `units_per_metre`. Times are seconds and angles are radians.
//
// A definition struct (`nfk_..._def`) comes from its `nfk_..._defaults` function or from a getter, which records the
// size that the program was compiled with. A null definition stands for the defaults, where those are enough.
// An array crosses the API with a stride, which is `sizeof` one item, and a single output with its `size`. A size or
// stride that differs from the library's means that the program was built against other headers. It is refused with
// NFK_INVALID, or by returning a count of 0. A null array needs no stride. A binding that calls `nfk_..._def_init`
// itself must set the definition's strides.
//
// Things with a handle are made by `_create` and ended by `_destroy`; those without are added for good by `_add`, or
// replaced whole by `_set`. A `_list` copies up to `capacity` items and returns how many there are. A call that can
// fail returns a status and records why, so it takes a world that is not const even if it only reads. One that takes
// an array of handles fails as a whole if any is stale.
#ifndef NAVFOLK_BASE_H
#define NAVFOLK_BASE_H

#include <stdint.h>

#if defined(_WIN32) && defined(NFK_BUILDING_DLL)
#define NFK_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define NFK_EXPORT __attribute__((visibility("default")))
#else
#define NFK_EXPORT
#endif

#ifdef __cplusplus
#define NFK_API extern "C" NFK_EXPORT
#else
#define NFK_API extern NFK_EXPORT
#endif

#define NFK_VERSION "0.2.0"

// Limits. Anything beyond one is refused with NFK_LIMIT.
#define NFK_MAX_COORDINATE 16250     // metres from the origin, along each axis
#define NFK_MAX_RADIUS 50            // metres
#define NFK_MAX_SPEED 1000           // metres a second
#define NFK_MAX_AGENTS 1000000       // in one world
#define NFK_MAX_NAVMESHES 256        // agent sizes in one world
#define NFK_MAX_POLYGON_POINTS 10000 // in one floor, wall or navmesh polygon
#define NFK_MAX_LEVEL_POINTS 4000000 // in all of a level's polygons, or vertices of its triangles
#define NFK_MAX_LEVEL_TRIANGLES 8000000
#define NFK_MAX_GRID_SIDE 8192 // cells
#define NFK_MAX_NAVMESH_POLYGONS 4000000
#define NFK_MAX_INDEX_CORNERS 100000 // that jut out, in a navmesh with a path index
#define NFK_MAX_INDEX_VIEWS 30000000 // of a polygon from such a corner
#define NFK_MAX_INDEX_LABELS 8000000 // in a path index
#define NFK_MAX_KINDS 10000
#define NFK_MAX_BLOBS 10000
#define NFK_MAX_NAME 255 // bytes of UTF-8

#define NFK_MAX_TEAM 63
#define NFK_ALL_TEAMS UINT64_MAX // as a mask, in which bit n stands for team n

typedef struct nfk_world nfk_world;

typedef struct nfk_vec3 {
    double x, y, z;
} nfk_vec3;

// Names an agent. An id of zero is null. Once the agent is destroyed, calls that take it return NFK_STALE.
typedef struct nfk_agent {
    uint32_t id;
} nfk_agent;

// Names a car, pedestrian, train, ship or plane, in the same way.
typedef struct nfk_vehicle {
    uint32_t id;
} nfk_vehicle;

// Names a link, in the same way.
typedef struct nfk_link {
    uint32_t id;
} nfk_link;

// Names a group, in the same way.
typedef struct nfk_group {
    uint32_t id;
} nfk_group;

typedef int32_t nfk_status;
enum {
    NFK_OK = 0,
    NFK_INVALID = 1,        // an argument is null, not finite, below its range, or at odds with another
    NFK_STALE = 2,          // the handle, ticket, search or checkpoint is of something that is gone
    NFK_NO_MEMORY = 3,      // the allocator refused; the world is still usable
    NFK_LIMIT = 4,          // a number is above its range or an NFK_MAX limit, or a buffer is too small
    NFK_NOT_FOUND = 5,      // nothing has that name or index
    NFK_BAD_DATA = 6,       // a file or save is malformed
    NFK_IO = 7,             // a file cannot be read
    NFK_NO_NAVMESH = 8,     // none was baked for this agent size
    NFK_OFF_MESH = 9,       // a point is too far from the navmesh, or from any lane
    NFK_UNREACHABLE = 10,   // no path joins the two points
    NFK_OUT_OF_BUDGET = 11, // the search is unfinished and can be resumed
    NFK_BLOCKED = 12        // something is in the way, or must happen first
};

// Receives the message of a call that has no world to keep it in.
typedef struct nfk_error {
    nfk_status status;
    char message[1020];
} nfk_error;

// The version of the library that is linked, such as "1.2.3".
NFK_API const char *nfk_version(void);

// A status as one word, such as "off_mesh". nfk_world_error has the whole story.
NFK_API const char *nfk_status_name(nfk_status status);

#endif
