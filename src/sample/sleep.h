/* A viewer whose view is finished, in a world that is still, keeps only its record of what the client holds.
 */
#ifndef CC_SAMPLE_SLEEP_H
#define CC_SAMPLE_SLEEP_H

#include "sample/viewer.h"

/* Each does nothing if the viewer is already so. One that is asleep must be woken before it does any work. */
void cc_viewer_sleep(cc_viewer *viewer);
bool cc_viewer_wake(cc_viewer *viewer); /* false when memory runs out */

#endif
