// Lesson 6: parks 7 scanned chunks in shared memory, then looks back. Limit: bytes in flight.
#include "shared_parts.cuh"

constexpr int THREADS = 256, CHUNKS = 7, CHUNK = THREADS * 4, TILE = CHUNKS * CHUNK;
enum State : unsigned { EMPTY, AGGREGATE, PREFIX };

// State and value share a word, so no fence is needed between them.
static __device__ void publish(volatile uint64_t *word, State state, float value) {
    *word = (uint64_t)__float_as_uint(value) << 32 | state;
}

// A whole warp calls it. Lane 0 watches the nearest tile, and tiles before the first count as zero.
static __device__ float look_back(const volatile uint64_t *status, int tile) {
    const int lane = threadIdx.x;
    float prefix = 0;
    for (int watched = tile - 1 - lane;; watched -= WARP_LANES) {
        uint64_t word;
        do
            word = watched >= 0 ? status[watched] : (uint64_t)PREFIX;
        while (__any_sync(ALL_LANES, (unsigned)word == EMPTY));
        const unsigned finished = __ballot_sync(ALL_LANES, (unsigned)word == PREFIX);
        const int lanes_needed = finished ? __ffs(finished) : WARP_LANES;
        prefix += warp_sum(lane < lanes_needed ? __uint_as_float(word >> 32) : 0);
        if (finished)
            return prefix;
    }
}

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, uint64_t *status, unsigned *counter) {
    __shared__ float4 parked[CHUNKS][THREADS]; // each thread reads only what it wrote
    __shared__ float tile_prefix;
    const int tile = next_ticket(counter);
    const size_t first = (size_t)tile * TILE + threadIdx.x * 4;
    float aggregate = 0;
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        const float4 items = prefix4(load4(in, first + chunk * CHUNK, n));
        float total;
        const float before = block_exclusive<THREADS>(items.w, total);
        parked[chunk][threadIdx.x] = add4(aggregate + before, items);
        aggregate += total;
    }
    if (threadIdx.x < WARP_LANES) {
        if (threadIdx.x == 0)
            publish(status + tile, AGGREGATE, aggregate);
        const float prefix = look_back(status, tile);
        if (threadIdx.x == 0) {
            publish(status + tile, PREFIX, prefix + aggregate);
            tile_prefix = prefix;
        }
    }
    __syncthreads(); // thread 0 has written the tile's prefix, which all threads read
    for (int chunk = 0; chunk < CHUNKS; chunk++)
        store4(out, first + chunk * CHUNK, n, add4(tile_prefix, parked[chunk][threadIdx.x]));
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return ceil_div(n, TILE) * sizeof(uint64_t) + sizeof(unsigned);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE);
    uint64_t *const status = (uint64_t *)workspace;
    const cudaError_t cleared = cudaMemsetAsync(workspace, 0, scan_workspace_bytes(n), stream);
    if (cleared != cudaSuccess)
        return cleared;
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, status, (unsigned *)(status + tiles));
    return cudaGetLastError();
}
