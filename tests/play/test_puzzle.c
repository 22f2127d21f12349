// The solver of Priests and Devils, beside an oracle that tries every crew from every position.
#include <stdlib.h>

#include "games/priests/puzzle.h"
#include "player.h"

enum { MOST = 12, NEVER = 10000 };

static bool is_safe(Puzzle puzzle, int priests, int devils) {
    int far_priests = puzzle.everyone.priests - priests, far_devils = puzzle.everyone.devils - devils;
    if (priests < 0 || devils < 0 || far_priests < 0 || far_devils < 0) return false;
    return (priests == 0 || priests >= devils) && (far_priests == 0 || far_priests >= far_devils);
}

typedef int Distances[MOST + 1][MOST + 1][2];

static bool relax(Puzzle puzzle, Distances distances, int priests, int devils, int boat) {
    int sign = boat == BANK_NEAR ? -1 : 1, before = distances[priests][devils][boat];
    for (int p = 0; p <= puzzle.seats; p++) {
        for (int d = p == 0; p + d <= puzzle.seats; d++) {
            if (!is_safe(puzzle, priests + sign * p, devils + sign * d)) continue;
            int through = distances[priests + sign * p][devils + sign * d][!boat] + 1;
            if (through < distances[priests][devils][boat]) distances[priests][devils][boat] = through;
        }
    }
    return distances[priests][devils][boat] < before;
}

static int fewest_crossings(Puzzle puzzle, Position from) {
    Distances distances;
    for (int i = 0; i < (MOST + 1) * (MOST + 1) * 2; i++)
        distances[i / 2 / (MOST + 1)][i / 2 % (MOST + 1)][i % 2] = NEVER;
    if (is_safe(puzzle, 0, 0)) distances[0][0][BANK_NEAR] = distances[0][0][BANK_FAR] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < (MOST + 1) * (MOST + 1) * 2; i++) {
            int priests = i / 2 / (MOST + 1), devils = i / 2 % (MOST + 1);
            if (is_safe(puzzle, priests, devils)) changed |= relax(puzzle, distances, priests, devils, i % 2);
        }
    }
    return distances[from.near.priests][from.near.devils][from.boat];
}

static void assert_wins(Puzzle puzzle, Position at, Solution solution) {
    for (int i = 0; i < solution.count; i++) {
        Party crew = solution.crews[i];
        assert_in_range(crew.priests + crew.devils, 1, puzzle.seats);
        at = puzzle_cross(at, crew);
        assert_true(is_safe(puzzle, at.near.priests, at.near.devils));
    }
    assert_true(puzzle_is_won(at));
}

static int draw(uint64_t *seed, int most) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((*seed >> 33) % (most + 1));
}

static void answers_are_legal_and_shortest_from_any_position(void **state) {
    (void)state;
    uint64_t seed = 5;
    int solved = 0, unsolvable = 0;
    for (int round = 0; round < 1500; round++) {
        Puzzle puzzle = {.everyone.priests = draw(&seed, MOST)};
        puzzle.everyone.devils = draw(&seed, round % 4 ? puzzle.everyone.priests : MOST);
        puzzle.seats = 1 + draw(&seed, 5);
        Position from = puzzle_start(puzzle);
        if (round % 2) {
            from.near.priests = draw(&seed, puzzle.everyone.priests);
            from.near.devils = draw(&seed, puzzle.everyone.devils);
            from.boat = draw(&seed, 1);
        }
        int fewest = fewest_crossings(puzzle, from);
        Solution solution = puzzle_solve(puzzle, from);
        assert_int_equal(solution.verdict, fewest == NEVER ? PUZZLE_UNSOLVABLE : PUZZLE_SOLVED);
        assert_int_equal(solution.count, fewest == NEVER ? 0 : fewest);
        if (fewest != NEVER) assert_wins(puzzle, from, solution);
        solved += fewest != NEVER;
        unsolvable += fewest == NEVER;
        free(solution.crews);
    }
    assert_true(solved > 300 && unsolvable > 300);
}

static void the_largest_puzzle_is_solved(void **state) {
    (void)state;
    Puzzle puzzle = {{PUZZLE_LIMIT, PUZZLE_LIMIT}, 4};
    Solution solution = puzzle_solve(puzzle, puzzle_start(puzzle));
    assert_int_equal(solution.count, 2 * PUZZLE_LIMIT - 3); // two pairs over and one back
    assert_wins(puzzle, puzzle_start(puzzle), solution);
    free(solution.crews);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_are_legal_and_shortest_from_any_position),
        cmocka_unit_test(the_largest_puzzle_is_solved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
