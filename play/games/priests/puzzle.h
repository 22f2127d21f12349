// The model of Priests and Devils, and its solver. It has no graphics: the game and `navfolk puzzle` share it.
#pragma once

#include <stdbool.h>

#define PUZZLE_LIMIT 1000 // priests, devils or seats

typedef struct {
    int priests, devils;
} Party;

typedef struct {
    Party everyone;
    int seats;
} Puzzle;

typedef enum { BANK_NEAR, BANK_FAR } Bank;

// Those in the boat count with the bank where it lies.
typedef struct {
    Party near;
    Bank boat;
} Position;

static inline Bank other_bank(Bank bank) {
    return bank == BANK_NEAR ? BANK_FAR : BANK_NEAR;
}

Position puzzle_start(Puzzle puzzle);
Party puzzle_party_on(Puzzle puzzle, Position position, Bank bank);

// Whether the party has a priest, and more devils than priests.
bool puzzle_is_outnumbered(Party party);
bool puzzle_is_lost(Puzzle puzzle, Position position);
bool puzzle_is_won(Position position);

// The position once the boat has carried `crew` over, which may be lost.
Position puzzle_cross(Position position, Party crew);

typedef enum { PUZZLE_SOLVED, PUZZLE_UNSOLVABLE, PUZZLE_NO_MEMORY } Verdict;

typedef struct {
    Verdict verdict;
    int count;
    Party *crews; // of each crossing in turn; the caller frees them
} Solution;

// The fewest crossings that win from a position.
Solution puzzle_solve(Puzzle puzzle, Position from);
