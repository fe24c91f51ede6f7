// cuBLAS, cuFFT, cuRAND, cuSPARSE and NCCL, as the device serves them.
//
// A function's handler checks its arguments and describes a Job: the arrays that it uses, and a
// function that computes. run.c queues that in a stream like a kernel. For each item of a batch it
// checks the arrays, widens them to dense doubles, computes, and rounds the outputs back. So all
// the checks of memory are in one place, and the arithmetic never sees a stride or a narrow type.
//
//   elements, signatures, host_libraries     types, parameters, and OpenBLAS and FFTW
//   job, handles                             a call being described
//   footprint, arrays, repeat, run           its memory, and running it
//   blas*, lt*, fft*, rand, sparse*          the handlers
//   nccl*                                    exchanges, which take a call from each rank
#pragma once

#include "warpsim/api/device.h"

// Lets the device serve a CALL_LIBRARY.
void libraries_attach(Device *device);
