/* Stands for this whole folder in a build without NATS. */
#include "replica/replica.h"

bool cc_replica_start(cc_replica **replica, cc_service *service, cc_error *error)
{
    (void)service;
    *replica = NULL;
    return cc_fail(error, "--nats needs a conicast that was built with CONICAST_NATS=ON");
}

void cc_replica_close(cc_replica *replica)
{
    (void)replica;
}

void cc_replica_free(cc_replica *replica)
{
    (void)replica;
}
