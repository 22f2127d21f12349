#include "trace.h"

#include <string.h>

#include "number.h"

#define TIME_DECIMALS 6
#define DECIMALS 4                       // a tenth of a millimetre
#define TEXT_SIZE (2 * NFK_MAX_NAME + 4) // every byte doubled, in quotes, after an apostrophe, before a comma
#define ROW_SIZE (3 * TEXT_SIZE + 11 * (DECIMAL_SIZE + 1))

static char *put_number_cell(char *at, double value, int decimals) {
    at = put_decimal(at, value, decimals);
    *at++ = ',';
    return at;
}

static char *put_text_cell(char *at, const char *text) {
    bool quoted = strpbrk(text, ",\"\r\n") != NULL;
    if (quoted) *at++ = '"';
    // A spreadsheet would run a cell that starts like this as a formula, quoted or not.
    if (*text && strchr("=+-@\t\r", *text)) *at++ = '\'';
    for (size_t i = 0; text[i] && i < NFK_MAX_NAME; i++) {
        if (text[i] == '"') *at++ = '"';
        *at++ = text[i];
    }
    if (quoted) *at++ = '"';
    *at++ = ',';
    return at;
}

void trace_write_header(Output *output) {
    static const char header[] = "t,name,type,x,y,z,fx,fz,speed,length,width,state,pitch,roll\n";
    output_write(output, header, sizeof header - 1);
}

static char *put_body_cells(char *at, const Body *body) {
    char label[LABEL_SIZE];
    char wagon[NFK_MAX_NAME + 1];
    const char *name = name_or_label(body->name, body->id, label);
    if (body->wagon) snprintf(wagon, sizeof wagon, "%.240s/%u", name, body->wagon);
    at = put_text_cell(at, body->wagon ? wagon : name);
    at = put_text_cell(at, body->type);
    at = put_number_cell(at, body->position.x, DECIMALS);
    at = put_number_cell(at, body->position.y, DECIMALS);
    at = put_number_cell(at, body->position.z, DECIMALS);
    at = put_number_cell(at, body->facing_x, DECIMALS);
    at = put_number_cell(at, body->facing_z, DECIMALS);
    at = put_number_cell(at, body->speed, DECIMALS);
    at = put_number_cell(at, body->length, DECIMALS);
    at = put_number_cell(at, body->width, DECIMALS);
    at = put_text_cell(at, body->state);
    at = put_number_cell(at, body->pitch, DECIMALS);
    return put_number_cell(at, body->roll, DECIMALS);
}

void trace_write_rows(Output *output, double time, const Bodies *bodies) {
    char row[ROW_SIZE];
    char *after_time = put_number_cell(row, time, TIME_DECIMALS);
    for (size_t i = 0; i < bodies->count; i++) {
        char *end = put_body_cells(after_time, &bodies->items[i]);
        end[-1] = '\n';
        output_write(output, row, (size_t)(end - row));
    }
}
