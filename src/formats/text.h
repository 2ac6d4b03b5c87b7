/* Unicode text, and places in it. */
#ifndef CC_FORMATS_TEXT_H
#define CC_FORMATS_TEXT_H

#include "formats/bytes.h"

typedef struct cc_text {
    const char *start, *end;
} cc_text;

/* Drops a byte order mark. After one, UTF-16 or UTF-32 becomes UTF-8, which is kept in the empty `storage`.
 */
bool cc_text_decode(cc_text *text, cc_bytes *storage, cc_error *error);

/* Reads one character and steps past it. Negative, without moving, when the bytes are not UTF-8. */
int32_t cc_utf8_next(const char **at, const char *end);
void cc_utf8_add(cc_bytes *out, uint32_t character);

/* The first byte that is not part of a UTF-8 character, or NULL. */
const char *cc_utf8_find_fault(cc_text text);

/* The character that two UTF-16 units stand for, or 0 if they are not a surrogate pair. */
uint32_t cc_utf16_pair(uint32_t first, uint32_t second);

/* These ignore the locale, unlike tolower() and strncasecmp(): in Turkish, I is not the capital of i. */
int cc_ascii_lower(int letter);
bool cc_starts_with_word(const char *text, const char *lower_case_word); /* in any letter case */

int cc_hex_digit(char digit); /* negative when it is not one */

/* Follows a reader through a text, turning addresses into lines and columns of characters. */
typedef struct cc_text_place {
    const char *at;
    uint32_t line, column;
} cc_text_place;

/* `to` must not lie before place->at, nor between a carriage return and its line feed. */
void cc_text_place_advance(cc_text_place *place, const char *to);

typedef struct cc_excerpt {
    char text[64];
} cc_excerpt;

/* The start of `text`, safe to print on one line of a message. */
cc_excerpt cc_text_excerpt(cc_text text);

#endif
