/* Spares the rays of a block in which everything that could be hit is already held. */
#ifndef CC_SAMPLE_THRIFT_H
#define CC_SAMPLE_THRIFT_H

#include "sample/patches.h"

/* Looks at the pass's next block. If all that it could hit is held finely enough, notes that as seen, and
 * takes the block as done. If large held leaves only need their distance measured, leaves it a few rays for
 * that. `is_exact` says that their levels must not be guessed. False when memory runs out. */
bool cc_thrift_spare_next(cc_pass *pass, const cc_patches *patches, bool is_exact);

#endif
