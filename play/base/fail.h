#pragma once

// Ends the program with "navfolk-play: " and a message, and exit status 1.
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);
