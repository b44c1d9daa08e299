// Lesson 6: tiles of 288 x 20, whose flags are bits, 32 tiles to a word. Limit: waiting, fences.
#include "../held-out/shared_parts.cuh"

constexpr int THREADS = 288, VECTORS = 5, TILE = THREADS * VECTORS * 4;

// A bit for each of 32 tiles: in the low half for its total, in the high half for its prefix.
using Flags = unsigned long long;
constexpr Flags PARTIAL = 1, INCLUSIVE = 1ull << 32;

static __device__ void post(Flags *flags, int tile, Flags state, float *values, float value) {
    values[tile] = value;
    __threadfence(); // orders the value's write before the bit's
    atomicOr(flags + tile / 32, state << tile % 32);
}

// One warp calls it. It takes a word at a time, with a lane for each of the word's tiles.
static __device__ float look_back(const volatile Flags *flags, const float *partials,
                                  const float *inclusives, int tile) {
    const int lane = threadIdx.x;
    unsigned earlier = (1u << tile % 32) - 1, finished = 0;
    float prefix = 0;
    for (int word = tile / 32; word >= 0 && !finished; word--, earlier = ALL_LANES) {
        unsigned wanted = earlier, posted = 0;
        while (lane == 0 && wanted & ~posted) {
            const Flags seen = flags[word];
            posted = seen | seen >> 32;
            finished = seen >> 32 & earlier;
            if (finished) // nothing before the nearest inclusive prefix matters
                wanted = earlier & ALL_LANES << (31 - __clz(finished));
        }
        __threadfence(); // orders the bits' read before the values'
        __syncwarp();    // and before those of the lanes that didn't poll
        wanted = __shfl_sync(ALL_LANES, wanted, 0);
        finished = __shfl_sync(ALL_LANES, finished, 0);
        const float *const values = finished >> lane & 1 ? inclusives : partials;
        prefix += warp_sum(wanted >> lane & 1 ? values[word * 32 + lane] : 0);
    }
    return prefix;
}

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, unsigned *counter, Flags *flags,
               float *partials, float *inclusives) {
    __shared__ float prefix;
    const int tile = next_ticket(counter), warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const size_t first = (size_t)tile * TILE + (warp * VECTORS * 32 + lane) * 4;
    float4 v[VECTORS];
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        v[k] = load4(in, first + 128 * k, n);
    float sum = 0, total;
#pragma unroll
    for (int k = 0; k < VECTORS; k++) {
        v[k] = prefix4(v[k]);
        const float inclusive = warp_prefix(v[k].w);
        v[k] = add4(sum + shift_right(inclusive), v[k]);
        sum += __shfl_sync(ALL_LANES, inclusive, 31);
    }
    const float before = block_exclusive<THREADS>(lane == 31 ? sum : 0, total);
    if (warp == 0) {
        if (lane == 0)
            post(flags, tile, PARTIAL, partials, total);
        const float found = look_back(flags, partials, inclusives, tile);
        if (lane == 0) {
            post(flags, tile, INCLUSIVE, inclusives, found + total);
            prefix = found;
        }
    }
    __syncthreads(); // the prefix is written
#pragma unroll
    for (int k = 0; k < VECTORS; k++)
        store4(out, first + 128 * k, n, add4(prefix + before, v[k]));
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    const size_t tiles = ceil_div(n, TILE);
    return 2 * level_floats(tiles) * sizeof(float) + ceil_div(tiles, 32) * sizeof(Flags) +
           sizeof(unsigned);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE), words = ceil_div(tiles, 32);
    float *const partials = (float *)workspace, *const inclusives = partials + level_floats(tiles);
    Flags *const flags = (Flags *)(inclusives + level_floats(tiles));
    cudaMemsetAsync(flags, 0, words * sizeof(Flags) + sizeof(unsigned), stream);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, (unsigned *)(flags + words), flags,
                                              partials, inclusives);
    return cudaGetLastError();
}
