// Moves the bytes of a copy or a memset, and with them the record of which are initialised.
#pragma once

#include "warpsim/api/work.h"

cudaError_t transfer_run(Device *device, const Work *work, const Operation *operation);

// The same, for a caller that records the reads and the writes itself.
cudaError_t transfer_move(Device *device, const Work *work, const Operation *operation);
