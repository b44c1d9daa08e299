// Which of a block's accesses get past L1, and which are its first to their sectors. The warps are
// not recorded side by side, so a line's age is counted in what one warp has brought in since, and
// every other resident warp is taken to have brought as much.
#include "estimate/record/record.h"

#include <math.h>
#include <stdlib.h>

#define WORD_BYTES 4
#define SECTOR_WORDS (SECTOR_BYTES / WORD_BYTES)
#define REMEMBERED_LINES (1 << 19) // of each buffer: the tiles of all the live blocks fit
// What half a line costs of a lone read, if the other half has come already. From kernels that walk
// runs in pieces.
#define LATE_HALF_SHARE 0.75

typedef struct {
    uint64_t block, line;
    uint32_t written_words;
    line_clock touched;
    float lost; // see share_lost
    uint8_t l1_sectors, read_sectors;
    uint8_t leaving_sectors; // of the last store, which the next may join
    uint8_t first_reader;    // a warp, or MOST_WARPS
    uint32_t first_load;     // its position
} line_memory;

buffer_kind buffer_at(const address_range *buffers, uint64_t address) {
    buffer_kind kind = 0;
    while (kind < BUFFER_OTHER && (address < buffers[kind].first || address >= buffers[kind].end))
        kind++;
    return kind;
}

void widen_range(address_range *range, address_range more) {
    if (more.end == 0)
        return;
    range->first = range->end > 0 ? MIN(range->first, more.first) : more.first;
    range->end = MAX(range->end, more.end);
}

unsigned touches_of(const sim_effect *access, touch *found) {
    const uint32_t words = (1u << MAX(access->bytes / WORD_BYTES, 1) % 32) - 1;
    unsigned count = 0;
    uint64_t highest = 0;
    for (uint32_t lanes = access->lanes; lanes; lanes &= lanes - 1) {
        const uint64_t address = access->address[__builtin_ctz(lanes)];
        const uint64_t line = address / LINE_BYTES;
        unsigned at = line > highest ? 0 : count;
        while (at > 0 && found[at - 1].line != line)
            at--;
        if (at == 0) {
            found[count++] = (touch){line, 0};
            at = count;
        }
        found[at - 1].words |= words << address % LINE_BYTES / WORD_BYTES;
        highest = MAX(highest, line);
    }
    return count;
}

unsigned sector_mask(uint32_t words) {
    return (unsigned)!!(words & 0xff) | !!(words & 0xff00) << 1 | !!(words & 0xff0000) << 2 |
           !!(words & 0xff000000) << 3;
}

static unsigned whole_sectors(uint32_t words) {
    return ~sector_mask(~words) & 0xf;
}

// Each hexadecimal digit is the number of bits in its place's index.
static int count_of(unsigned sectors) {
    return (int)(UINT64_C(0x4332322132212110) >> 4 * sectors & 0xf);
}

unsigned sectors_among(uint32_t words) {
    return count_of(sector_mask(words));
}

// DRAM is read two sectors at a time.
static int pairs_of(unsigned sectors) {
    return !!(sectors & 3) + !!(sectors & 12);
}

static double read_cost(const profile *card, unsigned sectors) {
    return sectors ? MAX(2.0 * SECTOR_BYTES * pairs_of(sectors), card->lone_read_bytes) : 0;
}

// A lone write may cost more than a line, but the line that it grows into must not.
static double write_cost(const profile *card, uint32_t words) {
    const double least = MIN(card->lone_write_bytes, LINE_BYTES);
    return words ? MAX((double)SECTOR_BYTES * sectors_among(words), least) : 0;
}

static bool is_used_whole(const line_memory *line) {
    return line->written_words == UINT32_MAX || line->read_sectors == sector_mask(UINT32_MAX);
}

static int partial_sectors(const line_memory *of) {
    return count_of(sector_mask(of->written_words) & ~whole_sectors(of->written_words) &
                    ~of->read_sectors);
}

// How much of a line's traffic goes to DRAM again. L2 doesn't evict strictly by age, so lines that
// are only a little too many to fit don't all miss: the cube is fitted to threads that each copy a
// run. At a size that stands for a larger one, reuse across much of a block's life grows with it.
static float share_lost(const launch_setup *in, const line_memory *line, float clock) {
    enum { LEAST_LONG_REUSE = 64 };
    const float age = fabsf(clock - line->touched.l2);
    const double scale = age > clock / 4 && age > LEAST_LONG_REUSE ? in->magnified : 1;
    const double passed = age * scale * in->gpu_warps * LINE_BYTES;
    const double held = (in->card->l2_keeps_bytes + in->card->l2_loses_bytes) / 2;
    return passed > held ? (float)(1 - pow(held / passed, 3)) : 0;
}

