#include "ferry.h"

#include <math.h>
#include <stdlib.h>

#define SOLVER_REST 0.3 // seconds between its clicks

Ferry ferry_start(Puzzle puzzle, double time_limit) {
    Ferry ferry = {.puzzle = puzzle, .time_limit = time_limit};
    if (puzzle_is_lost(puzzle, puzzle_start(puzzle))) ferry.ending = FERRY_OUTNUMBERED;
    return ferry;
}

static int *count_for(Party *party, bool devil) {
    return devil ? &party->devils : &party->priests;
}

Position ferry_position(const Ferry *ferry) {
    Position position = {.boat = ferry->boat};
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        *count_for(&position.near, ferry_is_devil(ferry, i)) += ferry->passengers[i].bank == BANK_NEAR;
    }
    return position;
}

Party ferry_crew(const Ferry *ferry) {
    Party crew = {0};
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        *count_for(&crew, ferry_is_devil(ferry, i)) += ferry->passengers[i].is_aboard;
    }
    return crew;
}

static bool is_free(const Ferry *ferry, int seat) {
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        if (ferry->passengers[i].is_aboard && ferry->passengers[i].seat == seat) return false;
    }
    return true;
}

// One who turns back in mid-air keeps its seat if it can. False if the boat is full.
static bool take_seat(Ferry *ferry, Passenger *passenger) {
    int seat = passenger->hop > 0 && is_free(ferry, passenger->seat) ? passenger->seat : 0;
    while (!is_free(ferry, seat)) seat++;
    if (seat >= ferry->puzzle.seats) return false;
    passenger->seat = seat;
    passenger->is_aboard = true;
    return true;
}

static void board_or_land(Ferry *ferry, int index) {
    Passenger *passenger = &ferry->passengers[index];
    if (passenger->is_aboard) {
        passenger->is_aboard = false;
    } else if (passenger->bank != ferry->boat) {
        ferry->remark = REMARK_WRONG_BANK;
    } else if (!take_seat(ferry, passenger)) {
        ferry->remark = REMARK_BOAT_FULL;
    }
}

static void cast_off(Ferry *ferry) {
    Party crew = ferry_crew(ferry);
    ferry->is_crossing = crew.priests + crew.devils > 0;
    ferry->remark = ferry->is_crossing ? REMARK_NONE : REMARK_BOAT_EMPTY;
}

static void land_all(Ferry *ferry) {
    for (int i = 0; i < ferry_passenger_count(ferry); i++) ferry->passengers[i].is_aboard = false;
}

// Whether the player may move now. A hint stays up while the boat is loaded.
static bool begin_move(Ferry *ferry) {
    if (ferry->is_crossing || ferry->ending != FERRY_PLAYING) return false;
    if (ferry->remark != REMARK_HINT) ferry->remark = REMARK_NONE;
    ferry->is_solving = false;
    return true;
}

void ferry_click_passenger(Ferry *ferry, int passenger) {
    if (begin_move(ferry)) board_or_land(ferry, passenger);
}

void ferry_click_boat(Ferry *ferry) {
    if (begin_move(ferry)) cast_off(ferry);
}

void ferry_board_one(Ferry *ferry, bool devil) {
    if (!begin_move(ferry)) return;
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        const Passenger *passenger = &ferry->passengers[i];
        if (ferry_is_devil(ferry, i) != devil || passenger->is_aboard || passenger->bank != ferry->boat) continue;
        board_or_land(ferry, i);
        return;
    }
    ferry->remark = REMARK_WRONG_BANK;
}

void ferry_land_all(Ferry *ferry) {
    if (begin_move(ferry)) land_all(ferry);
}

void ferry_undo(Ferry *ferry) {
    if (ferry->ending == FERRY_OUTNUMBERED && ferry->undoable > 0) ferry->ending = FERRY_PLAYING;
    if (!begin_move(ferry)) return;
    ferry->remark = ferry->undoable > 0 ? REMARK_NONE : REMARK_NOTHING_TO_UNDO;
    if (ferry->undoable == 0) return;
    ferry->undoable--;
    ferry->since_end = 0;
    ferry->boat = other_bank(ferry->boat);
    unsigned crew = ferry->crews[--ferry->crossings % FERRY_UNDO];
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        ferry->passengers[i] = (Passenger){.bank = crew >> i & 1 ? ferry->boat : ferry->passengers[i].bank};
    }
}

