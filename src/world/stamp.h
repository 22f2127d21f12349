// With the version, this stamps a save's resume sections, so that no other code goes on from its working state. It is a
// digest of the state of tests/everything as it plays. `make pin` writes it.
#pragma once

#define PINNED_STAMP 0xff92d9318fc72e38U
