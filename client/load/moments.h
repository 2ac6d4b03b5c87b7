/* --snapshot-at and --snapshots: which moments to keep, and the files that they go to. */
#ifndef CC_LOAD_MOMENTS_H
#define CC_LOAD_MOMENTS_H

#include "client/load/crowd.h"

/* Sets the crowd's moments from "T,T", which must outlive them. */
bool cc_moments_parse(cc_crowd *crowd, const char *list, cc_wire_error *error);

/* Makes the folder and its parents, so that a bad one is found before the run. */
bool cc_moments_prepare(const char *folder, cc_wire_error *error);

/* Writes FOLDER/T.ply. */
bool cc_moment_write(const cc_moment *moment, const char *folder, cc_wire_error *error);

void cc_moments_free(cc_crowd *crowd);

#endif
