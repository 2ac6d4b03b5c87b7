#include "replica/replica.h"

#include <stdlib.h>

#include "replica/bodies.h"
#include "replica/bus.h"
#include "replica/guests.h"
#include "replica/ledger.h"

struct cc_replica {
    cc_bus *bus;
    cc_ledger *ledger;
    cc_guests *guests;
    cc_bodies *bodies;
};

bool cc_replica_start(cc_replica **replica, cc_service *service, cc_error *error)
{
    const cc_server_options *options = service->options;
    cc_replica *self = *replica = calloc(1, sizeof *self);
    if (!self)
        return cc_fail_memory(error);
    if (options->state_path)
        return cc_fail(error, "--state cannot be used with --nats, which keeps the edits itself");
    self->bus = cc_bus_open(service->loop, options->nats_urls, options->nats_world, error);
    if (!self->bus || !cc_ledger_start(&self->ledger, service, self->bus, error))
        return false;
    if (!(self->bodies = cc_bodies_start(service, self->bus, error)))
        return false;
    cc_stage_set_replica(service->stage, cc_bus_replica_id(self->bus));
    if (!(self->guests = cc_guests_start(service->loop, self->bus, cc_stage_crowd(service->stage))))
        return cc_fail_memory(error);
    return true;
}

void cc_replica_close(cc_replica *replica)
{
    if (!replica)
        return;
    cc_ledger_close(replica->ledger);
    cc_bodies_close(replica->bodies);
    cc_guests_close(replica->guests);
    cc_bus_close(replica->bus);
}

void cc_replica_free(cc_replica *replica)
{
    if (!replica)
        return;
    cc_ledger_free(replica->ledger);
    cc_bodies_free(replica->bodies);
    cc_guests_free(replica->guests);
    cc_bus_free(replica->bus);
    free(replica);
}
