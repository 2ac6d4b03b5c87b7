/* Names, numbered in the order that they were added. A zeroed set is empty. */
#ifndef CC_FORMATS_NAMES_H
#define CC_FORMATS_NAMES_H

#include "base/list.h"
#include "base/map.h"

typedef struct cc_names {
    CC_LIST(const char *) list; /* borrowed */
    cc_map by_hash;
} cc_names;

uint32_t cc_names_find(const cc_names *names, const char *name); /* CC_NONE when absent */

/* The name's number, which is the earlier one if it was there already. CC_NONE when memory runs out. */
uint32_t cc_names_add(cc_names *names, const char *name);

/* Gives the name the next number even if it repeats; the first of its kind is the one that is found. False
 * when memory runs out. */
bool cc_names_append(cc_names *names, const char *name);

/* What a misspelt name was meant to be, or NULL. */
const char *cc_names_guess(const cc_names *names, const char *name);

void cc_names_free(cc_names *names);

#endif
