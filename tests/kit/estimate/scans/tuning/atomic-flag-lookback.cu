// Lesson 6: lesson 4's tile, with a serial lookback over structs whose flags are polled by atomics.
#include "blocked_tile.cuh"

enum { NOTHING, HAS_TOTAL, HAS_PREFIX };

struct descriptor {
    int flag;
    float total, prefix;
};

static __device__ void raise_flag(descriptor *tile, int flag) {
    __threadfence(); // releases the value
    atomicExch(&tile->flag, flag);
}

static __device__ float look_back(descriptor *tiles, int tile) {
    float sum = 0;
    for (int earlier = tile - 1; earlier >= 0; earlier--) {
        int flag;
        while ((flag = atomicAdd(&tiles[earlier].flag, 0)) == NOTHING) {
        }
        __threadfence(); // acquires the value
        if (flag == HAS_PREFIX)
            return tiles[earlier].prefix + sum;
        sum += tiles[earlier].total;
    }
    return sum;
}

static __global__ void scan_tiles(const float *in, float *out, size_t n, int *counter,
                                  descriptor *tiles) {
    __shared__ int tile;
    __shared__ float before;
    if (threadIdx.x == 0)
        tile = atomicAdd(counter, 1);
    __syncthreads(); // `tile` is written
    const tile_range range = range_of_tile(tile, n);
    float items[BLOCKED_ITEMS];
    load_blocked(in + range.first, range.count, items);
    const float total = scan_blocked(items, 0);
    if (threadIdx.x == 0) {
        tiles[tile].total = total;
        raise_flag(&tiles[tile], HAS_TOTAL);
        before = look_back(tiles, tile);
        tiles[tile].prefix = before + total;
        raise_flag(&tiles[tile], HAS_PREFIX);
    }
    __syncthreads(); // `before` is written
#pragma unroll
    for (int k = 0; k < BLOCKED_ITEMS; k++)
        items[k] += before;
    store_blocked(out + range.first, range.count, items);
}

size_t scan_tile_size(size_t) {
    return BLOCKED_TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return sizeof(int) + ceil_div(n, BLOCKED_TILE) * sizeof(descriptor);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, BLOCKED_TILE);
    int *const counter = (int *)workspace;
    cudaMemsetAsync(counter, 0, sizeof(int), stream);
    cudaMemsetAsync(counter + 1, 0, tiles * sizeof(descriptor), stream);
    scan_tiles<<<tiles, BLOCKED_THREADS, 0, stream>>>(in, out, n, counter,
                                                      (descriptor *)(counter + 1));
    return cudaGetLastError();
}
