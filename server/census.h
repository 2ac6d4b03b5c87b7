/* Counts sockets and viewers by the address that they come from. Loop thread only. */
#ifndef CC_SERVER_CENSUS_H
#define CC_SERVER_CENSUS_H

#include <netinet/in.h>

#include "base/error.h"
#include "base/map.h"

enum { CC_CENSUS_MOST_PROXIES = 16 };

typedef struct cc_peer {
    char name[INET6_ADDRSTRLEN];
    uint64_t key; /* an IPv4 address or an IPv6 /64; 0 for a peer that no limit applies to */
    bool is_proxy;
} cc_peer;

typedef struct cc_tally {
    uint64_t total;
    cc_map count_of_key;
} cc_tally;

typedef struct cc_address_range {
    struct in6_addr address;
    unsigned fixed_bits; /* of the 128 */
} cc_address_range;

/* Starts zeroed. */
typedef struct cc_census {
    cc_tally sockets, viewers;
    cc_address_range proxies[CC_CENSUS_MOST_PROXIES];
    size_t proxy_count;
} cc_census;

/* `proxies` is IP addresses or CIDR ranges with commas between, or NULL. */
bool cc_census_trust(cc_census *census, const char *proxies, cc_error *error);
void cc_census_free(cc_census *census);

/* Who is at the other end of a socket. This machine and trusted proxies are exempt from limits. */
bool cc_census_identify(const cc_census *census, int socket, cc_peer *peer);

/* If `peer` is a trusted proxy, replaces it by the client that this X-Forwarded-For names. */
void cc_census_follow(const cc_census *census, const char *forwarded_for, cc_peer *peer);

/* False, and nothing is counted, if the peer's address already has `most`, or memory runs out. */
bool cc_tally_add(cc_tally *tally, const cc_peer *peer, uint64_t most);
void cc_tally_remove(cc_tally *tally, const cc_peer *peer);

#endif
