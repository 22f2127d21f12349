// A scene, level or save on disk, which is loaded again whenever it changes, or a file that it names does.
#pragma once

#include <sys/stat.h>

#include "app/app.h"

typedef struct {
    char *path;
    struct stat loaded, seen; // the file as it was last loaded, and as it was at the last look
} WatchedFile;

// All zeros is one that is closed.
typedef struct {
    const char *path;
    LIST(WatchedFile) watched; // those that the last load read or tried to, whether or not it failed
    LIST(char *) warnings;     // of the last load
    double looked_at;
} SceneFile;

// Ends the program with the importer's message if the file does not load.
SceneFile scene_file_open(const char *path, App *app);
void scene_file_close(SceneFile *file);

// Call it every frame.
void scene_file_watch(SceneFile *file, App *app);
