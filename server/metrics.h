/* What /metrics reports. Loop thread only. */
#ifndef CC_SERVER_METRICS_H
#define CC_SERVER_METRICS_H

#include <stddef.h>
#include <stdint.h>

/* Why a client was turned away. */
typedef enum cc_cause {
    CC_CAUSE_TOKEN,
    CC_CAUSE_HOST,
    CC_CAUSE_ORIGIN,
    CC_CAUSE_VIEWERS,
    CC_CAUSE_ADDRESS,
    CC_CAUSE_RATE,
    CC_CAUSE_SIZE,
    CC_CAUSE_TIMEOUT,
    CC_CAUSE_PROTOCOL,
    CC_CAUSE_SERVER,
    CC_CAUSE_COUNT
} cc_cause;

enum { CC_METRICS_BUCKETS = 12 };

/* Starts zeroed. */
typedef struct cc_metrics {
    uint64_t rays, updates, sent_bytes, received_bytes, refusals[CC_CAUSE_COUNT];
    uint64_t steps, steps_by_delay[CC_METRICS_BUCKETS];
    double delay_seconds, work_seconds;
} cc_metrics;

/* `delay_seconds` is how long the step waited for a worker. */
void cc_metrics_count_step(cc_metrics *metrics, double delay_seconds, double work_seconds, uint64_t rays);

/* Counts a refusal and logs it. */
void cc_metrics_note_refusal(cc_metrics *metrics, cc_cause cause, const char *peer, const char *reason);

struct cc_service;

/* Prometheus's text format, for free(). NULL when memory runs out. */
char *cc_metrics_describe(const struct cc_service *service);

#endif
