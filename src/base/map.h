/* A hash table from 64-bit keys to 32-bit values. A zeroed map is empty. */
#ifndef CC_BASE_MAP_H
#define CC_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CC_NONE UINT32_MAX /* no index; the one value that a map cannot hold */

typedef struct cc_map {
    struct cc_map_slot *slots;
    size_t count, capacity;
} cc_map;

uint32_t cc_map_get(const cc_map *map, uint64_t key);       /* CC_NONE when absent */
bool cc_map_put(cc_map *map, uint64_t key, uint32_t value); /* false when memory runs out */
void cc_map_prefetch(const cc_map *map, uint64_t key);      /* a hint that it will soon be looked up */
void cc_map_remove(cc_map *map, uint64_t key);
void cc_map_clear(cc_map *map); /* keeps its memory */
void cc_map_free(cc_map *map);

/* Folds more data into a running hash, which may start from any number. Not for secrets. */
uint64_t cc_hash_bytes(uint64_t hash, const void *bytes, size_t size);

static inline uint64_t cc_hash(uint64_t hash, uint64_t word)
{
    /* The multipliers and shifts are those of Steele, Lea and Flood's SplitMix64. */
    uint64_t mixed = (hash << 23 | hash >> 41) * 0x9e3779b97f4a7c15U + word + 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

#endif
