// Detour, finding paths for a point on a grid map.
#pragma once

#include "maps.h"

typedef struct PathPeer PathPeer;

// Null if the map is too much for one of Detour's tiles.
NFK_API PathPeer *path_peer_create(const GridMap *map);
NFK_API double path_peer_bytes(const PathPeer *peer);

// Snaps both ends, finds the corridor and pulls it straight. Returns metres, or 0 if it finds no whole path.
NFK_API double path_peer_length(PathPeer *peer, nfk_vec3 start, nfk_vec3 goal);
NFK_API void path_peer_destroy(PathPeer *peer);
