#include "app/pages.h"

#include <string.h>

extern const Page crowd_page;

const Page *const pages[] = {&crowd_page, NULL};

const Page *page_named(const char *name) {
    const Page *const *page = pages;
    while (*page && strcmp((*page)->name, name) != 0) page++;
    return *page;
}
