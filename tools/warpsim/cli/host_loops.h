// Speeds up the host's loops. clang puts a call of runtime/watch.c before each load and store, and
// the calls would take most of the time of a CPU reference. In a loop, this puts a few instructions
// in front that skip the call when it is sure to do nothing. Other code stays as it is, since it
// would take longer to compile than to run.
#pragma once

// Takes a module's optimised IR. The caller frees the result.
char *host_loops_guard_calls(const char *ir);
