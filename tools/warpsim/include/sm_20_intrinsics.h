// Everything that this header offers comes with cuda_runtime.h.
#pragma once

#include "cuda_runtime.h"
