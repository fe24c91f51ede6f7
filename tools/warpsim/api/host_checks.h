// Mistakes in the host's own code: what it touches, and what it leaves behind.
#pragma once

#include "warpsim/api/device.h"

// Each answers the message of that name in runtime/protocol.h.
Order host_check_access(Device *device, const uint64_t *argument);
Order host_check_crash(Device *device, const uint64_t *argument);
Order host_check_free(Device *device, const uint64_t *argument);

// The call being served is to put its result in this device memory, which crashes on a GPU.
void host_check_stray_result(Device *device, const Object *object);

// Call when the program has ended by itself with status 0.
void host_check_exit(Device *device);
