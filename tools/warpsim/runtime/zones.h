// What the host's loops look at before they call watch.c. cli/host_loops.c writes that code.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A zone is all the addresses that agree in the byte above their low bits.
enum { ZONE_BITS = 44, ZONE_COUNT = 256 };

// Whether the device may want to be asked about some of the zone.
extern bool warpsim_watched_zones[ZONE_COUNT];

// Whether this thread has loaded poison, and its next accesses must show what for.
extern __thread bool warpsim_has_suspect;
