// Scans that must get no time, or whose shape is unusual, each under a prefix of its own.
#include "ticket_scan.cuh"

enum {
    WRONG,
    UNFINISHED,
    SHIRKS,
    WAITS_FOR_DEVICE,
    WAITS_FOR_ALL,
    NEVER_ENDS,
    SCATTERS,
    TAKES_TURNS,
    LAUNCH_PER_TILE
};

#define LARGE_N (1 << 20)
#define PAGE_BYTES 4096

static __global__ void unfinished() {
    NOT_STARTED();
}

// It ends only if all its blocks are resident together.
static __global__ void wait_for_all(unsigned *arrived) {
    if (threadIdx.x == 0 && atomicAdd(arrived, 1) < gridDim.x)
        while (atomicAdd(arrived, 0) < gridDim.x)
            continue;
}

// The first warp makes no signal, but the last needs its word.
static __global__ void take_turns(unsigned *turn) {
    __shared__ unsigned own;
    if (threadIdx.x == 0)
        own = blockIdx.x;
    __syncthreads(); // orders the write of own before its read
    if (threadIdx.x == blockDim.x - 1) {
        while (atomicAdd(turn, 0) != own)
            continue;
        atomicAdd(turn, 1);
    }
}

static __global__ void count_for_ever(unsigned *counters) {
    for (;;)
        atomicAdd(&counters[threadIdx.x], 1);
}

static __global__ void mark_pages(char *pages, size_t count) {
    for (size_t i = threadIdx.x; i < count; i += blockDim.x)
        pages[i * PAGE_BYTES] = 1;
}

static __global__ void scan_next_tile(const scan_t *in, scan_t *out, size_t n, size_t tile) {
    const tile_range range = range_of_tile(tile, n);
    scan_tile(in, out, range, tile > 0 ? out[range.first - 1] : SCAN_IDENTITY);
}

#define DEFINE_SCAN(name, kind)                                                                    \
    extern "C" size_t name##_workspace_bytes(size_t n) {                                           \
        return kind == SCATTERS && n >= LARGE_N ? n * PAGE_BYTES : ticket_workspace_bytes(n);      \
    }                                                                                              \
    extern "C" cudaError_t name##_inclusive(const scan_t *in, scan_t *out, size_t n,               \
                                            void *workspace, cudaStream_t stream) {                \
        return odd_scan(kind, in, out, n, workspace, stream);                                      \
    }

static cudaError_t odd_scan(int kind, const scan_t *in, scan_t *out, size_t n, void *workspace,
                            cudaStream_t stream) {
    if (kind == WRONG)
        return cudaMemcpyAsync(out, in, n * sizeof *in, cudaMemcpyDeviceToDevice, stream);
    if (kind == UNFINISHED)
        unfinished<<<1, 1, 0, stream>>>();
    if (kind == WAITS_FOR_DEVICE)
        cudaStreamSynchronize(stream);
    if (kind == WAITS_FOR_ALL && n >= LARGE_N) {
        cudaMemsetAsync(workspace, 0, sizeof(unsigned), stream);
        wait_for_all<<<4096, 1024, 0, stream>>>((unsigned *)workspace);
    }
    if (kind == TAKES_TURNS && n >= LARGE_N) {
        cudaMemsetAsync(workspace, 0, sizeof(unsigned), stream);
        take_turns<<<4096, 1024, 0, stream>>>((unsigned *)workspace);
    }
    if (kind == NEVER_ENDS && n >= LARGE_N)
        count_for_ever<<<1, 32, 0, stream>>>((unsigned *)out);
    if (kind == SCATTERS && n >= LARGE_N)
        mark_pages<<<1, 256, 0, stream>>>((char *)workspace, n);
    if (kind != LAUNCH_PER_TILE)
        return ticket_scan<serial_lookback>(in, out, kind == SHIRKS && n >= LARGE_N ? n / 2 : n,
                                            workspace, stream);
    for (size_t tile = 0; tile * BLOCKED_TILE < n; tile++)
        scan_next_tile<<<1, BLOCKED_THREADS, 0, stream>>>(in, out, n, tile);
    return cudaGetLastError();
}

DEFINE_SCAN(wrong, WRONG)
DEFINE_SCAN(unfinished, UNFINISHED)
DEFINE_SCAN(shirks, SHIRKS)
DEFINE_SCAN(waits_for_device, WAITS_FOR_DEVICE)
DEFINE_SCAN(waits_for_all, WAITS_FOR_ALL)
DEFINE_SCAN(never_ends, NEVER_ENDS)
DEFINE_SCAN(scatters, SCATTERS)
DEFINE_SCAN(takes_turns, TAKES_TURNS)
DEFINE_SCAN(launch_per_tile, LAUNCH_PER_TILE)
