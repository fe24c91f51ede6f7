// Moves data between device memory and files that the program cannot reach, for --sealed.
#include "warpsim/api/failures.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "warpsim/observers/shadow.h"

// Set in the length of a record that holds a period, and then that many bytes to repeat.
#define RECORD_REPEATS (UINT64_C(1) << 63)

// Shorter periods are copied, since a process may have only so many mappings.
enum { LEAST_MAPPED_PERIOD = 1 << 18 };

static Object *device_range(Device *device, const FILE *file, uint64_t address, uint64_t bytes) {
    Object *object = memory_find(&device->machine.memory, address);
    if (!file || !object || object->kind != OBJECT_DEVICE || object->freed ||
        !object_holds(object, address, bytes)) {
        call_fail(device, cudaErrorInvalidValue, NULL,
                  "it needs --sealed, and a range of memory from cudaMalloc");
        return NULL;
    }
    return object;
}

// Maps one stretch over each later one, so that only the pages that a kernel writes take memory.
// Returns how far the data is then filled, which is to the period at least.
static uint64_t map_repeats(uint8_t *data, uint64_t bytes, uint64_t period) {
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE), done = period + -(uintptr_t)data % page;
    if (period % page || period < LEAST_MAPPED_PERIOD || done + period > bytes) {
        return period;
    }
    memcpy(data + period, data, done - period);
    int store = memfd_create("repeated", MFD_CLOEXEC);
    bool is_stored = store >= 0 && write(store, data + done - period, period) == (ssize_t)period;
    while (is_stored && done + period <= bytes &&
           mmap(data + done, period, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, store, 0) !=
               MAP_FAILED) {
        done += period;
    }
    if (store >= 0) {
        close(store);
    }
    return done;
}

static bool read_record(FILE *file, uint8_t *data, uint64_t bytes) {
    uint64_t recorded, period = bytes;
    if (fread(&recorded, sizeof recorded, 1, file) != 1 || (recorded & ~RECORD_REPEATS) != bytes ||
        (recorded & RECORD_REPEATS && (fread(&period, sizeof period, 1, file) != 1 || !period)) ||
        period > bytes || fread(data, 1, period, file) != period) {
        return false;
    }
    for (uint64_t done = map_repeats(data, bytes, period); done < bytes; done += period) {
        memcpy(data + done, data + done - period, LESSER(period, bytes - done));
    }
    return true;
}

// Each record starts with its length, so that a program cannot read ahead.
cudaError_t call_load_sealed(Device *device, const uint64_t *argument) {
    uint64_t bytes = argument[1];
    Object *object = device_range(device, device->sealed_input, argument[0], bytes);
    if (!object) {
        return cudaErrorInvalidValue;
    }
    uint64_t offset = argument[0] - object->address;
    object_note_change(object);
    if (!read_record(device->sealed_input, object->data + offset, bytes)) {
        return call_fail(device, cudaErrorInvalidValue, NULL, "the next record has another size");
    }
    shadow_fill(object, offset, bytes, 0);
    return cudaSuccess;
}

// Bytes that nothing wrote leave as poison, as they do in a copy to the host.
cudaError_t call_store_sealed(Device *device, const uint64_t *argument) {
    uint64_t bytes = argument[1];
    Object *object = device_range(device, device->sealed_output, argument[0], bytes);
    if (!object) {
        return cudaErrorInvalidValue;
    }
    uint64_t offset = argument[0] - object->address;
    if (device->machine.settings.checks && shadow_is_tracked(object)) {
        const uint8_t *shadow = shadow_bytes(object);
        object_note_change(object);
        for (uint64_t i = offset; i < offset + bytes; i++) {
            object->data[i] = shadow[i] ? poison_byte(i) : object->data[i];
        }
    }
    fwrite(object->data + offset, 1, bytes, device->sealed_output);
    return fflush(device->sealed_output) == 0
               ? cudaSuccess
               : call_fail(device, cudaErrorUnknown, NULL, "the file cannot be written");
}
