// Writes the saves that fuzz-save starts from into a folder.
#include <stdio.h>

#include "seeds.h"

int main(int count, char **arguments) {
    static Save saves[SEED_COUNT];
    if (count != 2) return 2;
    make_seeds(saves);
    for (int i = 0; i < SEED_COUNT; i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/seed-%d.nfk", arguments[1], i);
        FILE *file = fopen(path, "wb");
        size_t written = file ? fwrite(saves[i].bytes, 1, saves[i].size, file) : 0;
        if (file && fclose(file) == 0 && written == saves[i].size) continue;
        perror(path);
        return 1;
    }
    return 0;
}