static void advise(Ferry *ferry) {
    Solution solution = puzzle_solve(ferry->puzzle, ferry_position(ferry));
    ferry->remark = solution.count > 0 ? REMARK_HINT : REMARK_NO_SOLUTION;
    if (solution.count > 0) ferry->advice = solution.crews[0];
    ferry->remaining = solution.count;
    ferry->was_helped = true;
    free(solution.crews);
}

void ferry_hint(Ferry *ferry) {
    if (begin_move(ferry)) advise(ferry);
}

void ferry_toggle_solver(Ferry *ferry) {
    ferry->is_solving = !ferry->is_solving && ferry->ending == FERRY_PLAYING;
}

// Of the passengers aboard, or else ashore by the boat, marks as many of each sort as `wanted` says.
static unsigned mark(const Ferry *ferry, bool aboard, Party wanted) {
    unsigned marked = 0;
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        const Passenger *passenger = &ferry->passengers[i];
        if (passenger->is_aboard != aboard || passenger->bank != ferry->boat) continue;
        if ((*count_for(&wanted, ferry_is_devil(ferry, i)))-- > 0) marked |= 1U << i;
    }
    return marked;
}

// Those who must land come first, to make room.
unsigned ferry_hinted(const Ferry *ferry) {
    if (ferry->remark != REMARK_HINT) return 0;
    Party crew = ferry_crew(ferry);
    Party spare = {crew.priests - ferry->advice.priests, crew.devils - ferry->advice.devils};
    unsigned landing = mark(ferry, true, spare);
    return landing ? landing : mark(ferry, false, (Party){-spare.priests, -spare.devils});
}

static void play_for_the_player(Ferry *ferry, double seconds) {
    ferry->solver_rest -= seconds;
    if (ferry->solver_rest > 0) return;
    ferry->solver_rest = SOLVER_REST;
    if (ferry->remark != REMARK_HINT) advise(ferry);
    ferry->is_solving = ferry->remark == REMARK_HINT;
    if (!ferry->is_solving) return;
    unsigned hinted = ferry_hinted(ferry);
    if (hinted) {
        board_or_land(ferry, __builtin_ctz(hinted));
    } else {
        cast_off(ferry);
    }
}

// Whether all have come to rest.
static bool move_passengers(Ferry *ferry, double seconds) {
    bool settled = true;
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        Passenger *passenger = &ferry->passengers[i];
        double change = (passenger->is_aboard ? seconds : -seconds) / FERRY_HOP_SECONDS;
        passenger->hop = fmin(fmax(passenger->hop + change, 0), 1);
        settled &= passenger->hop == (passenger->is_aboard ? 1 : 0);
    }
    return settled;
}

static void arrive(Ferry *ferry) {
    ferry->is_crossing = false;
    ferry->crossed = 0;
    ferry->boat = other_bank(ferry->boat);
    unsigned crew = 0;
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        if (!ferry->passengers[i].is_aboard) continue;
        ferry->passengers[i].bank = ferry->boat;
        crew |= 1U << i;
    }
    ferry->crews[ferry->crossings++ % FERRY_UNDO] = (uint16_t)crew;
    if (ferry->undoable < FERRY_UNDO) ferry->undoable++;

    Position position = ferry_position(ferry);
    if (puzzle_is_won(position)) ferry->ending = FERRY_WON;
    if (puzzle_is_lost(ferry->puzzle, position)) ferry->ending = FERRY_OUTNUMBERED;
    if (ferry->ending != FERRY_PLAYING) land_all(ferry);
}

void ferry_step(Ferry *ferry, double seconds) {
    bool settled = move_passengers(ferry, seconds);
    ferry->clock += seconds; // as the clock on the screen does, even in a loss that is then undone
    if (ferry->ending != FERRY_PLAYING) {
        ferry->is_solving = false;
        ferry->since_end += seconds;
        return;
    }
    if (ferry->is_crossing && settled) ferry->crossed += seconds / FERRY_CROSSING_SECONDS;
    if (ferry->crossed >= 1) {
        arrive(ferry);
    } else if (ferry->time_limit > 0 && ferry->clock >= ferry->time_limit) {
        ferry->ending = FERRY_OUT_OF_TIME;
    } else if (ferry->is_solving && !ferry->is_crossing) {
        play_for_the_player(ferry, seconds);
    }
}
