// With the version, this stamps a save's resume sections, so that no other code goes on from its working state. It is a
// digest of the state of tests/everything as it plays. `make pin` writes it.
#pragma once

#define PINNED_STAMP 0x84d4a31a1a40a859U
