#include "text/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "text/list.h"

enum { MAX_DIGITS = 100, MAX_EXPONENT = 100000 };

static bool is_one_of(Text text, size_t at, const char *letters) {
    return at < text.size && text.bytes[at] && strchr(letters, text.bytes[at]);
}

static size_t count_digits(Text text, size_t from) {
    size_t end = from;
    while (end < text.size && text.bytes[end] >= '0' && text.bytes[end] <= '9') end++;
    return end - from;
}

// Moves `at` past an exponent, if one is there.
static int take_exponent(Text text, size_t *at) {
    if (!is_one_of(text, *at, "eE")) return 0;
    size_t first = *at + 1 + is_one_of(text, *at + 1, "+-");
    size_t digits = count_digits(text, first);
    int exponent = 0;
    for (size_t i = 0; i < digits && exponent < MAX_EXPONENT; i++)
        exponent = 10 * exponent + text.bytes[first + i] - '0';
    if (digits > 0) *at = first + digits;
    return text.bytes[first - 1] == '-' ? -exponent : exponent;
}

// strtod expects the locale's decimal mark, so it is given the number without one: 12.5 as 125e-1.
bool nf_number_take(Text *text, double *value) {
    size_t sign = is_one_of(*text, 0, "+-");
    size_t whole = count_digits(*text, sign);
    size_t fraction_at = sign + whole + is_one_of(*text, sign + whole, ".");
    size_t fraction = count_digits(*text, fraction_at);
    if (whole + fraction == 0 || whole + fraction > MAX_DIGITS) return false;
    size_t end = fraction_at + fraction;
    int exponent = take_exponent(*text, &end) - (int)fraction;

    char plain[MAX_DIGITS + 16];
    (void)snprintf(plain, sizeof plain, "%.*s%.*se%d", (int)(sign + whole), text->bytes, (int)fraction,
                   text->bytes + fraction_at, exponent);
    *value = strtod(plain, NULL) + 0.0; // adding zero turns -0 into 0, which would otherwise hash differently
    *text = (Text){text->bytes + end, text->size - end};
    return isfinite(*value);
}

bool nf_number_parse(Text text, double *value) {
    return nf_number_take(&text, value) && text.size == 0;
}

const char *nf_number_advice(Text text) {
    double value = 0;
    bool has_comma = nf_number_take(&text, &value) && is_one_of(text, 0, ",") && count_digits(text, 1) > 0;
    return has_comma ? "; write decimals with a point, and no commas" : "";
}

bool nf_clock_parse(const char *text, double *seconds) {
    static const double units[] = {1, 60, 3600, 86400};
    double parts[COUNT_OF(units)];
    size_t count = 0;
    Text rest = {text, strlen(text)};
    while (count < COUNT_OF(units) && nf_number_take(&rest, &parts[count]) && ++count && rest.size &&
           *rest.bytes == ':') {
        rest = (Text){rest.bytes + 1, rest.size - 1};
    }
    *seconds = 0;
    for (size_t i = 0; i < count; i++) *seconds += parts[i] * units[count - 1 - i];
    return count >= 3 && rest.size == 0;
}
