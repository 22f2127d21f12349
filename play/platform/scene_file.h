// A scene, level or save on disk, which is loaded again whenever it changes.
#pragma once

#include <sys/stat.h>

#include "app/app.h"

typedef struct {
    const char *path;
    struct stat loaded, seen; // the file as it was last loaded, and as it was at the last look
    double looked_at;
} SceneFile;

// Ends the program with the importer's message if the file does not load.
SceneFile scene_file_open(const char *path, App *app);

// Call it every frame.
void scene_file_watch(SceneFile *file, App *app);
