#include "scratch.h"

#include <stdlib.h>

#include "navfolk/state.h"
#include "navfolk/world.h"

nfk_status nf_import_create_scratch(nfk_world *like, const Source *source, nfk_world **scratch) {
    nfk_world_def def = nfk_world_defaults();
    TRY(nf_source_blame(source, 0, like, nfk_world_get_def(like, &def, sizeof def)));
    nfk_error error = {0};
    *scratch = nfk_world_create(&def, &error);
    return *scratch ? NFK_OK : FAIL_AT(source, 0, error.status, "%s", error.message);
}

nfk_status nf_import_copy_world(nfk_world *from, nfk_world *to, const Source *source) {
    uint64_t size = 0;
    TRY(nf_source_blame(source, 0, from, nfk_world_save(from, NULL, 0, &size)));
    void *bytes = malloc((size_t)size);
    if (!bytes) return FAIL_NO_MEMORY(source);
    nfk_status status = nf_source_blame(source, 0, from, nfk_world_save(from, bytes, size, &size));
    if (status == NFK_OK) status = nf_source_blame(source, 0, to, nfk_world_load(to, bytes, size));
    free(bytes);
    return status;
}
