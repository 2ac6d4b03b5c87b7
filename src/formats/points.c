#include "formats/points.h"

#include "formats/number.h"
#include "formats/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { AXES = 3, ROLES = AXES + CC_MOST_ANSWERS, MOST_FIELDS = 100000 };

#define ABSENT SIZE_MAX

typedef struct row {
    CC_LIST(cc_text) fields; /* with their quotes and padding */
    cc_text text, ending;
    uint32_t line_count;
    bool is_unclosed;
} row;

typedef struct table {
    const cc_point_question *question;
    FILE *out;
    cc_error *error;
    cc_text rest;
    uint32_t line;
    char separator;    /* 0 until the header is found */
    char decimal_mark; /* the first that was met, or 0 */
    size_t width, answer_count;
    size_t columns[ROLES]; /* of x, y, z and the answers */
    row row;
} table;

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static const char *skip_quoted(const char *at, const char *end, row *into)
{
    for (at++; at < end; at++) {
        into->line_count += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
        if (*at == '"' && (++at == end || *at != '"'))
            return at;
    }
    into->is_unclosed = true;
    return end;
}

/* Reads the next row, and does not move past it. */
static bool split_row(table *csv, char separator)
{
    row *into = &csv->row;
    const char *at = csv->rest.start, *end = csv->rest.end;
    into->fields.count = 0;
    into->line_count = 1;
    into->is_unclosed = false;
    for (;; at++) {
        const char *start = at;
        while (at < end && *at == ' ')
            at++;
        if (at < end && *at == '"')
            at = skip_quoted(at, end, into);
        while (at < end && *at != separator && !is_line_end(*at))
            at++;
        if (into->fields.count == MOST_FIELDS)
            return cc_fail_at(csv->error, csv->line, 0, "the row has too many fields: the limit is %d",
                              MOST_FIELDS);
        if (!cc_list_push(&into->fields, (cc_text){start, at}))
            return cc_fail_memory(csv->error);
        if (at == end || *at != separator)
            break;
    }
    into->text = (cc_text){csv->rest.start, at};
    into->ending = (cc_text){at, at + (at < end) + (end - at > 1 && at[0] == '\r' && at[1] == '\n')};
    return true;
}

static bool is_padding(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '"';
}

static cc_text value_of(cc_text field)
{
    while (field.start < field.end && is_padding(*field.start))
        field.start++;
    while (field.start < field.end && is_padding(field.end[-1]))
        field.end--;
    return field;
}

static bool is_blank_from(const row *line, size_t first)
{
    for (size_t i = first; i < line->fields.count; i++)
        if (value_of(line->fields.items[i]).start != value_of(line->fields.items[i]).end)
            return false;
    return true;
}

static const char *name_of_role(const table *csv, size_t role)
{
    return role < AXES ? (const char *[]){"x", "y", "z"}[role] : csv->question->columns[role - AXES];
}

/* Whether the row names all three axes. `repeated` is then NULL, or a name that it has twice. */
static bool find_columns(table *csv, const char **repeated)
{
    *repeated = NULL;
    for (size_t role = 0; role < AXES + csv->answer_count; role++) {
        const char *name = name_of_role(csv, role);
        csv->columns[role] = ABSENT;
        for (size_t i = 0; i < csv->row.fields.count; i++) {
            cc_text value = value_of(csv->row.fields.items[i]);
            if ((size_t)(value.end - value.start) != strlen(name) || !cc_starts_with_word(value.start, name))
                continue;
            *repeated = csv->columns[role] == ABSENT ? *repeated : name;
            csv->columns[role] = i;
        }
    }
    return csv->columns[0] != ABSENT && csv->columns[1] != ABSENT && csv->columns[2] != ABSENT;
}

static void put(const table *csv, cc_text text)
{
    fwrite(text.start, 1, text.end - text.start, csv->out);
}

static void put_quoted(const table *csv, const char *text)
{
    bool needs_quotes = text[strcspn(text, (char[]){csv->separator, '"', '\r', '\n', '\0'})];
    fputs(needs_quotes ? "\"" : "", csv->out);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', csv->out);
        putc(*text, csv->out);
    }
    fputs(needs_quotes ? "\"" : "", csv->out);
}

static void end_row(table *csv)
{
    const cc_text ending = csv->row.ending;
    put(csv, ending);
    fputs(ending.start == ending.end ? "\n" : "", csv->out);
    csv->rest.start = ending.end;
    csv->line += csv->row.line_count;
}

/* `answers` is NULL for the header, where it leaves the names that are there. */
static void put_row(table *csv, const char *const *answers)
{
    const size_t *columns = csv->columns + AXES;
    for (size_t i = 0; i < csv->width; i++) {
        size_t answer = 0;
        while (answer < csv->answer_count && columns[answer] != i)
            answer++;
        if (i)
            putc(csv->separator, csv->out);
        if (answers && answer < csv->answer_count)
            put_quoted(csv, answers[answer]);
        else if (i < csv->row.fields.count)
            put(csv, csv->row.fields.items[i]);
    }
    for (size_t answer = 0; answer < csv->answer_count; answer++) {
        if (columns[answer] != ABSENT)
            continue;
        putc(csv->separator, csv->out);
        put_quoted(csv, (answers ? answers : csv->question->columns)[answer]);
    }
    end_row(csv);
}

