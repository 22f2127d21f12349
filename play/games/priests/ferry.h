// The controller of Priests and Devils: it turns clicks into moves of the model, and says how far each motion has got.
// It is plain data with no graphics.
#pragma once

#include <stdint.h>

#include "puzzle.h"

#define FERRY_MOST 6 // priests, devils or seats
#define FERRY_UNDO 256
#define FERRY_CROSSING_SECONDS 1.6
#define FERRY_HOP_SECONDS 0.5

typedef struct {
    Bank bank;
    bool is_aboard;
    int seat;   // that it has, or last had
    double hop; // 0 on its bank, 1 in its seat
} Passenger;

typedef enum { FERRY_PLAYING, FERRY_WON, FERRY_OUTNUMBERED, FERRY_OUT_OF_TIME } FerryEnding;

// What the game last had to say.
typedef enum {
    REMARK_NONE,
    REMARK_WRONG_BANK,
    REMARK_BOAT_FULL,
    REMARK_BOAT_EMPTY,
    REMARK_NOTHING_TO_UNDO,
    REMARK_NO_SOLUTION,
    REMARK_HINT
} Remark;

typedef struct {
    Puzzle puzzle;
    double time_limit; // seconds; 0 is none
    double clock;
    Passenger passengers[2 * FERRY_MOST]; // the priests, then the devils
    Bank boat;                            // where it lies, or where it set out from
    bool is_crossing;
    double crossed; // from 0 to 1
    int crossings;
    uint16_t crews[FERRY_UNDO]; // a ring, with a bit for each passenger
    int undoable;
    Remark remark;
    Party advice;  // the crew of the next crossing, after a hint
    int remaining; // the fewest crossings that win, after a hint
    bool is_solving, was_helped;
    double solver_rest; // seconds until it next clicks
    FerryEnding ending;
    double since_end;
} Ferry;

Ferry ferry_start(Puzzle puzzle, double time_limit);
void ferry_step(Ferry *ferry, double seconds);

static inline int ferry_passenger_count(const Ferry *ferry) {
    return ferry->puzzle.everyone.priests + ferry->puzzle.everyone.devils;
}

static inline bool ferry_is_devil(const Ferry *ferry, int passenger) {
    return passenger >= ferry->puzzle.everyone.priests;
}

Position ferry_position(const Ferry *ferry);
Party ferry_crew(const Ferry *ferry);

// The player's moves. All are ignored during a crossing, and all but undo once the game has ended.
void ferry_click_passenger(Ferry *ferry, int passenger);
void ferry_click_boat(Ferry *ferry);
void ferry_board_one(Ferry *ferry, bool devil);
void ferry_land_all(Ferry *ferry);
void ferry_undo(Ferry *ferry);
void ferry_hint(Ferry *ferry);

// "Solve it for me". Asking again, or making a move, takes the game back.
void ferry_toggle_solver(Ferry *ferry);

// A bit for each passenger who must be clicked to follow the hint. With none left, the boat must.
unsigned ferry_hinted(const Ferry *ferry);