// By the line's place in its buffer, so that the same lines collide wherever the buffers lie.
static line_memory *memory_for(const recording *in, buffer_kind buffer, uint64_t line) {
    static line_memory lines[BUFFER_LOST][REMEMBERED_LINES];
    line -= buffer < BUFFER_OTHER ? in->setup->buffers[buffer].first / LINE_BYTES : 0;
    return &lines[buffer][(line + line / REMEMBERED_LINES * 1021) % REMEMBERED_LINES];
}

// A line that the sampled block before a gap has read too, as in a table of totals, is read by
// those in the gap as well. So it is in L1, up to as many such lines as fit there.
static uint8_t common_sectors(recording *in, const line_memory *earlier, uint64_t line) {
    if (!in->after_gap || earlier->block != in->serial - 1 || earlier->line != line ||
        earlier->written_words || in->has_polled)
        return 0;
    return ++in->common_lines * LINE_BYTES <= in->setup->l1_bytes ? earlier->read_sectors : 0;
}

static line_memory *recall(recording *in, buffer_kind buffer, uint64_t line, line_clock *clock,
                           bool at_once) {
    line_memory *found = memory_for(in, buffer, line);
    const bool known = found->block == in->serial && found->line == line;
    if (known && at_once)
        found->touched = *clock;
    const float lost = known ? share_lost(in->setup, found, clock->l2) : 0;
    if (!known || lost > 0) {
        const uint8_t common = common_sectors(in, found, line);
        *found = (line_memory){in->serial,
                               line,
                               .lost = lost,
                               .l1_sectors = common,
                               .read_sectors = common,
                               .first_reader = MOST_WARPS};
        *clock = (line_clock){clock->l1 + 1, clock->l2 + 1};
        in->uses[buffer].lines++;
    } else if (fabsf(clock->l1 - found->touched.l1) * in->setup->sm_warps * LINE_BYTES >
               in->setup->l1_bytes) {
        found->l1_sectors = 0;
        clock->l1++;
    }
    found->touched = *clock;
    return found;
}

// The halves of a line share one visit to DRAM, unless a warp waits for one before it asks for the
// other. Returns what that costs on top, which is no second use of the line.
static double late_half_bytes(const launch_setup *in, line_memory *line, uint32_t words,
                              uint8_t warp, uint32_t position) {
    const unsigned before = line->read_sectors;
    const unsigned after = before | (sector_mask(words) & ~whole_sectors(line->written_words));
    if (!before) {
        line->first_reader = warp;
        line->first_load = position;
    }
    if (!before || pairs_of(after) == pairs_of(before) || line->first_reader != warp ||
        !is_awaited_before(in->code, line->first_load, position))
        return 0;
    const double together = read_cost(in->card, after) - read_cost(in->card, before);
    return MAX(LATE_HALF_SHARE * in->card->lone_read_bytes - together, 0);
}

static double read_line(const profile *card, line_memory *line, uint32_t words, visit *made) {
    const unsigned missing = sector_mask(words) & ~line->l1_sectors;
    const unsigned before = line->read_sectors;
    line->l1_sectors |= missing;
    line->read_sectors |= missing & ~whole_sectors(line->written_words);
    made->misses |= missing != 0;
    made->moved.sectors_in += (float)count_of(missing);
    made->moved.sectors_out += (float)(missing != 0);
    return read_cost(card, line->read_sectors) - read_cost(card, before);
}

// `merged` is the share of it that leaves L1 together with the store before.
static double write_line(const profile *card, line_memory *line, uint32_t words, float merged,
                         visit *made) {
    const uint32_t before = line->written_words;
    const unsigned sectors = sector_mask(words);
    merged = line->leaving_sectors ? merged : 0;
    const float stored =
        (float)count_of(sectors) - merged * (float)count_of(sectors & line->leaving_sectors);
    made->moved.stored_sectors += stored;
    made->moved.sectors_out += stored + (sectors != whole_sectors(words) ? 1 - merged : 0);
    line->leaving_sectors = sectors | (merged > 0 ? line->leaving_sectors : 0);
    line->written_words |= words;
    line->l1_sectors |= whole_sectors(words);
    return write_cost(card, line->written_words) - write_cost(card, before);
}

// Whether it starts in the same line as the warp's last of its kind, before other warps get
// between. Loads do, unless a loop has come round. Stores do if nothing is between them, or just
// one load that ptxas has hoisted.
static bool follows_at_once(const warp_record *warp, const access_outline *next, bool loads) {
    const access_outline *last = loads ? &warp->last_load : &warp->last_store;
    const access_outline *load = &warp->last_load;
    const bool hoisted = !loads && load->deed == last->deed + 1 &&
                         load->position < last->position && last->position != next->position;
    return next->first_line == last->first_line && next->deed == last->deed + 1 + hoisted &&
           (!loads || next->ptx_line > last->ptx_line);
}

