/* Tells people and programs how a run went. */
#ifndef CC_LOAD_REPORT_H
#define CC_LOAD_REPORT_H

#include "client/load/crowd.h"

/* One line for a terminal, which each call overwrites. */
void cc_report_progress(const cc_crowd *crowd, double seconds, FILE *out);
void cc_report_clear_progress(FILE *out);

/* Each sorts the records' delays, and is false when memory runs out. */
bool cc_report_text(const cc_crowd *crowd, FILE *out);
bool cc_report_json(const cc_crowd *crowd, FILE *out);

/* The p95 of cc_record_steady_delays() over all viewers, or NAN. False when memory runs out. */
bool cc_report_steady_p95(const cc_crowd *crowd, double *seconds);

/* Pieces of JSON. The second writes a whole member and its comma, with null for NAN. */
void cc_report_json_string(const char *text, FILE *out);
void cc_report_json_milliseconds(const char *key, double seconds, FILE *out);

/* One line for each different reason. Returns how many viewers failed. */
size_t cc_report_failures(const cc_crowd *crowd, FILE *out);

#endif
