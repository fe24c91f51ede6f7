// Calls that return an error. One becomes a finding if the program ignores it, or gives up over it.
// A program that handles it and carries on has made no mistake.
#pragma once

#include "warpsim/api/device.h"

// Fails the call being served, and returns `error`. `advice` may be NULL.
cudaError_t call_fail(Device *device, cudaError_t error, const char *advice, const char *format,
                      ...) PRINTF_LIKE(4);
cudaError_t call_fail_as(Device *device, FindingKind kind, cudaError_t error, const char *advice,
                         const char *format, ...) PRINTF_LIKE(5);
cudaError_t call_fail_for_room(Device *device, uint64_t bytes);

// Stops the program, since warpsim cannot simulate what it asks.
cudaError_t call_refuse(Device *device, const char *what);

// A finding on the line of the call being served. NULL if that line has one of this kind already.
Finding *call_finding(Device *device, FindingKind kind);
Finding *call_warning(Device *device, FindingKind kind);

// Whether the program throws away the result of the call being served.
bool call_is_ignored(Device *device);

// Answers MESSAGE_USED.
Order failures_note_use(Device *device, const uint64_t *argument);

// Answers MESSAGE_REFUSED.
Order failures_note_refused(Device *device, const uint64_t *argument);

// The call being served has queued its work.
void failures_note_success(Device *device);

// A kernel has stopped at an assert or a trap, which is a mistake only if nobody checks.
void failures_note_assertion(Device *device, Place place);

// The call being served has returned the sticky error.
void failures_note_sticky(Device *device);

// Turns what has gone unnoticed into findings.
void failures_report(Device *device);

// The program has ended with a status other than 0.
void failures_report_last(Device *device);
