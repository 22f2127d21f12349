// navfolk puzzle
#include "games/priests/puzzle.h"

#include <stdlib.h>

#include "commands.h"
#include "fail.h"
#include "json.h"

static void print_json(Solution solution) {
    json_t *object = json_object(), *crossings = json_array();
    for (int i = 0; i < solution.count; i++) {
        append_value(crossings, json_pack("[ii]", solution.crews[i].priests, solution.crews[i].devils));
    }
    set_value(object, "solvable", json_boolean(solution.verdict == PUZZLE_SOLVED));
    set_value(object, "crossings", crossings);
    char *text = json_to_text(object);
    puts(text);
    free(text);
}

static void print_table(Puzzle puzzle, Solution solution) {
    printf("Solved in %d crossing%s. P is priests and D is devils.\n\n", solution.count,
           solution.count == 1 ? "" : "s");
    printf("%12s%13s%17s%15s\n", "crossing", "boat", "near bank", "far bank");
    Position position = puzzle_start(puzzle);
    for (int i = 0; i < solution.count; i++) {
        Party crew = solution.crews[i];
        position = puzzle_cross(position, crew);
        Party far = puzzle_party_on(puzzle, position, BANK_FAR);
        printf("%7d %s  %4dP %4dD  %8dP %4dD  %6dP %4dD\n", i + 1, position.boat == BANK_FAR ? "over" : "back",
               crew.priests, crew.devils, position.near.priests, position.near.devils, far.priests, far.devils);
    }
}

void command_puzzle(const Options *options) {
    Puzzle puzzle = {{(int)options->priests.value, (int)options->devils.value}, (int)options->boat.value};
    Solution solution = puzzle_solve(puzzle, puzzle_start(puzzle));
    if (solution.verdict == PUZZLE_NO_MEMORY) fail("navfolk: out of memory");
    if (options->json) {
        print_json(solution);
    } else if (solution.verdict == PUZZLE_SOLVED) {
        print_table(puzzle, solution);
    } else if (puzzle_is_outnumbered(puzzle.everyone)) {
        puts("No solution: the devils outnumber the priests from the start.");
    } else {
        puts("No solution: the boat is too small.");
    }
    free(solution.crews);
}
