// setmaxnreg, right and wrong. Build for sm_90a.
#include "../scenario.h"

#define SHRINK(count) asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(count))
#define GROW(count) asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(count))

// The barrier settles which of the two is the last, and so gets any report.
#define HAND_OVER(kept, taken)                                                                     \
    if (threadIdx.x < 128) {                                                                       \
        SHRINK(kept);                                                                              \
    }                                                                                              \
    __syncthreads();                                                                               \
    if (threadIdx.x >= 128) {                                                                      \
        GROW(taken);                                                                               \
    }

template <int KEPT, int TAKEN>
__global__ void __launch_bounds__(384, 1)
    hand_over_all(){HAND_OVER(KEPT, TAKEN)} SCENARIO(all_that_is_given_up_may_be_taken) {
    hand_over_all<24, 240><<<2, 384>>>();
    hand_over_all<40, 232><<<2, 384>>>();
    CHECK(cudaDeviceSynchronize());
}

__global__ void __launch_bounds__(384, 1) take_the_multiprocessors(){
    HAND_OVER(32, 240) // <- hang
} SCENARIO(a_block_has_only_what_it_started_with) {
    // says: want at least 65536. The block has 64512: 168 for each of 384 threads
    take_the_multiprocessors<<<1, 384>>>();
    cudaDeviceSynchronize();
}

__global__ void __launch_bounds__(256, 2) take_the_other_blocks(){
    HAND_OVER(24, 240) // <- hang
} SCENARIO(room_for_two_blocks_halves_the_registers) {
    // says: 128 for each of 256 threads
    take_the_other_blocks<<<1, 256>>>();
    cudaDeviceSynchronize();
}

__global__ void __launch_bounds__(128, 1) shrink_in_one_lane() {
    if (threadIdx.x == 0) {
        SHRINK(24); // <- barrier
    }
}
SCENARIO(one_lane_cannot_give_up_registers) {
    // says: lanes reach this setmaxnreg
    shrink_in_one_lane<<<1, 128>>>();
    cudaDeviceSynchronize();
}
