/* One line on standard error for each event. Safe on any thread. */
#ifndef CC_SERVER_LOG_H
#define CC_SERVER_LOG_H

#include <stdint.h>

typedef enum cc_log_format { CC_LOG_TEXT, CC_LOG_JSON } cc_log_format;
typedef enum cc_log_level { CC_LOG_INFO, CC_LOG_WARNING, CC_LOG_ERROR } cc_log_level;

/* In the enumeration's order, ending with NULL. */
extern const char *const cc_log_format_names[];

/* Call before any thread starts. */
void cc_log_set_format(cc_log_format format);

/* `event` is a fixed word, and `peer` an address or NULL. The message may quote anything but a token.
 * If standard error is full the line is dropped, so that a stuck reader cannot stop the streams. */
void cc_log_event(cc_log_level level, const char *event, const char *peer, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* For the person who ran the command: as text it is the bare message, and it is never dropped. */
void cc_log_remark(cc_log_level level, const char *event, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

uint64_t cc_log_dropped_count(void);

#endif
