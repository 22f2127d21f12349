// Symbols: the names of brains, states, actions and zones, as numbers that events can carry and C# can copy.
#ifndef NAVFOLK_SYMBOL_H
#define NAVFOLK_SYMBOL_H

#include "navfolk/base.h"

// One text has one symbol in a world. Zero is none.
typedef uint32_t nfk_symbol;

// Good until the world next changes. Empty for zero or an unknown symbol.
NFK_API const char *nfk_symbol_text(const nfk_world *world, nfk_symbol symbol);

#endif
