/* From a world to a document, leaving out what is at its default. */
#ifndef CC_FORMATS_WORLD_WRITE_H
#define CC_FORMATS_WORLD_WRITE_H

#include "formats/document.h"
#include "world/world.h"

/* Fills an empty `document`, which borrows the world's names. */
bool cc_world_write(const cc_world *world, cc_document *document);

#endif
