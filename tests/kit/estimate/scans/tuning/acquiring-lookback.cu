// Lesson 6: tiles of 128 x 16, whose warp acquires packed flags, then reads values. Limit: waiting.
#define BLOCKED_THREADS 128

#include "../held-out/shared_parts.cuh"
#include "blocked_tile.cuh"

#include <cuda/atomic>

enum State : unsigned { EMPTY, AGGREGATE, PREFIX };
using Flag = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

struct Table {
    unsigned *counter, *flags;
    float *aggregates, *prefixes;
};

static __global__ void clear_flags(Table table, unsigned tiles) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < tiles)
        table.flags[i] = EMPTY;
    if (i == 0)
        *table.counter = 0;
}

static __device__ void publish(Table table, int tile, State state, float value) {
    (state == PREFIX ? table.prefixes : table.aggregates)[tile] = value;
    Flag(table.flags[tile]).store(state, cuda::memory_order_release);
}

// Lane 0 watches the nearest tile.
static __device__ float look_back(Table table, int tile) {
    float prefix = 0;
    for (int watched = tile - 1 - (int)threadIdx.x;; watched -= 32) {
        unsigned state = PREFIX;
        float value = 0;
        if (watched >= 0) {
            do
                state = Flag(table.flags[watched]).load(cuda::memory_order_acquire);
            while (state == EMPTY);
            value = (state == PREFIX ? table.prefixes : table.aggregates)[watched];
        }
        const unsigned done = __ballot_sync(ALL_LANES, state == PREFIX);
        prefix += warp_sum(done & ((1u << threadIdx.x) - 1) ? 0 : value);
        if (done)
            return prefix;
    }
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, Table table) {
    __shared__ float tile_prefix;
    const int tile = next_ticket(table.counter);
    const tile_range range = range_of_tile(tile, n);
    float items[BLOCKED_ITEMS];
    load_blocked(in + range.first, range.count, items);
    const float total = scan_blocked(items, 0);
    if (threadIdx.x == 0)
        publish(table, tile, AGGREGATE, total);
    const float prefix = threadIdx.x < 32 ? look_back(table, tile) : 0;
    if (threadIdx.x == 0) {
        publish(table, tile, PREFIX, prefix + total);
        tile_prefix = prefix;
    }
    __syncthreads(); // tile_prefix is written
    for (float &item : items)
        item += tile_prefix;
    store_blocked(out + range.first, range.count, items);
}

size_t scan_tile_size(size_t) {
    return BLOCKED_TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return (1 + 3 * ceil_div(n, BLOCKED_TILE)) * sizeof(float);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, BLOCKED_TILE);
    unsigned *const counter = (unsigned *)workspace;
    float *const values = (float *)(counter + 1 + tiles);
    const Table table = {counter, counter + 1, values, values + tiles};
    clear_flags<<<ceil_div(tiles, 256), 256, 0, stream>>>(table, tiles);
    scan_tiles<<<tiles, BLOCKED_THREADS, 0, stream>>>(in, out, n, table);
    return cudaGetLastError();
}
