/* Eric Haines's Neutral File Format. */
#ifndef CC_FORMATS_NFF_H
#define CC_FORMATS_NFF_H

#include "formats/formats.h"
#include "formats/text.h"

/* Fills a zeroed `world`. After a failure it is fit only to be freed. */
bool cc_nff_read(cc_text text, const cc_listener *listener, cc_world *world, cc_error *error);

#endif
