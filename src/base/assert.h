// Checks of the library's own logic. What a game passes in is checked in every build, by base/api.h, and never here.
#pragma once

#include <stdbool.h>

// Prints the flaw and aborts. Only builds with NFK_ASSERTS call it.
_Noreturn void nf_assertion_failed(const char *flaw);

#define NF_TEXT(token) #token
#define NF_LINE_TEXT(line) NF_TEXT(line)

// A build for size gives only the place of a flaw.
#ifdef __OPTIMIZE_SIZE__
#define NF_FLAW(text) __FILE__ ":" NF_LINE_TEXT(__LINE__)
#else
#define NF_FLAW(text) __FILE__ ":" NF_LINE_TEXT(__LINE__) ": " text
#endif

// Without NFK_ASSERTS the condition is compiled, so that it cannot rot, but is not evaluated.
#ifdef NFK_ASSERTS
#define NF_ASSERT(condition) ((condition) ? (void)0 : nf_assertion_failed(NF_FLAW(#condition)))
#else
#define NF_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

// A validator checks an area's whole state, and returns null or the first invariant that does not hold. Loading runs
// the validators to refuse a forged save, so they must be safe on any state whose fields are each within range.
typedef const char *Flaw;

#define NF_EXPECT(condition) \
    do { \
        if (!(condition)) return NF_FLAW(#condition); \
    } while (0)

// Passes on the flaw that another validator finds.
#define NF_EXPECT_VALID(call) \
    do { \
        Flaw found_flaw = (call); \
        if (found_flaw) return found_flaw; \
    } while (0)

static inline void assert_flawless(Flaw flaw) {
    if (flaw) nf_assertion_failed(flaw);
}

// Runs a validator, in builds with NFK_VALIDATE. It costs about as much as a step.
#ifdef NFK_VALIDATE
#define NF_VALIDATE(call) assert_flawless(call)
#else
#define NF_VALIDATE(call) (0 ? (void)(call) : (void)0)
#endif
