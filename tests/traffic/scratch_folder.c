#include <dirent.h>
#include <unistd.h>

#include "town.h"

static char folder[] = "/tmp/navfolk-traffic-XXXXXX";

int enter_scratch_folder(void **state) {
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int remove_scratch_folder(void **state) {
    DIR *files = opendir(folder);
    if (!files) return -1;
    for (const struct dirent *file; (file = readdir(files));) {
        if (file->d_name[0] != '.') (void)unlinkat(dirfd(files), file->d_name, 0);
    }
    return closedir(files) || chdir("/") || rmdir(folder);
}
