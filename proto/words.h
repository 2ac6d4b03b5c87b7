/* Reads single words that people typed. Link conicast_options. */
#ifndef CC_PROTO_WORDS_H
#define CC_PROTO_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Reads a finite decimal number that fills `size` bytes of `text`, in any locale. Blanks may surround it. */
bool cc_word_number(const char *text, size_t size, double *number);

/* The one of `names`, which ends with NULL, that `word` is probably a misspelling of; else NULL. */
const char *cc_word_suggest(const char *word, const char *const *names);

#endif