/* Leaves csv->rest at the header, and that in csv->row. */
static bool find_header(table *csv)
{
    enum { MOST_TITLE_LINES = 100 };
    const char *repeated;
    for (; csv->rest.start < csv->rest.end && csv->line <= MOST_TITLE_LINES;
         csv->line += csv->row.line_count) {
        for (const char *separator = ",;\t|"; *separator; separator++) {
            if (!split_row(csv, *separator))
                return false;
            if (!find_columns(csv, &repeated))
                continue;
            csv->separator = *separator;
            csv->width = csv->row.fields.count;
            return !repeated ||
                   cc_fail_at(csv->error, csv->line, 0, "the header has two columns called %s", repeated);
        }
        csv->rest.start = csv->row.ending.end;
    }
    return cc_fail_at(csv->error, 1, 0,
                      "there is no header with the columns x, y and z; begin with the line x,y,z");
}

/* Where commas do not separate fields, one may be the decimal mark. */
static bool scan_coordinate(cc_text value, bool allows_comma, double *number)
{
    char copy[64];
    size_t length = value.end - value.start;
    const char *comma = allows_comma && length <= sizeof copy ? memchr(value.start, ',', length) : NULL;
    if (comma) {
        memcpy(copy, value.start, length);
        copy[comma - value.start] = '.';
    }
    const char *start = comma ? copy : value.start;
    return length && cc_number_scan(start, start + length, number) == start + length && fabs(*number) <= 1e50;
}

/* In a file that has both marks, either could be grouping thousands. */
static bool check_mark(table *csv, size_t axis, cc_text value)
{
    size_t length = value.end - value.start;
    const char *mark = memchr(value.start, ',', length) ? "," : memchr(value.start, '.', length) ? "." : "";
    if (*mark && csv->decimal_mark && *mark != csv->decimal_mark)
        return cc_fail_at(csv->error, csv->line, 0,
                          "%s is \"%s\", but earlier numbers have \"%c\" as their decimal mark",
                          name_of_role(csv, axis), cc_text_excerpt(value).text, csv->decimal_mark);
    if (*mark)
        csv->decimal_mark = *mark;
    return true;
}

static bool read_point(table *csv, cc_vec *point)
{
    if (!is_blank_from(&csv->row, csv->width))
        return cc_fail_at(csv->error, csv->line, 0, "the row has %zu fields, and the header %zu%s",
                          csv->row.fields.count, csv->width,
                          csv->separator == ',' ? "; decimal commas need semicolons between the fields" : "");
    for (size_t axis = 0; axis < AXES; axis++) {
        if (csv->columns[axis] >= csv->row.fields.count)
            return cc_fail_at(csv->error, csv->line, 0, "the row ends before %s", name_of_role(csv, axis));
        cc_text value = value_of(csv->row.fields.items[csv->columns[axis]]);
        if (!scan_coordinate(value, csv->separator != ',', &point->at[axis]))
            return cc_fail_at(csv->error, csv->line, 0, "%s must be a number within 1e50, got \"%s\"",
                              name_of_role(csv, axis), cc_text_excerpt(value).text);
        if (!check_mark(csv, axis, value))
            return false;
    }
    return true;
}

/* A spreadsheet's #N/A or #DIV/0! is no comment, but a value that is missing. */
static bool is_comment(const row *line, size_t width)
{
    cc_text first = line->fields.items[0];
    if (first.start == first.end || *first.start != '#')
        return false;
    return line->fields.count != width || first.end - first.start < 2 || first.start[1] < 'A' ||
           first.start[1] > 'Z';
}

static bool answer_row(table *csv)
{
    if (!split_row(csv, csv->separator))
        return false;
    if (csv->row.is_unclosed)
        return cc_fail_at(csv->error, csv->line, 0, "a quote is never closed");
    if (is_blank_from(&csv->row, 0) || is_comment(&csv->row, csv->width)) {
        put(csv, csv->row.text);
        end_row(csv);
        return true;
    }
    cc_vec point = {0};
    const char *answers[CC_MOST_ANSWERS] = {0};
    if (!read_point(csv, &point))
        return false;
    csv->question->answer(csv->question->context, point, answers);
    put_row(csv, answers);
    return true;
}

static bool read_stream(FILE *in, cc_bytes *bytes, cc_error *error)
{
    enum { PIECE_BYTES = 1 << 16 };
    do {
        if (!cc_list_reserve(bytes, PIECE_BYTES))
            return cc_fail_memory(error);
        bytes->count += fread(bytes->items + bytes->count, 1, PIECE_BYTES, in);
        if (ferror(in))
            return cc_fail(error, "cannot read it: %s", strerror(errno));
    } while (!feof(in) && bytes->count <= CC_MOST_FILE_BYTES);
    return cc_size_check(bytes->count, error);
}

static bool answer_table(table *csv)
{
    const char *start = csv->rest.start;
    if (!find_header(csv))
        return false;
    put(csv, (cc_text){start, csv->rest.start});
    put_row(csv, NULL);
    while (csv->rest.start < csv->rest.end)
        if (!answer_row(csv))
            return false;
    return true;
}

bool cc_points_answer(FILE *in, FILE *out, const cc_point_question *question, cc_error *error)
{
    table csv = {question, out, error, .line = 1};
    while (csv.answer_count < CC_MOST_ANSWERS && question->columns[csv.answer_count])
        csv.answer_count++;
    cc_bytes bytes = {0}, decoded = {0};
    bool ok = read_stream(in, &bytes, error);
    if (ok) {
        csv.rest = (cc_text){bytes.items, bytes.items + bytes.count};
        ok = cc_text_decode(&csv.rest, &decoded, error) && answer_table(&csv);
    }
    free(csv.row.fields.items);
    free(bytes.items);
    free(decoded.items);
    return ok;
}
