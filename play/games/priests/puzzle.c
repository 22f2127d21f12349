#include "puzzle.h"

Position puzzle_start(Puzzle puzzle) {
    return (Position){puzzle.everyone, BANK_NEAR};
}

Party puzzle_party_on(Puzzle puzzle, Position position, Bank bank) {
    if (bank == BANK_NEAR) return position.near;
    return (Party){puzzle.everyone.priests - position.near.priests, puzzle.everyone.devils - position.near.devils};
}

bool puzzle_is_outnumbered(Party party) {
    return party.priests > 0 && party.devils > party.priests;
}

bool puzzle_is_lost(Puzzle puzzle, Position position) {
    return puzzle_is_outnumbered(position.near) || puzzle_is_outnumbered(puzzle_party_on(puzzle, position, BANK_FAR));
}

bool puzzle_is_won(Position position) {
    return position.near.priests == 0 && position.near.devils == 0;
}

Position puzzle_cross(Position position, Party crew) {
    int sign = position.boat == BANK_NEAR ? -1 : 1;
    Party near = {position.near.priests + sign * crew.priests, position.near.devils + sign * crew.devils};
    return (Position){near, other_bank(position.boat)};
}
