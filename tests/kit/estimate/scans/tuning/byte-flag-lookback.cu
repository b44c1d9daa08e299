// Lesson 6: tiles of 224 x 21, and eight lanes that look back at fenced byte flags. Limit: fences.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 224, ITEMS = 21, TILE = THREADS * ITEMS, WINDOW = 8;
enum { EMPTY, PARTIAL, INCLUSIVE };

static __device__ void post(volatile uint8_t *flag, uint8_t state, float *slot, float value) {
    *slot = value;
    __threadfence(); // orders the value's write before the flag's
    *flag = state;
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, unsigned *counter,
                                  volatile uint8_t *flags, float *partials, float *inclusives) {
    __shared__ float items[TILE], prefix;
    const int tile = next_ticket(counter), t = threadIdx.x;
    const size_t first = (size_t)tile * TILE;
    const int count = min((size_t)TILE, n - first);
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        items[k * THREADS + t] = k * THREADS + t < count ? in[first + k * THREADS + t] : 0;
    __syncthreads(); // the tile is written
    float sum = 0, total;
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        sum += items[t * ITEMS + k];
    float running = block_exclusive<THREADS>(sum, total);
    if (t == 0)
        post(flags + tile, PARTIAL, partials + tile, total);
    if (t < 32) {
        float found = 0;
        unsigned votes = 0;
        for (int watched = tile - 1 - t; !votes; watched -= WINDOW) {
            const bool watches = t < WINDOW && watched >= 0;
            unsigned state = watched < 0 && t < WINDOW ? INCLUSIVE : EMPTY;
            while (watches && state == EMPTY)
                state = flags[watched];
            votes = __ballot_sync(ALL_LANES, state == INCLUSIVE);
            __threadfence(); // orders the flags' reads before the values'
            const bool wanted = watches && (!votes || t < __ffs(votes));
            found += warp_sum(wanted ? (state == INCLUSIVE ? inclusives : partials)[watched] : 0);
        }
        if (t == 0) {
            post(flags + tile, INCLUSIVE, inclusives + tile, found + total);
            prefix = found;
        }
    }
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        items[t * ITEMS + k] = running += items[t * ITEMS + k];
    __syncthreads(); // the prefix and the scanned tile are written
#pragma unroll
    for (int k = 0; k < ITEMS; k++)
        if (k * THREADS + t < count)
            out[first + k * THREADS + t] = prefix + items[k * THREADS + t];
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return sizeof(unsigned) + ceil_div(n, TILE) * (2 * sizeof(float) + 1);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE);
    float *const values = (float *)workspace;
    unsigned *const counter = (unsigned *)(values + 2 * tiles);
    cudaMemsetAsync(counter, 0, sizeof *counter + tiles, stream);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, counter, (uint8_t *)(counter + 1), values,
                                              values + tiles);
    return cudaGetLastError();
}
