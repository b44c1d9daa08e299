// Copies and memsets, which have no code to follow.
#include "estimate/model/memory.h"

#include <math.h>

static double memset_ns(const profile *card, double bytes) {
    return (bytes <= SHORT_MEMSET_BYTES ? card->memset_ns + bytes / 1024 * card->memset_kb_ns
                                        : card->long_memset_ns) +
           MAX(bytes / card->l2_write_gbps,
               (bytes - most_dirty_bytes(card)) / card->dram_write_gbps);
}

static double copy_ns(const profile *card, double bytes, double missed, double written_back) {
    const double crossing = link_ns(card, bytes, bytes, missed);
    const double late = MIN(written_back / bytes, 1); // the part after L2 has begun to write back
    const double late_dram = dram_work_ns(card, late * missed, written_back);
    return card->copy_ns + (1 - late) * MAX(crossing, missed / card->dram_read_gbps) +
           MAX(late * crossing, late_dram * card->dram_copy_gbps / card->memcpy_gbps);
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
    target->lines += ceil(size / LINE_BYTES);

    const double missed = from ? size * l2_miss_rates(l2, &used).read[source] : 0;
    const double written_back = l2_write_back(l2, missed, size);
    l2_pass(l2, &used);
    return from ? copy_ns(l2->card, MAX(size, 1), missed, written_back) : memset_ns(l2->card, size);
}
