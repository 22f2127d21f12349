#include "app/pages.h"

#include <string.h>

#include "games/games.h"

extern const Page crowd_page;

const Page *const pages[] = {&priests_page, &patrol_page, &guardian_page, &war_page, &city_page,
                             &army_page,    &crowd_page,  &sandbox_page,  NULL};

const Page *page_named(const char *name) {
    const Page *const *page = pages;
    while (*page && strcmp((*page)->name, name) != 0) page++;
    return *page;
}
