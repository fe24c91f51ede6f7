// Where this was before version 3 of NVTX.
#pragma once

#include "nvtx3/nvToolsExtCuda.h"
