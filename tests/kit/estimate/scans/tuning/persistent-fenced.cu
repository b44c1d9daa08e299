// Three persistent blocks an SM, and a warp lookback with fenced flags. Limit: waiting, fences.
#define BLOCKED_ITEMS 12
#include "blocked_tile.cuh"

#define BLOCKS_PER_SM 3

enum { EMPTY, PARTIAL, INCLUSIVE };

typedef struct {
    volatile unsigned *flags;
    scan_t *values; // for each tile, its partial and then its inclusive one
} board;

inline __device__ void post(board status, unsigned tile, unsigned state, scan_t value) {
    if (threadIdx.x != 0)
        return;
    status.values[2 * tile + state - PARTIAL] = value;
    __threadfence(); // orders the value's write before the flag's
    status.flags[tile] = state;
}

inline __device__ scan_t look_back(board status, unsigned tile) {
    scan_t prefix = SCAN_IDENTITY;
    unsigned inclusive_lanes = 0;
    for (int end = tile; end > 0 && inclusive_lanes == 0; end -= WARP_LANES) {
        const int watched = end - WARP_LANES + (int)threadIdx.x;
        unsigned state;
        do
            state = watched >= 0 ? status.flags[watched] : (unsigned)PARTIAL;
        while (__any_sync(ALL_LANES, state == EMPTY));
        __threadfence(); // orders the flags' reads before the values'
        inclusive_lanes = __ballot_sync(ALL_LANES, state == INCLUSIVE);
        const bool wanted = watched >= 0 && inclusive_lanes >> threadIdx.x <= 1;
        const scan_t value = wanted ? status.values[2 * watched + state - PARTIAL] : SCAN_IDENTITY;
        prefix = scan_op(warp_scan(value).total, prefix);
    }
    return prefix;
}

static __global__ void scan_until_done(const scan_t *in, scan_t *out, size_t n, unsigned *counter,
                                       board status) {
    __shared__ unsigned ticket;
    __shared__ scan_t before;
    for (;;) {
        if (threadIdx.x == 0)
            ticket = atomicAdd(counter, 1);
        __syncthreads(); // orders the write of ticket before its reads
        const unsigned tile = ticket;
        if ((size_t)tile * BLOCKED_TILE >= n)
            return;
        const tile_range range = range_of_tile(tile, n);
        scan_t items[BLOCKED_ITEMS];
        load_blocked(in + range.first, range.count, items);
        const scan_t total = scan_blocked(items, SCAN_IDENTITY);
        if (threadIdx.x < WARP_LANES) {
            post(status, tile, PARTIAL, total);
            const scan_t prefix = look_back(status, tile);
            post(status, tile, INCLUSIVE, scan_op(prefix, total));
            if (threadIdx.x == 0)
                before = prefix;
        }
        __syncthreads(); // orders the write of before ahead of its reads
        for (int k = 0; k < BLOCKED_ITEMS; k++)
            items[k] = scan_op(before, items[k]);
        store_blocked(out + range.first, range.count, items);
    }
}

size_t scan_tile_size(size_t) {
    return BLOCKED_TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return (1 + 3 * ceil_div(n, BLOCKED_TILE)) * sizeof(unsigned);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    int device = 0;
    int multiprocessors = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    const size_t tiles = ceil_div(n, BLOCKED_TILE);
    unsigned *const counter = (unsigned *)workspace;
    const board status = {counter + 1, (scan_t *)(counter + 1 + tiles)};
    cudaMemsetAsync(counter, 0, (1 + tiles) * sizeof(unsigned), stream);
    scan_until_done<<<BLOCKS_PER_SM * multiprocessors, BLOCKED_THREADS, 0, stream>>>(
        in, out, n, counter, status);
    return cudaGetLastError();
}
