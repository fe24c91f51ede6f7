// Unwritten values in the host's memory. The host has no shadow, so it gets poison in their place,
// and the ranges that hold some are remembered with where they came from.
#pragma once

#include "warpsim/api/device.h"

void host_poison_remember(Device *device, PoisonedRange range);

// These answer MESSAGE_POISON and MESSAGE_POISON_COPIED.
Order host_poison_check(Device *device, const uint64_t *argument);
Order host_poison_follow_copy(Device *device, const uint64_t *argument);
