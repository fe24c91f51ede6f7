// Barriers, fences, clocks and traps.
#pragma once

#include "qualifiers.h"

// clang's optimiser takes its own barriers to leave alone any __shared__ variable whose address
// does not escape, and would keep that in a register across them.
__WARPSIM_DEVICE int __warpsim_clobber(int __value) {
    asm volatile("" ::: "memory");
    return __value;
}
__WARPSIM_DEVICE void __warpsim_syncthreads() {
    asm volatile("" ::: "memory");
    __syncthreads();
    asm volatile("" ::: "memory");
}
#define __syncthreads __warpsim_syncthreads

__WARPSIM_DEVICE int __syncthreads_count(int __predicate) {
    return __warpsim_clobber(__nvvm_bar0_popc(__warpsim_clobber(__predicate)));
}
__WARPSIM_DEVICE int __syncthreads_and(int __predicate) {
    return __warpsim_clobber(__nvvm_bar0_and(__warpsim_clobber(__predicate)));
}
__WARPSIM_DEVICE int __syncthreads_or(int __predicate) {
    return __warpsim_clobber(__nvvm_bar0_or(__warpsim_clobber(__predicate)));
}
__WARPSIM_DEVICE void __syncwarp(unsigned __mask = 0xffffffff) {
    asm volatile("bar.warp.sync %0;" ::"r"(__mask) : "memory");
}

__WARPSIM_DEVICE void __threadfence_block() {
    asm volatile("membar.cta;" ::: "memory");
}
__WARPSIM_DEVICE void __threadfence() {
    asm volatile("membar.gl;" ::: "memory");
}
__WARPSIM_DEVICE void __threadfence_system() {
    asm volatile("membar.sys;" ::: "memory");
}

__WARPSIM_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {
    asm volatile("griddepcontrol.launch_dependents;");
}
__WARPSIM_DEVICE void cudaGridDependencySynchronize() {
    asm volatile("griddepcontrol.wait;" ::: "memory");
}

__WARPSIM_DEVICE void __nanosleep(unsigned __nanoseconds) {
    asm volatile("nanosleep.u32 %0;" ::"r"(__nanoseconds));
}
__WARPSIM_DEVICE long long clock64() {
    long long __ticks;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(__ticks));
    return __ticks;
}
__WARPSIM_DEVICE long clock() {
    return clock64();
}
__WARPSIM_DEVICE void __trap() {
    asm volatile("trap;");
}