// A store joins the one before while that is still in L1's queue, which the SM's other warps fill
// too. More lines both take more of the queue and keep more warps storing at once. Fitted to the
// sectors that L2 counts for small kernels.
static float share_merged(const launch_setup *in, const warp_record *warp, unsigned lines) {
    enum { NEVER_MERGED_LINES = 16, WARPS_BY_CHANCE = 3 };
    const float most_crowding = 75; // at which all merge
    const unsigned warps = warp->in_step ? in->warps : WARPS_BY_CHANCE;
    return lines < NEVER_MERGED_LINES ? MIN(most_crowding / (float)(warps * lines * lines), 1) : 0;
}

// L1 looks up nearby lines side by side. Scattered ones collide, and take about twice as long.
static unsigned lookups(const touch *touches, unsigned count) {
    enum { NEARBY_LINES = 2 };
    unsigned turns = count;
    for (unsigned i = 1; i < count; i++)
        turns += llabs((int64_t)(touches[i].line - touches[i - 1].line)) > NEARBY_LINES;
    return turns;
}

void pass_through_l1(recording *in, warp_record *warp, const sim_effect *access, visit *made) {
    const profile *card = in->setup->card;
    const bool loads = access->kind == SIM_EFFECT_LOAD;
    touch touches[32];
    const unsigned count = touches_of(access, touches);
    const buffer_kind buffer = buffer_at(in->setup->buffers, made->address);
    buffer_use *use = &in->uses[buffer];
    const access_outline outline = {made->address / LINE_BYTES, access->ptx_line, made->position,
                                    warp->deeds};
    const bool at_once = follows_at_once(warp, &outline, loads);
    warp->in_step &= !loads && (at_once || warp->fresh_from_barrier);
    warp->fresh_from_barrier = false;
    const float merged = at_once ? share_merged(in->setup, warp, count) : 0;
    *(loads ? &warp->last_load : &warp->last_store) = outline;
    for (const touch *each = touches; each < touches + count; each++) {
        const address_range range = {each->line * LINE_BYTES, (each->line + 1) * LINE_BYTES};
        line_memory *line =
            recall(in, buffer, each->line, &warp->clock, loads ? at_once : merged > 0);
        // A store to a sector that is on its way makes L1 drop it, in each round of a loop.
        if (in->setup->code->instructions[made->position].overwritten)
            line->l1_sectors = 0;
        const buffer_kind counted = line->lost > 0 ? BUFFER_LOST : buffer;
        in->uses[counted].partial_sectors -= partial_sectors(line);
        use->whole_lines -= is_used_whole(line);
        if (loads && counted == buffer)
            made->moved.read[buffer] += (float)late_half_bytes(in->setup, line, each->words,
                                                               warp - in->warps, made->position);
        double bytes = loads ? read_line(card, line, each->words, made)
                             : write_line(card, line, each->words, merged, made);
        bytes *= line->lost > 0 ? line->lost : 1;
        in->uses[counted].partial_sectors += partial_sectors(line);
        use->whole_lines += is_used_whole(line);
        (loads ? made->moved.read : made->moved.written)[counted] += (float)bytes;
        *(loads ? &in->uses[counted].read_bytes : &in->uses[counted].written_bytes) += bytes;
        widen_range(&use->touched, range);
        if (loads)
            widen_range(&use->read, range);
    }
    const unsigned wavefronts =
        sim_wavefronts(access->address, access->lanes, access->bytes, loads);
    made->pipe_cycles = (float)MAX(wavefronts * card->wavefront_cycles,
                                   lookups(touches, count) * card->l1_line_cycles);
}

// Spills have no addresses in PTX. So L1 is taken to hold as much of all the resident warps' local
// memory as fits. An array, unlike a spill, must also outlast as much data passing through.
visit local_visit(const launch_setup *in, const machine_instruction *access, float *owed) {
    const profile *card = in->card;
    const double warp_bytes =
        (access->indexed ? 2 : 1) * 32.0 * MAX(in->code->local_bytes, WORD_BYTES);
    const double l1_misses = MAX(0, 1 - in->l1_bytes / (warp_bytes * in->sm_warps));
    const double l2_misses = 1 - share_kept_by_l2(card, warp_bytes * in->gpu_warps);
    const float lines = (float)MAX(access->bytes, WORD_BYTES) / WORD_BYTES;
    visit made = {.pipe_cycles = lines * (float)card->wavefront_cycles, .global = true};
    if (!access->writes) {
        made.moved.sectors_out = made.moved.stored_sectors = lines * LINE_BYTES / SECTOR_BYTES;
        made.moved.written[BUFFER_LOST] = lines * LINE_BYTES * (float)l2_misses;
    } else if ((*owed += (float)l1_misses) >= 1) {
        *owed -= 1;
        made.misses = true;
        made.moved = (traffic){lines * LINE_BYTES / SECTOR_BYTES, lines};
        made.moved.read[BUFFER_LOST] = lines * LINE_BYTES * (float)MIN(1, l2_misses / l1_misses);
    }
    return made;
}
