// DetourCrowd, walking the barracks' trips.
#pragma once

#include "barracks.h"

typedef struct Peer Peer;

// Every agent has its whole path before the first step. Exits on failure.
NFK_API Peer *peer_create(void);
NFK_API void peer_step(Peer *peer);

// In metres a second: the mean over its agents, to show that they do walk.
NFK_API double peer_mean_speed(Peer *peer);

// That its crowd holds for each agent, paths included.
NFK_API double peer_bytes(const Peer *peer);
NFK_API void peer_destroy(Peer *peer);
