/* What to show of a molecule: a part's `molecule` key, and the option --molecule. */
#ifndef CC_FORMATS_MOLECULE_OPTIONS_H
#define CC_FORMATS_MOLECULE_OPTIONS_H

#include "base/error.h"

enum { CC_MOLECULE_ID_BYTES = 64 };

/* Zeroed for the defaults. */
typedef struct cc_molecule_options {
    bool is_given; /* a file that is not a molecule is then refused */
    bool has_sticks, is_colored_by_chain;
    /* As the file names them, or empty. */
    char model[CC_MOLECULE_ID_BYTES], conformer[CC_MOLECULE_ID_BYTES], assembly[CC_MOLECULE_ID_BYTES];
} cc_molecule_options;

extern const char *const cc_molecule_keys[]; /* ends with NULL */

/* Each adds to `options`. The first reads "KEY=VALUE,KEY=VALUE", and the second a mapping, if there is one.
 */
struct cc_field;
bool cc_molecule_options_parse(const char *pairs, cc_molecule_options *options, cc_error *error);
bool cc_molecule_options_read(const struct cc_field *field, cc_molecule_options *options, cc_error *error);

#endif
