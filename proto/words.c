#include "proto/words.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORD = 64 };

static locale_t plain_locale;

static void make_plain_locale(void)
{
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

bool cc_word_number(const char *text, size_t size, double *number)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_plain_locale);
    char copy[400], *end;
    if (!plain_locale || size >= sizeof copy)
        return false;
    memcpy(copy, text, size);
    copy[size] = '\0';
    if (strspn(copy, "0123456789+-.eE \t") != size)
        return false;
    *number = strtod_l(copy, &end, plain_locale);
    return end != copy && end[strspn(end, " \t")] == '\0' && isfinite(*number);
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. Both are below MAX_WORD. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strlen(a), columns = strlen(b), cost[MAX_WORD][MAX_WORD] = {{0}};
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j) {
                best = cost[i - 1][j - 1] +
                       (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]));
                size_t gap = 1 + (cost[i - 1][j] < cost[i][j - 1] ? cost[i - 1][j] : cost[i][j - 1]);
                best = gap < best ? gap : best;
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] &&
                cost[i - 2][j - 2] + 1 < best)
                best = cost[i - 2][j - 2] + 1;
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

const char *cc_word_suggest(const char *word, const char *const *names)
{
    const char *best = NULL;
    size_t length = strlen(word), limit = length < 5 ? 2 : 3;
    for (; *names && length < MAX_WORD; names++) {
        if (strlen(*names) >= MAX_WORD)
            continue;
        size_t distance = length >= 3 && strncmp(*names, word, length) == 0 ? 1 : edit_distance(word, *names);
        if (distance < limit) {
            limit = distance;
            best = *names;
        }
    }
    return best;
}
