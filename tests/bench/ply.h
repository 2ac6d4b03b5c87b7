/* Reads the snapshots that conicast-load writes, and no other kind of PLY. */
#ifndef CC_BENCH_PLY_H
#define CC_BENCH_PLY_H

#include "base/error.h"
#include "bench/embree.h"

/* Gives a triangle geometry its vertices and indices. */
bool cc_bench_ply_read(const char *path, RTCGeometry triangles, cc_error *error);

#endif
