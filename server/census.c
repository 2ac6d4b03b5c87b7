#include "census.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Every address here is IPv6, with IPv4 as ::ffff:A.B.C.D. */
enum { V4_OFFSET = 12 };
static const struct in6_addr v4_prefix = {.s6_addr = {[10] = 0xff, 0xff}};

static bool parse_address(const char *text, size_t size, struct in6_addr *address)
{
    char copy[64];
    if (size >= sizeof copy)
        return false;
    snprintf(copy, sizeof copy, "%.*s", (int)size, text);
    char *start = copy + strspn(copy, " \t");
    start[strcspn(start, " \t")] = '\0';
    *address = v4_prefix;
    return inet_pton(AF_INET, start, address->s6_addr + V4_OFFSET) == 1 ||
           inet_pton(AF_INET6, start, address) == 1;
}

/* Reads ADDRESS or ADDRESS/BITS, which a comma or the text's end follows. */
static bool parse_range(const char *text, size_t size, cc_address_range *range)
{
    const char *slash = memchr(text, '/', size);
    range->fixed_bits = 128;
    if (!slash)
        return parse_address(text, size, &range->address);
    size_t address_size = (size_t)(slash - text), digits = strspn(slash + 1, "0123456789");
    const char *rest = slash + 1 + digits;
    if (digits < 1 || digits > 3 || rest + strspn(rest, " \t") != text + size)
        return false;
    range->fixed_bits =
        (unsigned)strtoul(slash + 1, NULL, 10) + (memchr(text, ':', address_size) ? 0 : 8 * V4_OFFSET);
    return range->fixed_bits <= 128 && parse_address(text, address_size, &range->address);
}

static bool is_in_range(const struct in6_addr *address, const cc_address_range *range)
{
    unsigned bytes = range->fixed_bits / 8, bits = range->fixed_bits % 8;
    return !memcmp(address, &range->address, bytes) &&
           (!bits || !((address->s6_addr[bytes] ^ range->address.s6_addr[bytes]) >> (8 - bits)));
}

bool cc_census_trust(cc_census *census, const char *proxies, cc_error *error)
{
    for (const char *at = proxies; at;) {
        size_t size = strcspn(at, ",");
        if (census->proxy_count == CC_CENSUS_MOST_PROXIES ||
            !parse_range(at, size, &census->proxies[census->proxy_count++]))
            return cc_fail(error,
                           "--trusted-proxy (CONICAST_TRUSTED_PROXY) takes up to %d IP addresses, or ranges "
                           "such as 10.0.0.0/8, with commas between, got \"%s\"",
                           CC_CENSUS_MOST_PROXIES, proxies);
        at = at[size] ? at + size + 1 : NULL;
    }
    return true;
}

void cc_census_free(cc_census *census)
{
    cc_map_free(&census->sockets.count_of_key);
    cc_map_free(&census->viewers.count_of_key);
}

static cc_peer peer_at(const cc_census *census, const struct in6_addr *address)
{
    cc_peer peer = {0};
    bool is_v4 = !memcmp(address, &v4_prefix, V4_OFFSET);
    const uint8_t *bytes = address->s6_addr + (is_v4 ? V4_OFFSET : 0);
    inet_ntop(is_v4 ? AF_INET : AF_INET6, bytes, peer.name, sizeof peer.name);
    for (size_t i = 0; i < census->proxy_count; i++)
        peer.is_proxy |= is_in_range(address, &census->proxies[i]);
    if (peer.is_proxy || (is_v4 ? bytes[0] == 127 : !memcmp(address, &in6addr_loopback, sizeof *address)))
        return peer;
    /* One IPv6 subscriber has a whole /64. No routed one starts with the zeros that IPv4's keys do. */
    for (int i = 0; i < (is_v4 ? 4 : 8); i++)
        peer.key = peer.key << 8 | bytes[i];
    return peer;
}

static bool read_end(int socket, bool is_far, struct in6_addr *address)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } end = {.v6 = {0}};
    socklen_t size_bytes = sizeof end;
    if (is_far ? getpeername(socket, &end.any, &size_bytes) : getsockname(socket, &end.any, &size_bytes))
        return false;
    *address = end.any.sa_family == AF_INET6 ? end.v6.sin6_addr : v4_prefix;
    if (end.any.sa_family == AF_INET)
        memcpy(address->s6_addr + V4_OFFSET, &end.v4.sin_addr, sizeof end.v4.sin_addr);
    return true;
}

bool cc_census_identify(const cc_census *census, int socket, cc_peer *peer)
{
    struct in6_addr far, near;
    if (!read_end(socket, true, &far) || !read_end(socket, false, &near))
        return false;
    *peer = peer_at(census, &far);
    if (!memcmp(&far, &near, sizeof far))
        peer->key = 0;
    return true;
}

/* Some proxies write A.B.C.D:PORT or [IPV6]:PORT. */
static bool parse_forwarded(const char *text, size_t size, struct in6_addr *address)
{
    const char *opening = memchr(text, '[', size), *closing = memrchr(text, ']', size);
    if (opening && closing && opening < closing)
        return parse_address(opening + 1, (size_t)(closing - opening - 1), address);
    const char *colon = memchr(text, ':', size);
    return parse_address(text, size, address) ||
           (colon && parse_address(text, (size_t)(colon - text), address));
}

/* Each proxy adds at the end, and whatever precedes the last trusted one's entry is the client's own word. */
void cc_census_follow(const cc_census *census, const char *forwarded_for, cc_peer *peer)
{
    for (size_t end = strlen(forwarded_for); end && peer->is_proxy;) {
        const char *comma = memrchr(forwarded_for, ',', end), *start = comma ? comma + 1 : forwarded_for;
        struct in6_addr address;
        if (!parse_forwarded(start, (size_t)(forwarded_for + end - start), &address))
            return;
        *peer = peer_at(census, &address);
        end = comma ? (size_t)(comma - forwarded_for) : 0;
    }
}

bool cc_tally_add(cc_tally *tally, const cc_peer *peer, uint64_t most)
{
    if (peer->key) {
        uint32_t count = cc_map_get(&tally->count_of_key, peer->key);
        count = count == CC_NONE ? 0 : count;
        if (count >= most || !cc_map_put(&tally->count_of_key, peer->key, count + 1))
            return false;
    }
    tally->total++;
    return true;
}

void cc_tally_remove(cc_tally *tally, const cc_peer *peer)
{
    tally->total--;
    if (!peer->key)
        return;
    uint32_t count = cc_map_get(&tally->count_of_key, peer->key);
    /* With the key removed first, putting it back cannot need memory. */
    cc_map_remove(&tally->count_of_key, peer->key);
    if (count > 1)
        cc_map_put(&tally->count_of_key, peer->key, count - 1);
}
