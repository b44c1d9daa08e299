// Copies and memsets, which have no code to follow.
#include "estimate/model/memory.h"

#include <math.h>

// The driver copies what is left of a page in a launch of its own, unless the copy is short.
#define PAGE_BYTES 4096
#define SHORT_COPY_BYTES (1 << 20)

static double memset_ns(l2_cache *l2, double bytes) {
    const profile *card = l2->card;
    const double written_back = l2_write_back(l2, 0, bytes);
    return (bytes <= SHORT_MEMSET_BYTES ? card->memset_ns + bytes / 1024 * card->memset_kb_ns
                                        : card->long_memset_ns) +
           MAX(bytes / card->l2_write_gbps, written_back / card->dram_write_gbps);
}

// In parts, since the limit moves from the link to DRAM as L2 fills with stores.
static double copy_ns(l2_cache *l2, double bytes, double missed) {
    enum { PARTS = 32 };
    const profile *card = l2->card;
    const bool split = bytes > SHORT_COPY_BYTES && fmod(bytes, PAGE_BYTES) > 0;
    double ns = (1 + split) * card->copy_ns;
    for (int i = 0; i < PARTS; i++) {
        const double written_back = l2_write_back(l2, missed / PARTS, bytes / PARTS);
        ns += fmax(link_ns(card, bytes, bytes, missed) / PARTS,
                   dram_work_ns(card, missed / PARTS, written_back) * card->dram_copy_gbps /
                       card->memcpy_gbps);
    }
    return ns;
}

double transfer_ns(l2_cache *l2, const address_range *buffers, uint64_t to, uint64_t from,
                   uint64_t bytes) {
    const buffer_kind source = buffer_at(buffers, from);
    const double size = (double)bytes;
    footprint used = {0};
    if (from)
        used.uses[source] = dense_use((address_range){from, from + bytes}, false);
    buffer_use *target = &used.uses[buffer_at(buffers, to)];
    widen_range(&target->touched, (address_range){to, to + bytes});
    target->written_bytes = size;
    target->lines += ceil(size / LINE_BYTES);

    const double missed = from ? size * l2_miss_rates(l2, &used).read[source] : 0;
    l2_pass(l2, &used);
    return from ? copy_ns(l2, size, missed) : memset_ns(l2, size);
}
