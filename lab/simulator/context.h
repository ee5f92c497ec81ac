/* What the parts of the simulated libcuda.so.1 share. Each thread has its GPU, and a clock that work moves. */
#include "simulator.h"

INTERNAL extern __thread nvmlDevice_t current_gpu;
INTERNAL extern __thread double clock_milliseconds;
