// Follows one warp through the machine code. Effects arrive in PTX's order, and are kept as visits
// until the warp branches back or meets a barrier or a signal. The instructions are then timed in
// ptxas's order, as the hardware does it: each says how long to stall, and which scoreboards to
// wait for. A wait for a global load starts a new step.
#include "estimate/record/record.h"

#include <math.h>
#include <string.h>

// Steps are cut so that the warps of a scheduler take turns.
#define MOST_STEP_INSTRUCTIONS 16
#define RECONVERGING_CYCLES 10 // beyond the stall, even if no lane diverged

// The instructions that a taken branch leaps over.
typedef struct {
    uint32_t first, end;
} gap;

struct walker {
    launch_setup *setup;
    GArray *steps;
    uint32_t stretch, ptx_line; // of the last effect
    uint32_t position;          // the next instruction to time
    GArray *visits, *gaps;      // since the warp last branched back, by position
    uint32_t timed_visits, timed_gaps;

    float owed_misses;          // see local_visit
    float left_out, owed_skips; // see leave_loop

    step open;
    uint32_t serial;
    uint32_t issued, by_role[ROLE_RETURN + 1];
    float pipe_free, ready[SCOREBOARDS]; // cycles from the open step's start
    uint8_t loading;                     // scoreboards that global loads hold
    uint32_t loaded_in[SCOREBOARDS];     // the serial of the last such load's step
};

#define FOR_SCOREBOARDS(index, mask)                                                               \
    for (unsigned rest = (mask), (index); rest && ((index) = __builtin_ctz(rest), true);           \
         rest &= rest - 1)

walker *walker_start(launch_setup *in, GArray *steps, uint32_t warp) {
    // A block's warps don't miss at the same points, so at a barrier all wait for some.
    const walker started = {in, steps, .visits = g_array_new(false, false, sizeof(visit)),
                            .gaps = g_array_new(false, false, sizeof(gap)),
                            .owed_misses = (float)warp / (float)in->warps};
    return g_memdup2(&started, sizeof started);
}

static visit *visit_at(const walker *self, uint32_t index) {
    return &g_array_index(self->visits, visit, index);
}

// ---- Steps ----

static step *close_step(walker *self, step_kind kind) {
    const uint32_t *count = self->by_role;
    const uint32_t multiplies = count[ROLE_MULTIPLY] + 2 * count[ROLE_PRODUCT];
    // A wide result holds up the scheduler for two more cycles, and so the integer pipe for a turn.
    const uint32_t integers = count[ROLE_INTEGER] + count[ROLE_PRODUCT];
    // A special function holds it up for one.
    const uint32_t slots = self->issued + 2 * count[ROLE_PRODUCT] + count[ROLE_SPECIAL];
    const uint32_t busiest = MAX(MAX(integers, multiplies), 4 * count[ROLE_SPECIAL]);
    self->open.kind = kind;
    self->open.issue_cycles = (float)MAX(slots, busiest * self->setup->card->integer_cycles);
    g_array_append_val(self->steps, self->open);
    for (int i = 0; i < SCOREBOARDS; i++)
        self->ready[i] -= self->open.cycles;
    self->pipe_free -= self->open.cycles;
    self->open = (step){0};
    self->issued = 0;
    memset(self->by_role, 0, sizeof self->by_role);
    self->serial++;
    return &g_array_index(self->steps, step, self->steps->len - 1);
}

// Loads come back in order, so the wait also covers all that are no younger.
static void await_loads(walker *self, uint8_t scoreboards) {
    uint32_t youngest = 0;
    FOR_SCOREBOARDS(i, scoreboards)
    youngest = MAX(youngest, self->loaded_in[i]);
    if (self->issued > 0)
        close_step(self, STEP_WORK);
    FOR_SCOREBOARDS(i, self->loading)
    self->open.waits |= (self->loaded_in[i] <= youngest) << i;
    self->loading &= ~self->open.waits;
}

static void await_operands(walker *self, const machine_instruction *at) {
    if (at->waits & self->loading)
        await_loads(self, at->waits & self->loading);
    FOR_SCOREBOARDS(i, at->waits)
    self->open.cycles = MAX(self->open.cycles, self->ready[i]);
}

