#include "base/map.h"

#include <stdlib.h>
#include <string.h>

struct __attribute__((packed)) cc_map_slot {
    uint64_t key;
    uint32_t value;
};

static size_t home_of(const cc_map *map, uint64_t key)
{
    return (size_t)((key ^ key >> 32) * 0x9e3779b97f4a7c15U >> 32) & (map->capacity - 1);
}

/* The slot that holds `key`, or the empty one where it would go. */
static size_t slot_of(const cc_map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->slots[at].value != CC_NONE && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return at;
}

static bool grow(cc_map *map)
{
    cc_map grown = {.capacity = map->capacity ? map->capacity * 2 : 16, .count = map->count};
    grown.slots = malloc(grown.capacity * sizeof *grown.slots);
    if (!grown.slots)
        return false;
    memset(grown.slots, 0xff, grown.capacity * sizeof *grown.slots);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value != CC_NONE)
            grown.slots[slot_of(&grown, map->slots[i].key)] = map->slots[i];
    free(map->slots);
    *map = grown;
    return true;
}

uint32_t cc_map_get(const cc_map *map, uint64_t key)
{
    return map->count ? map->slots[slot_of(map, key)].value : CC_NONE;
}

void cc_map_prefetch(const cc_map *map, uint64_t key)
{
    if (map->count)
        __builtin_prefetch(&map->slots[home_of(map, key)]);
}

bool cc_map_put(cc_map *map, uint64_t key, uint32_t value)
{
    if ((map->count + 1) * 3 > map->capacity * 2 && !grow(map))
        return false;
    struct cc_map_slot *slot = &map->slots[slot_of(map, key)];
    map->count += slot->value == CC_NONE;
    *slot = (struct cc_map_slot){key, value};
    return true;
}

void cc_map_remove(cc_map *map, uint64_t key)
{
    if (!map->count)
        return;
    size_t mask = map->capacity - 1, hole = slot_of(map, key);
    if (map->slots[hole].value == CC_NONE)
        return;
    /* Later members of the run move back, so that no probe stops early at the hole. */
    for (size_t at = (hole + 1) & mask; map->slots[at].value != CC_NONE; at = (at + 1) & mask) {
        if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].value = CC_NONE;
    map->count--;
}

void cc_map_clear(cc_map *map)
{
    if (map->count)
        memset(map->slots, 0xff, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void cc_map_free(cc_map *map)
{
    free(map->slots);
    *map = (cc_map){0};
}

uint64_t cc_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < 8 ? size - at : 8);
        hash = cc_hash(hash, word);
    }
    return cc_hash(hash, size);
}
