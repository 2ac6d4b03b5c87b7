/* Private to the simulator: what its thread and the loop share. */
#ifndef CC_SERVER_SIMULATOR_PARTS_H
#define CC_SERVER_SIMULATOR_PARTS_H

#include "clock.h"
#include "queue.h"
#include "simulator.h"

typedef struct edition {
    cc_scene *scene; /* NULL for none */
    uint64_t number;
} edition;

typedef CC_QUEUE(cc_body_job) queue;
typedef CC_LIST(cc_body_record) record_list;
typedef CC_LIST(cc_gesture) gesture_list;
typedef CC_LIST(cc_holding) holding_list;

struct cc_simulator {
    cc_simulator_listener listener;
    cc_events *events;
    uv_async_t news;
    uv_thread_t thread;
    bool must_join; /* this and the next two are the loop's */
    size_t job_count;
    uint64_t told_event;
    double epoch_seconds; /* this and the next are set while there is no thread */
    const cc_relay *relay;

    uv_mutex_t lock; /* guards the rest */
    uv_cond_t wake;
    bool is_running, is_stopping;
    edition snapshot, shown; /* on their way to the thread, and from it */
    gesture_list gestures;
    holding_list holdings;
    record_list records;
    double lead_until_seconds;
    queue waiting, done;
    cc_pace pace;
};

/* With the lock held. */
static inline bool cc_simulator_leads(const cc_simulator *simulator)
{
    return !simulator->relay || cc_clock_seconds() < simulator->lead_until_seconds;
}

void cc_simulator_run(void *argument); /* the thread, which is given the simulator */

#endif