static void add_traffic(traffic *to, const traffic *more) {
    to->sectors_in += more->sectors_in;
    to->sectors_out += more->sectors_out;
    to->stored_sectors += more->stored_sectors;
    to->beside_flag |= more->beside_flag;
    for (int i = 0; i < BUFFER_COUNT; i++) {
        to->read[i] += more->read[i];
        to->written[i] += more->written[i];
    }
}

// Returns the cycle at which it leaves the pipe. An access takes a turn there even if no lane makes
// it.
static float use_pipe(walker *self, const machine_instruction *at, const visit *made) {
    const float cycles = made ? made->pipe_cycles : (float)self->setup->card->wavefront_cycles;
    self->open.pipe_cycles += cycles;
    self->pipe_free = MAX(self->pipe_free, self->open.cycles) + cycles;
    if (!made || !made->global)
        return self->pipe_free;
    add_traffic(&self->open.moved, &made->moved);
    // A hit in L1 may be on a line that is still on its way.
    if (at->writes && (made->misses || (self->loading && at->role != ROLE_LOCAL))) {
        self->open.loads |= at->writes;
        self->open.load_cycle = self->pipe_free;
        self->loading |= at->writes;
        self->loaded_in[__builtin_ctz(at->writes)] = self->serial;
    }
    return self->pipe_free;
}

static void time_instruction(walker *self, const machine_instruction *at, const visit *made) {
    const profile *card = self->setup->card;
    if (self->issued >= MOST_STEP_INSTRUCTIONS)
        close_step(self, STEP_WORK);
    if (at->waits)
        await_operands(self, at);
    float done = self->open.cycles;
    if (at->role == ROLE_LOCAL) {
        const visit local = local_visit(self->setup, at, &self->owed_misses);
        done = use_pipe(self, at, &local);
        self->setup->costs[at->ptx_line][COST_LOCAL] +=
            self->setup->weight * local.pipe_cycles * LINE_BYTES;
    } else if (at->role >= ROLE_SHUFFLE && at->role <= ROLE_GLOBAL) {
        done = use_pipe(self, at, made);
    }
    if (at->writes & ~self->loading) { // a miss is the timeline's to time
        const bool in_l1 = at->role == ROLE_GLOBAL || at->role == ROLE_LOCAL;
        float *ready = &self->ready[__builtin_ctz(at->writes)];
        const double latency = in_l1 ? card->l1_cycles : card->shared_cycles;
        *ready = MAX(*ready, done + (float)(latency - card->wavefront_cycles));
    }
    if (at->reads)
        self->ready[__builtin_ctz(at->reads)] = MAX(self->ready[__builtin_ctz(at->reads)], done);
    if (at->role == ROLE_BARRIER) // whose latency includes its stall
        self->open.pipe_cycles += (float)card->barrier_pipe_cycles;
    else
        self->open.cycles += (float)(at->stall + (at->reconverges ? RECONVERGING_CYCLES : 0));
    self->issued++;
    self->by_role[at->role]++;
    self->setup->costs[at->ptx_line][COST_INSTRUCTIONS] += self->setup->weight;
}

// ---- The way ----

// The cost of a taken branch includes its stall.
static void take_branch(walker *self, uint32_t target) {
    const int stall = self->setup->code->instructions[self->position - 1].stall;
    self->open.cycles += (float)MAX(self->setup->card->branch_cycles - stall, 0);
    self->position = target;
}

static void walk_unvisited(walker *self, uint32_t end) {
    while (self->position < end) {
        const gap *next = self->timed_gaps < self->gaps->len
                              ? &g_array_index(self->gaps, gap, self->timed_gaps)
                              : NULL;
        if (next && next->first == self->position) {
            take_branch(self, next->end);
            self->timed_gaps++;
            continue;
        }
        const machine_instruction *at = &self->setup->code->instructions[self->position++];
        self->owed_skips += self->left_out;
        if (self->owed_skips >= 1 && !(at->waits & self->loading))
            self->owed_skips--;
        else
            time_instruction(self, at, NULL);
    }
}

