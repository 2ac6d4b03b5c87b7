#include "client/load/path.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "client/load/csv.h"
#include "proto/words.h"

enum { COLUMNS = 11, MAX_SHOWN = 40 };

static const char *const column_names[COLUMNS] = {"t",      "eye_x", "eye_y", "eye_z", "look_x", "look_y",
                                                  "look_z", "up_x",  "up_y",  "up_z",  "fov"};

typedef struct key {
    double values[COLUMNS]; /* in the order of the names */
} key;

typedef struct header {
    size_t position[COLUMNS]; /* of each column among a row's fields, from 1; 0 when it is missing */
    size_t found, width;
    const char *repeated;
    unsigned line;
} header;

typedef struct reader {
    cc_csv csv;
    header header;
    char decimal_mark; /* the first that was met, or 0 */
    unsigned line;     /* where the row being read starts */
    cc_wire_error cause;
} reader;

/* "Eye X" and "eye-x" are both eye_x. */
static bool is_named(cc_wire_text field, const char *name)
{
    if ((size_t)field.size != strlen(name))
        return false;
    for (int i = 0; i < field.size; i++) {
        int letter = tolower((unsigned char)field.bytes[i]);
        if ((letter == ' ' || letter == '-' ? '_' : letter) != name[i])
            return false;
    }
    return true;
}

static header read_as_header(cc_csv *csv)
{
    header row = {.line = csv->line};
    for (bool has_more = true; has_more;) {
        cc_wire_text field;
        has_more = cc_csv_field(csv, &field);
        row.width++;
        for (size_t column = 0; column < COLUMNS; column++) {
            if (!is_named(field, column_names[column]))
                continue;
            if (row.position[column])
                row.repeated = column_names[column];
            else
                row.found++;
            row.position[column] = row.width;
        }
    }
    return row;
}

/* The header is the row, under whichever separator, that names the most columns. Titles may precede it. */
static bool find_header(reader *r)
{
    const cc_csv start = r->csv;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        cc_csv csv = start;
        csv.separator = *separator;
        while (csv.at < csv.end && r->header.found < COLUMNS) {
            header row = read_as_header(&csv);
            if (row.found > r->header.found) {
                r->header = row;
                r->csv = csv;
            }
        }
    }
    if (r->header.found == 0)
        return cc_wire_fail(
            &r->cause, "expected the header t,eye_x,eye_y,eye_z,look_x,look_y,look_z,up_x,up_y,up_z,fov");
    r->line = r->header.line;
    for (size_t column = 0; column < COLUMNS; column++)
        if (!r->header.position[column])
            return cc_wire_fail(&r->cause, "the header has no column \"%s\"", column_names[column]);
    return !r->header.repeated || cc_wire_fail(&r->cause, "the header has \"%s\" twice", r->header.repeated);
}

/* Spreadsheets that do not separate with commas may write decimal commas. A file that has both marks could be
 * grouping thousands with either, so it is refused. */
static bool read_number(reader *r, cc_wire_text field, const char *name, double *number)
{
    char text[400];
    snprintf(text, sizeof text, "%.*s", field.size, field.bytes);
    char *mark = strpbrk(text, r->csv.separator == ',' ? "." : ".,");
    if (mark && r->decimal_mark && *mark != r->decimal_mark)
        return cc_wire_fail(&r->cause,
                            "%s is \"%.*s\", but earlier numbers have \"%c\" as their decimal mark", name,
                            MAX_SHOWN, text, r->decimal_mark);
    if (mark) {
        r->decimal_mark = *mark;
        *mark = '.';
    }
    if ((size_t)field.size < sizeof text && cc_word_number(text, (size_t)field.size, number))
        return true;
    int shown = (int)strcspn(text, "\r\n");
    return cc_wire_fail(&r->cause, "%s must be a number such as -1.5, got \"%.*s\"", name,
                        shown < MAX_SHOWN ? shown : MAX_SHOWN, field.bytes);
}

static cc_wire_pose pose_of(const key *row)
{
    const double *v = row->values;
    return (cc_wire_pose){{v[1], v[2], v[3]}, {v[4], v[5], v[6]}, {v[7], v[8], v[9]}, v[10]};
}

