/* Changing bytes at random seldom leaves a text whole enough to be built. Changing a number does. */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

static const char *const edges[] = {"0",
                                    "-0",
                                    "1",
                                    "-1",
                                    "2",
                                    "3",
                                    "0.5",
                                    "90",
                                    "180",
                                    "360",
                                    "1e-7",
                                    "1e-15",
                                    "1e-20",
                                    "1e-40",
                                    "1e-100",
                                    "1e-160",
                                    "1e-308",
                                    "5e-324",
                                    "1e7",
                                    "1e15",
                                    "1e20",
                                    "1e39",
                                    "9e49",
                                    "-9e49",
                                    "1e100",
                                    "1e160",
                                    "1.7e308",
                                    "-1.7e308",
                                    "256",
                                    "1000",
                                    "65536",
                                    "999999",
                                    "2147483647",
                                    "4294967296",
                                    "9223372036854775807",
                                    "0.9999999999999999"};

static size_t below(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % limit;
}

static bool is_numeric(uint8_t byte)
{
    return isdigit(byte) || byte == '.' || byte == '-' || byte == 'e';
}

/* Replaces the first number from a random place on. One that has spaces before it keeps its last column. */
static size_t change_number(uint8_t *bytes, size_t size, size_t room, uint64_t *state)
{
    size_t start = below(state, size);
    while (start < size && !isdigit(bytes[start]))
        start++;
    size_t end = start;
    while (end < size && is_numeric(bytes[end]))
        end++;
    while (start && is_numeric(bytes[start - 1]))
        start--;
    const char *edge = edges[below(state, sizeof edges / sizeof *edges)];
    size_t length = strlen(edge);
    while (end - start < length && start > 1 && bytes[start - 1] == ' ' && bytes[start - 2] == ' ')
        start--;
    size_t width = start && bytes[start - 1] == ' ' && end - start > length ? end - start : length;
    if (size - (end - start) + width > room)
        return size;
    memmove(bytes + start + width, bytes + end, size - end);
    memset(bytes + start, ' ', width);
    memcpy(bytes + start + width - length, edge, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return size - (end - start) + width;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    uint64_t state = seed;
    bool is_text = size && isascii(*bytes);
    return is_text && below(&state, 2) ? change_number(bytes, size, room, &state)
                                       : LLVMFuzzerMutate(bytes, size, room);
}
