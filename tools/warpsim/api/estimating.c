#include "warpsim/api/estimating.h"

#include <string.h>

#include "warpsim/api/failures.h"
#include "warpsim/estimate/elapsed.h"
#include "warpsim/observers/dependents.h"
#include "warpsim/observers/timing.h"

// Only the first wave of blocks can start early.
static void add_overlap(Submission *submission, const Settings *settings, const Operation *launch) {
    const Gpu *gpu = settings->gpu;
    const Estimate *estimate = timing_of(launch);
    Dependents dependents = dependents_of(launch);
    double early = LESSER(dependents.early_load_bytes * settings->scale, estimate->dram_bytes) /
                   GREATER(estimate->waves, 1);
    double latency_us = gpu->dram_cycles / gpu->clock_mhz, bytes_per_us = gpu->dram_read_gbs * 1e3;
    submission->dram_us = latency_us + estimate->dram_bytes / bytes_per_us;
    submission->early_us = early ? latency_us + early / bytes_per_us : 0;
    submission->triggers = dependents.triggers;
}

void estimating_place_work(Device *device) {
    const Machine *machine = &device->machine;
    if (!machine->settings.gpu) {
        return;
    }
    device->elapsed = device->elapsed ? device->elapsed : elapsed_new();
    while (device->placed < machine->timeline.operations.count) {
        const Operation *operation = machine->timeline.operations.at[device->placed++];
        const Estimate *estimate = timing_of(operation);
        bool is_judged = estimate && !estimate->cannot_judge;
        Submission submission = {
            .launch_us = is_judged                             ? estimate->us
                         : operation->kind == OPERATION_KERNEL ? -1
                                                               : 0,
            .fill = is_judged ? estimate->fill : 0,
            .graph_call = text_equal(device->call, "cudaGraphLaunch") ? device->call_count : 0,
            .section = device->section};
        if (is_judged) {
            add_overlap(&submission, &machine->settings, operation);
        }
        elapsed_add(device->elapsed, machine, operation, submission);
    }
}

cudaError_t call_set_scale(Device *device, const uint64_t *argument) {
    double scale;
    memcpy(&scale, argument, sizeof scale);
    if (!(scale >= 1 && scale <= MOST_SCALE)) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "the scale is not from 1 to %g",
                         MOST_SCALE);
    }
    device->machine.settings.scale = scale;
    return cudaSuccess;
}
