/* First in, first out, through each item's own `next`. A zeroed queue is empty. */
#ifndef CC_SERVER_QUEUE_H
#define CC_SERVER_QUEUE_H

#define CC_QUEUE(type)                  \
    struct {                            \
        __typeof__(type) *first, *last; \
    }

/* These evaluate their arguments more than once. */
#define cc_queue_push(queue, item)                                                             \
    ((item)->next = NULL, *((queue)->first ? &(queue)->last->next : &(queue)->first) = (item), \
     (queue)->last = (item))

/* Sets `item` to the oldest, or to NULL, and gives that. */
#define cc_queue_pop(queue, item) \
    ((item) = (queue)->first, (queue)->first = (item) ? (item)->next : NULL, (item))

#endif
