// Ending the program with a message.
#pragma once

// Exit status 1, after "navfolk-play: " and the message.
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

// The same, for a message that starts with the file at fault.
__attribute__((format(printf, 1, 2))) _Noreturn void fail_in_file(const char *format, ...);

// A command line that makes no sense: exit status 2.
__attribute__((format(printf, 1, 2))) _Noreturn void fail_usage(const char *format, ...);
