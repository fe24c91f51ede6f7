// A program that passes a limit or runs long, in the way that its argument names. Each way is one
// line long, and none takes more than BYTES if the limit fails.
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr size_t BYTES = 128 << 20;

char *volatile kept;

__global__ void nothing() {}

static char *map(size_t bytes) {
    return (char *)mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

// clang-format off
__global__ void race_for_long() {
    __shared__ int last;
    last = threadIdx.x;
    if (blockIdx.x + threadIdx.x == 0) { printf("begun\n"); }
    for (long long i = 0; i < 1LL << 40; i++) {} // race
}

__global__ void flood() { printf("%4000d\n", 1); }

__global__ void copy(int *to, const int *from) { *to = *from + 1; }

// Uses a few bytes of much managed memory, and returns whether that cost little.
static bool is_sparse(bool reads_unwritten) {
    int *ints, *pages[] = {nullptr, nullptr, nullptr}, resident = 0;
    cudaMallocManaged(&ints, BYTES);
    for (int i = 0; i < 3; i++) { pages[i] = ints + i * (BYTES / 12 & ~1023); }
    *pages[0] = 6;
    FILE *zeros = fopen("/dev/zero", "r");
    bool is_right = fread(pages[2], 4, 1, zeros) == 1 && fclose(zeros) == 0;
    copy<<<1, 1>>>(pages[1], reads_unwritten ? pages[1] + 1 : pages[0]);
    cudaDeviceSynchronize();
    is_right = is_right && *pages[1] == 7 && *pages[2] == 0;
    static unsigned char states[BYTES / 4096];
    is_right = is_right && mincore(ints, BYTES, states) == 0;
    for (unsigned char state : states) { resident += state & 1; }
    cudaFree(ints);
    return is_right && resident < (int)sizeof states / 8;
}

// Uses the far end of 6 GiB.
static int use_much(bool checks) {
    int *ints, value = 0;
    size_t count = 3ULL << 29;
    if (!checks) { cudaMalloc(&ints, count * 4); return 0; }
    if (cudaMalloc(&ints, count * 4) != cudaSuccess) { return 3; } // large
    cudaMemset(ints + count - 2, 0, 4);
    copy<<<1, 1>>>(ints + count - 1, ints + count - 2);
    cudaMemcpy(&value, ints + count - 1, 4, cudaMemcpyDeviceToHost);
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    printf("%d of %zu GiB\n", value, properties.totalGlobalMem >> 30);
    return cudaFree(ints);
}

int main(int, char **words) {
    auto is = [&](const char *way) { return strcmp(words[1], way) == 0; };
    if (is("empty")) { for (;;) {} } // empty
    if (is("sleep")) { for (;;) { usleep(100000); } } // sleep
    if (is("launch")) { for (;;) { nothing<<<64, 256>>>(); cudaDeviceSynchronize(); } } // launch
    if (is("new")) { kept = new char[BYTES](); pause(); } // new
    if (is("mmap")) { kept = map(BYTES); memset(kept, 1, BYTES); pause(); } // mmap
    if (is("fork")) { if (!fork()) { kept = new char[BYTES](); } pause(); } // fork
    if (is("race")) { race_for_long<<<1, 32>>>(); cudaDeviceSynchronize(); }
    if (is("interrupt")) { kill(getppid(), SIGINT); for (;;) {} } // interrupt
    if (is("flood")) { freopen("/dev/null", "w", stdout); flood<<<9, 256>>>(); return cudaDeviceSynchronize(); }
    if (is("blocks")) { nothing<<<(1 << 23) + 1, 1>>>(); return cudaGetLastError(); }
    if (is("sparse") || is("unwritten")) { return !is_sparse(is("unwritten")); }
    if (is("vast")) { return cudaMalloc((void **)&kept, 31ULL << 30) || cudaFree(kept) || cudaMallocManaged((void **)&kept, 31ULL << 30) || cudaFree(kept); }
    if (is("negative")) { cudaMalloc((void **)&kept, -4); return 0; }
    if (is("large") || is("unchecked")) { return use_much(is("large")); }
    kept = map(BYTES);
    usleep(100000);
}