static void walk_to(walker *self, uint32_t end) {
    for (; self->timed_visits < self->visits->len; self->timed_visits++) {
        const visit *next = visit_at(self, self->timed_visits);
        if (next->position >= end)
            break;
        walk_unvisited(self, next->position);
        // It is behind if ptxas moved the access up, past a barrier.
        time_instruction(self, &self->setup->code->instructions[next->position], next);
        self->position = MAX(self->position, next->position + 1);
    }
    walk_unvisited(self, end);
}

// Of the rounds that ptxas has unrolled into the stretch, by the last anchor that always runs.
static float share_of_rounds_run(const walker *self) {
    const machine_code *code = self->setup->code;
    uint32_t line = NOWHERE, runs = 0, copies = 0;
    for (uint32_t i = self->visits->len; i-- > 0;) {
        const machine_instruction *at = &code->instructions[visit_at(self, i)->position];
        if (at->stretch != self->stretch || at->predicated)
            continue;
        line = line == NOWHERE ? at->ptx_line : line;
        runs += at->ptx_line == line;
    }
    for (uint32_t i = first_anchor(code, line); i != NOWHERE; i = code->instructions[i].next_copy)
        copies +=
            code->instructions[i].stretch == self->stretch && !code->instructions[i].predicated;
    return runs < copies ? (float)runs / (float)copies : 1;
}

// Rounds too few to fill an unrolled loop really run in a shorter copy of it. So only as large a
// share of its instructions is timed, but for those up to a barrier or a signal, which already are.
static void leave_loop(walker *self) {
    const stretch *loop = stretch_at(self->setup->code, self->stretch);
    const float share = loop->successors[1] == self->stretch ? share_of_rounds_run(self) : 1;
    if (share == 1)
        return;
    walk_to(self, loop->first);
    self->left_out = 1 - share;
    walk_to(self, loop->end);
    self->left_out = self->owed_skips = 0;
}

static void follow_route(walker *self, uint32_t ptx_line) {
    machine_code *code = self->setup->code;
    const GArray *route = route_from(code, self->stretch, ptx_line);
    if (route->len > 0 && g_array_index(route, uint32_t, 0) != self->stretch)
        leave_loop(self);
    for (uint32_t i = 0; i < route->len; i++) {
        const uint32_t next = g_array_index(route, uint32_t, i);
        const gap leap = {stretch_at(code, self->stretch)->end, stretch_at(code, next)->first};
        if (leap.first < leap.end) {
            g_array_append_val(self->gaps, leap);
        } else if (leap.first > leap.end) {
            walk_to(self, leap.first);
            take_branch(self, leap.end);
            self->visits->len = self->timed_visits = self->gaps->len = self->timed_gaps = 0;
        }
        self->stretch = next;
    }
}

static visit *earlier_visit(const walker *self, uint32_t position) {
    for (uint32_t i = self->visits->len; i-- > 0;) {
        if (visit_at(self, i)->position == position)
            return visit_at(self, i);
        if (visit_at(self, i)->position < position && position >= self->position)
            break;
    }
    return NULL;
}

static visit *add_visit(walker *self, uint32_t position, uint64_t address) {
    uint32_t index = self->visits->len;
    while (index > self->timed_visits && visit_at(self, index - 1)->position > position)
        index--;
    const visit added = {position, .runs = 1, .address = address};
    g_array_insert_val(self->visits, index, added);
    return visit_at(self, index);
}

// Whether an anchor's visit covers one more run of its line: a round of an unrolled loop, or a
// neighbouring word that ptxas merged into a wide access.
static bool covers(const machine_instruction *anchor, visit *earlier, const sim_effect *effect,
                   uint64_t address) {
    if (anchor->bytes > effect->bytes && address != earlier->address)
        return address / anchor->bytes == earlier->address / anchor->bytes;
    return earlier->runs++ < anchor->stands_for;
}

// An anchor that the warp has passed with no visit was either moved up by ptxas, from a later line,
// or was skipped for want of active lanes. An effect of a skipped one is in a loop's next round.
static bool was_skipped(const walker *self, uint32_t position) {
    const machine_instruction *code = self->setup->code->instructions;
    return position < self->position && code[position].ptx_line < code[self->position - 1].ptx_line;
}

