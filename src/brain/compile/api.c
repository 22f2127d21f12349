// The API for defining and listing brains.
#include <string.h>

#include "brain/instances.h"
#include "entity/api.h"

// A definition that is being checked. The draft works on a copy of the world's symbols, for two reasons: a refusal must
// leave those as they were, and the game's texts may point into them.
typedef struct {
    Symbols symbols;
    ARRAY(Line) lines;
    BrainLibrary library;
} Draft;

static nfk_status take_text(nfk_world *world, Symbols *symbols, const char *text, nfk_symbol *symbol) {
    TRY(nf_check_name(nf_error_of(world), "a name", text ? text : ""));
    return nf_symbol_add(nf_memory_of(world), symbols, text, symbol) ? NFK_OK : FAIL_NO_MEMORY(nf_error_of(world));
}

nfk_status nf_take_line(nfk_world *world, Symbols *symbols, nfk_brain_line given, Line *line) {
    *line = (Line){.type = given.type, .depth = given.depth, .number = given.number};
    TRY(nf_check_range(nf_error_of(world), "a number", given.number, -MAX_NUMBER, MAX_NUMBER));
    TRY(take_text(world, symbols, given.name, &line->name));
    return take_text(world, symbols, given.word, &line->word);
}

static nfk_status commit_draft(nfk_world *world, Draft *draft, nfk_symbol name, nfk_brain_fault *fault) {
    Brains *brains = nf_brains_of(world);
    CompileContext compilation = {nf_memory_of(world), &draft->symbols, nf_error_of(world), fault};
    BrainSource source = {name, draft->lines.items, draft->lines.count};
    TRY(nf_library_with(&brains->library, source, &compilation, &draft->library));
    StepContext context = nf_step_context(world);
    BrainStep step = nf_brain_step(world, &context);
    if (!nf_brains_take_library(&step, &draft->library, nf_find_brain(&draft->library, name)))
        return FAIL_NO_MEMORY(nf_error_of(world));
    Symbols old = *context.symbols;
    *context.symbols = draft->symbols;
    draft->symbols = old;
    draft->library = (BrainLibrary){0};
    return NFK_OK;
}

static nfk_status define(nfk_world *world, Draft *draft, StockBrain given, nfk_brain_fault *fault) {
    const Symbols *symbols = nf_symbols_of(world);
    nfk_symbol name;
    if (!nf_symbols_copy(nf_memory_of(world), symbols, &draft->symbols)) return FAIL_NO_MEMORY(nf_error_of(world));
    TRY(take_text(world, &draft->symbols, given.name, &name));
    if (!ARRAY_RESIZE(nf_memory_of(world), &draft->lines, given.count)) return FAIL_NO_MEMORY(nf_error_of(world));
    for (uint32_t i = 0; i < given.count; i++) {
        if (fault) fault->line = i;
        TRY(nf_take_line(world, &draft->symbols, given.lines[i], &draft->lines.items[i]));
    }
    return commit_draft(world, draft, name, fault);
}

nfk_status nfk_brain_set(nfk_world *world, const char *name, const nfk_brain_line *lines, uint32_t count,
                         uint32_t stride, nfk_brain_fault *fault) {
    if (fault) memset(fault, 0, sizeof *fault);
    REQUIRE_WORLD(world);
    if (!name || !name[0]) return FAIL(nf_error_of(world), NFK_INVALID, "a brain needs a name");
    if (count > 0) REQUIRE_GIVEN(nf_error_of(world), lines);
    TRY(CHECK_STRIDE(nf_error_of(world), lines, stride));
    TRY(nf_check_range(nf_error_of(world), "the number of a brain's lines", count, 0, NFK_MAX_BRAIN_LINES));
    Draft draft = {0};
    nfk_status status = define(world, &draft, (StockBrain){name, lines, count}, fault);
    nf_symbols_free(nf_memory_of(world), &draft.symbols);
    ARRAY_FREE(nf_memory_of(world), &draft.lines);
    nf_library_free(nf_memory_of(world), &draft.library);
    return status;
}

static const StockBrain *find_stock(const char *name) {
    for (uint32_t i = 0; name && nf_stock_brain(i); i++) {
        if (strcmp(nf_stock_brain(i)->name, name) == 0) return nf_stock_brain(i);
    }
    return NULL;
}

static const Brain *find_defined(const nfk_world *world, const char *name) {
    const Brains *brains = nf_brains_of(world);
    uint32_t index = nf_find_brain(&brains->library, nf_symbol_find(nf_symbols_of(world), name));
    return index == NONE ? NULL : &brains->library.brains.items[index];
}

// A stock brain is copied into the world when it is first used. From then on the world runs and saves that copy, even
// in a release whose stock brain has changed.
nfk_status nf_take_brain(nfk_world *world, const char *name, nfk_symbol *symbol) {
    *symbol = 0;
    if (!name || !name[0]) return NFK_OK;
    if (!find_defined(world, name)) {
        const StockBrain *stock = find_stock(name);
        if (!stock) return FAIL(nf_error_of(world), NFK_NOT_FOUND, "unknown brain \"%s\"", name);
        name = stock->name;
        TRY(nfk_brain_set(world, name, stock->lines, stock->count, sizeof *stock->lines, NULL));
    }
    *symbol = nf_symbol_find(nf_symbols_of(world), name);
    return NFK_OK;
}

uint32_t nfk_brain_get(const nfk_world *world, const char *name, nfk_brain_line *lines, uint32_t capacity,
                       uint32_t stride) {
    if (!HAS_STRIDE(lines, stride)) return 0;
    const Brain *brain = world ? find_defined(world, name) : NULL;
    const StockBrain *stock = brain ? NULL : find_stock(name);
    for (uint32_t i = 0; stock && lines && i < stock->count && i < capacity; i++) {
        lines[i] = stock->lines[i];
    }
    if (!brain) return stock ? stock->count : 0;
    for (uint32_t i = 0; lines && i < brain->line_count && i < capacity; i++) {
        const Line *line = &nf_brains_of(world)->library.lines.items[brain->first_line + i];
        lines[i] = (nfk_brain_line){line->type, line->depth, line->name ? nfk_symbol_text(world, line->name) : NULL,
                                    line->word ? nfk_symbol_text(world, line->word) : NULL, line->number};
    }
    return brain->line_count;
}

const char *nfk_brain_name(const nfk_world *world, uint32_t index) {
    uint32_t listed = 0;
    for (; nf_stock_brain(listed); listed++) {
        if (listed == index) return nf_stock_brain(listed)->name;
    }
    for (uint32_t i = 0; world && i < nf_brains_of(world)->library.brains.count; i++) {
        const char *name = nfk_symbol_text(world, nf_brains_of(world)->library.brains.items[i].name);
        if (!find_stock(name) && listed++ == index) return name;
    }
    return NULL;
}
