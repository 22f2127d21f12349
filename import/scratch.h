// Worlds to work in, apart from the one that matters.
#pragma once

#include "text/source.h"

// An empty world with the settings of another. Destroy it.
nfk_status nf_import_create_scratch(nfk_world *like, const Source *source, nfk_world **scratch);

// Replaces the content of one world with that of another.
nfk_status nf_import_copy_world(nfk_world *from, nfk_world *to, const Source *source);