static bool is_ahead(const walker *self, uint32_t position) {
    for (uint32_t i = self->timed_gaps; i < self->gaps->len; i++) {
        const gap *each = &g_array_index(self->gaps, gap, i);
        if (each->first <= position && position < each->end)
            return false;
    }
    return position >= self->position;
}

// The line's load, if ptxas has moved it up past a branch that the warp has taken. Or NOWHERE.
static uint32_t hoisted_load(const walker *self, uint32_t ptx_line) {
    const machine_code *code = self->setup->code;
    for (uint32_t i = first_anchor(code, ptx_line); i != NOWHERE && ptx_line > self->ptx_line;
         i = code->instructions[i].next_copy)
        if (code->instructions[i].writes && code->instructions[i].stretch < self->stretch &&
            is_ahead(self, i) && !earlier_visit(self, i))
            return i;
    return NOWHERE;
}

// The branch that ptxas kept may be the one just before, that leaves the loop.
static uint32_t anchored_line(const machine_code *code, const sim_effect *effect) {
    const uint32_t reach = effect->kind == SIM_EFFECT_REPEAT ? 2 : 0;
    for (uint32_t line = effect->ptx_line; line + reach >= effect->ptx_line && line > 0; line--) {
        const uint32_t anchor = first_anchor(code, line);
        if (anchor != NOWHERE && (code->instructions[anchor].role == ROLE_BRANCH) == (reach > 0))
            return line;
    }
    return NOWHERE;
}

visit *walker_visit(walker *self, const sim_effect *effect) {
    const machine_code *code = self->setup->code;
    const uint32_t line = anchored_line(code, effect);
    const uint64_t address = effect->address ? effect->address[__builtin_ctz(effect->lanes)] : 0;
    if (line == NOWHERE)
        return NULL;
    const uint32_t hoisted = hoisted_load(self, line);
    self->ptx_line = line;
    if (hoisted != NOWHERE)
        return add_visit(self, hoisted, address);
    for (;; follow_route(self, line)) {
        for (uint32_t i = first_anchor(code, line); i != NOWHERE;
             i = code->instructions[i].next_copy) {
            if (code->instructions[i].stretch != self->stretch)
                continue;
            visit *earlier = earlier_visit(self, i);
            if (!earlier && !was_skipped(self, i))
                return add_visit(self, i, address);
            if (earlier && covers(&code->instructions[i], earlier, effect, address))
                return NULL;
        }
    }
}

// How far the warp is known to have come, when its last effect has no anchor.
static uint32_t reached(const walker *self) {
    return MAX(self->position, stretch_at(self->setup->code, self->stretch)->first);
}

step *walker_end_step(walker *self, const visit *last, step_kind kind) {
    const uint32_t position = last ? last->position : reached(self);
    walk_to(self, position);
    if (last)
        await_operands(self, &self->setup->code->instructions[position]);
    if (kind >= STEP_PREFETCH && (self->issued > 0 || self->open.waits))
        close_step(self, STEP_WORK);
    if (kind == STEP_FENCE && self->loading)
        await_loads(self, self->loading);
    if (last)
        walk_to(self, position + 1);
    if (kind < STEP_PREFETCH)
        self->open.cycles = MAX(self->open.cycles, self->pipe_free);
    return close_step(self, kind);
}

// A sleeper wakes at a multiple of the next power of two, so on average after half of that.
void walker_sleep(walker *self, uint32_t ns) {
    walk_to(self, reached(self));
    const double mean_ns = ldexp(1, (int)g_bit_storage(ns) - 1);
    self->open.cycles += (float)(mean_ns * self->setup->card->clock_ghz);
}

void walker_finish(walker *owned, bool ended) {
    const machine_code *code = owned->setup->code;
    if (ended) {
        if (code->instructions[stretch_at(code, owned->stretch)->end - 1].role != ROLE_EXIT)
            follow_route(owned, TO_THE_EXIT);
        walk_to(owned, stretch_at(code, owned->stretch)->end);
        close_step(owned, STEP_WORK);
    }
    g_array_free(owned->visits, true);
    g_array_free(owned->gaps, true);
    g_free(owned);
}