static const key *keys_of(const cc_path *path, size_t *count)
{
    *count = path->keys.size / sizeof(key);
    return (const key *)path->keys.bytes;
}

static bool add_key(reader *r, cc_path *path, const cc_wire_text fields[COLUMNS])
{
    key row = {0};
    for (size_t column = 0; column < COLUMNS; column++)
        if (!read_number(r, fields[column], column_names[column], &row.values[column]))
            return false;
    size_t count;
    const key *keys = keys_of(path, &count);
    if (count && row.values[0] < keys[count - 1].values[0])
        return cc_wire_fail(&r->cause, "t goes back from %g to %g; sort the rows by time",
                            keys[count - 1].values[0], row.values[0]);
    cc_wire_pose pose = pose_of(&row);
    return cc_wire_pose_check(&pose, &r->cause) &&
           (cc_wire_buffer_append(&path->keys, &row, sizeof row) || cc_wire_fail(&r->cause, "out of memory"));
}

/* Skips a row that is empty or starts with "# ". The space tells a comment from a spreadsheet's #REF!. */
static bool read_row(reader *r, cc_path *path)
{
    cc_wire_text fields[COLUMNS], field;
    for (size_t column = 0; column < COLUMNS; column++)
        fields[column] = cc_wire_text_of("");
    r->line = r->csv.line;
    bool is_comment = r->csv.end - r->csv.at >= 2 && memcmp(r->csv.at, "# ", 2) == 0;
    size_t width = 0, last_filled = 0;
    for (bool has_more = true; has_more;) {
        has_more = cc_csv_field(&r->csv, &field);
        width++;
        last_filled = field.size ? width : last_filled;
        for (size_t column = 0; column < COLUMNS; column++)
            if (r->header.position[column] == width)
                fields[column] = field;
    }
    if (is_comment || last_filled == 0)
        return true;
    if (last_filled > r->header.width)
        return cc_wire_fail(
            &r->cause, "the row has %zu fields, but the header has %zu%s", last_filled, r->header.width,
            r->csv.separator == ',' ? "; decimal commas need semicolons between the fields" : "");
    return add_key(r, path, fields);
}

bool cc_path_parse(cc_path *path, const char *name, cc_wire_buffer *text, cc_wire_error *error)
{
    *path = (cc_path){0};
    reader r = {.line = 1};
    bool is_valid = cc_csv_open(&r.csv, text, &r.cause) && find_header(&r);
    while (is_valid && r.csv.at < r.csv.end)
        is_valid = read_row(&r, path);
    if (is_valid && path->keys.size == 0)
        is_valid = cc_wire_fail(&r.cause, "there are no rows below the header");
    return is_valid || cc_wire_fail(error, "%s:%u: %s", name, r.line, r.cause.message);
}

bool cc_path_load(cc_path *path, const char *file_name, cc_wire_error *error)
{
    *path = (cc_path){0};
    cc_wire_buffer text = {0};
    bool is_valid = cc_csv_load(file_name, &text, error) && cc_path_parse(path, file_name, &text, error);
    cc_wire_buffer_free(&text);
    return is_valid;
}

void cc_path_free(cc_path *path)
{
    cc_wire_buffer_free(&path->keys);
}

double cc_path_seconds(const cc_path *path)
{
    size_t count;
    const key *keys = keys_of(path, &count);
    return keys[count - 1].values[0] - keys[0].values[0];
}

cc_wire_pose cc_path_pose(const cc_path *path, double seconds)
{
    size_t count;
    const key *keys = keys_of(path, &count);
    double length = cc_path_seconds(path),
           time = keys[0].values[0] + (length > 0 ? fmod(seconds, length) : 0);
    size_t before = 0, after = count - 1;
    while (after - before > 1) {
        size_t middle = before + (after - before) / 2;
        if (keys[middle].values[0] <= time)
            before = middle;
        else
            after = middle;
    }
    key row = keys[before];
    double gap = keys[after].values[0] - row.values[0], share = gap > 0 ? (time - row.values[0]) / gap : 0;
    /* In this form, equal rows give exactly equal poses, so a resting camera is not sent again. */
    for (size_t column = 0; column < COLUMNS; column++)
        row.values[column] += share * (keys[after].values[column] - row.values[column]);
    return pose_of(&row);
}
