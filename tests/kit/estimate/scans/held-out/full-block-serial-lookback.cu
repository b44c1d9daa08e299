// Lesson 6: 1,024 threads of four float4s wait for a serial lookback. Limit: one block an SM.
#include "shared_parts.cuh"
#include "striped_scan.cuh"

constexpr int THREADS = 1024, ROWS = 4, TILE = STRIPED_TILE(THREADS, ROWS);
constexpr unsigned SPACING = 16, CLEAR_THREADS = 256; // a line for each status

// Only the words in use: the counter's, and one for each tile.
static __global__ void clear_words(uint64_t *words, size_t count) {
    const size_t i = (size_t)blockIdx.x * CLEAR_THREADS + threadIdx.x;
    if (i < count)
        words[i * SPACING] = 0;
}

static __global__ void __launch_bounds__(THREADS)
    scan_tiles(const float *in, float *out, size_t n, status_table table) {
    const unsigned tile = take_ticket(table);
    const tile_range range = range_of_tile(tile, n, TILE);
    scan_vector rows[ROWS];
    load_striped<THREADS, ROWS>(in + range.first, range.count, rows);
    const float warp_total = scan_rows<ROWS>(rows);
    float total;
    const float before = block_exclusive<THREADS>(threadIdx.x % 32 == 31 ? warp_total : 0, total);
    add_to_rows<ROWS>(rows, exchange_totals<serial_lookback>(table, tile, total) + before);
    store_striped<THREADS, ROWS>(out + range.first, range.count, rows);
}

size_t scan_tile_size(size_t) {
    return TILE;
}

size_t scan_workspace_bytes(size_t n) {
    return status_table_bytes(ceil_div(n, TILE), SPACING);
}

cudaError_t scan_inclusive(const scan_t *in, scan_t *out, size_t n, void *workspace,
                           cudaStream_t stream) {
    if (n == 0)
        return cudaSuccess;
    const size_t tiles = ceil_div(n, TILE), count = 1 + tiles;
    const status_table table = {(uint64_t *)workspace, SPACING};
    clear_words<<<ceil_div(count, CLEAR_THREADS), CLEAR_THREADS, 0, stream>>>(table.words, count);
    scan_tiles<<<tiles, THREADS, 0, stream>>>(in, out, n, table);
    return cudaGetLastError();
}
