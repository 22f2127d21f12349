#include "number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool parse_number(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

char *put_decimal(char *at, double value, int decimals) {
    static const double powers_of_ten[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};
    double scaled = fabs(value) * powers_of_ten[decimals] + 0.5;
    if (!(scaled < 1e18)) return at + snprintf(at, DECIMAL_SIZE, "%.17g", value);

    uint64_t digits = (uint64_t)scaled;
    if (value < 0 && digits > 0) *at++ = '-';
    for (; decimals > 0 && digits % 10 == 0; decimals--) digits /= 10;

    char reversed[DECIMAL_SIZE];
    int count = 0;
    for (; digits > 0 || count <= decimals; digits /= 10) reversed[count++] = (char)('0' + digits % 10);
    while (count > 0) {
        if (count == decimals) *at++ = '.';
        *at++ = reversed[--count];
    }
    return at;
}

const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
