// warpsim's stand-in for the CUDA runtime header. Like nvcc, warpsim includes it in every .cu file.
#pragma once

#define __CUDA_RUNTIME_H__

#include "warpsim/qualifiers.h"

#ifdef __CUDA__
// These declarations must come before <cmath>, or its constexpr functions claim the device.
#include <__clang_cuda_math_forward_declares.h>
#endif

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "library_types.h"
#include "vector_types.h"

#ifdef __cplusplus
#include "warpsim/runtime_templates.h"
#endif

#ifdef __CUDA__
// clang's <new> needs these first.
extern "C" __device__ void *malloc(size_t bytes) noexcept;
extern "C" __device__ void free(void *pointer) noexcept;
#include <new>
#include <utility>

#include "warpsim/launch.h"

#include "device_functions.h"
#include "warpsim/clusters.h"
#endif
