// The machine code's flow graph, and the way through it from one anchor to the next. That is the
// shortest on which no other anchor would have run. Where ptxas has made several loops of one, the
// most unrolled is taken, since it does nearly all of a long one.
#include "estimate/code/code.h"

static bool ends_stretch(const machine_instruction *at) {
    return at->role >= ROLE_BRANCH;
}

static bool has_effect(const machine_instruction *at) {
    return at->role >= ROLE_SHARED && at->role <= ROLE_FENCE;
}

// A loop of pure arithmetic is anchored by its branch, which stands for as many rounds as the loop
// has copies of one operation. 0 for any other instruction.
static uint32_t rounds_of_silent_loop(const machine_code *code, uint32_t index) {
    const machine_instruction *branch = &code->instructions[index];
    if (branch->role != ROLE_BRANCH || branch->target >= index)
        return 0;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL); // copies, by line and role
    uint32_t rounds = 1;
    for (const machine_instruction *at = code->instructions + branch->target; at < branch; at++) {
        if (has_effect(at))
            return 0;
        if (at->role != ROLE_FLOAT && at->role != ROLE_SHUFFLE && at->role != ROLE_LOCAL)
            continue;
        void *key = GSIZE_TO_POINTER((size_t)at->role << 32 | at->ptx_line);
        const uint32_t copies = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key)) + 1;
        g_hash_table_insert(seen, key, GUINT_TO_POINTER(copies));
        rounds = MAX(rounds, copies);
    }
    return rounds;
}

static void find_anchors(machine_code *code) {
    for (uint32_t i = 0; i < code->count; i++)
        code->line_count = MAX(code->line_count, code->instructions[i].ptx_line + 1);
    code->first_copy = g_new(uint32_t, code->line_count);
    for (uint32_t line = 0; line < code->line_count; line++)
        code->first_copy[line] = NOWHERE;
    for (uint32_t i = code->count; i-- > 0;) {
        machine_instruction *at = &code->instructions[i];
        at->stands_for = has_effect(at) ? 1 : rounds_of_silent_loop(code, i);
        if (at->stands_for > 0) {
            at->next_copy = code->first_copy[at->ptx_line];
            code->first_copy[at->ptx_line] = i;
        }
    }
}

static void find_stretches(machine_code *code) {
    g_autofree bool *starts = g_new0(bool, code->count + 1);
    starts[0] = true;
    for (uint32_t i = 0; i < code->count; i++) {
        starts[i + 1] |= ends_stretch(&code->instructions[i]);
        starts[code->instructions[i].target] = true;
    }
    code->stretches = g_array_new(false, true, sizeof(stretch));
    for (uint32_t i = 0; i < code->count; i++) {
        if (starts[i])
            g_array_append_vals(code->stretches, &(stretch){.first = i}, 1);
        machine_instruction *at = &code->instructions[i];
        at->stretch = code->stretches->len - 1;
        stretch *open = &g_array_index(code->stretches, stretch, at->stretch);
        open->end = i + 1;
        // A fence at block scope is not announced.
        open->announced |= has_effect(at) && !at->predicated && at->role != ROLE_FENCE;
    }
}

// Branches back from spare code, which no edge leads to, close no loop.
static void find_loops(machine_code *code) {
    g_autofree bool *reached = g_new0(bool, code->stretches->len);
    reached[0] = true;
    for (uint32_t i = 0; i < code->stretches->len; i++) {
        for (int edge = 0; edge < 2 && reached[i]; edge++) {
            const uint32_t next = stretch_at(code, i)->successors[edge];
            for (uint32_t within = next; within <= i; within++)
                g_array_index(code->stretches, stretch, within).in_loop = true;
            if (next != NOWHERE)
                reached[next] = true;
        }
    }
}

// Whatever changes the register of its address must first wait for one of the load's scoreboards.
static bool is_overwritten(const machine_code *code, const machine_instruction *load) {
    const machine_instruction *end = code->instructions + stretch_at(code, load->stretch)->end;
    const unsigned held = load->writes | load->reads;
    for (const machine_instruction *at = load + 1; at < end && !(at->waits & held); at++)
        if (at->role == ROLE_GLOBAL && !at->writes && at->address_key == load->address_key)
            return true;
    return false;
}

void map_code(machine_code *code) {
    find_anchors(code);
    find_stretches(code);
    for (machine_instruction *at = code->instructions; at < code->instructions + code->count; at++)
        at->overwritten = at->role == ROLE_GLOBAL && at->writes && is_overwritten(code, at);
    for (uint32_t i = 0; i < code->stretches->len; i++) {
        stretch *each = &g_array_index(code->stretches, stretch, i);
        const machine_instruction *last = &code->instructions[each->end - 1];
        const bool goes_on = each->end < code->count && (!ends_stretch(last) || last->predicated);
        each->successors[0] = goes_on ? i + 1 : NOWHERE;
        each->successors[1] =
            last->role == ROLE_BRANCH ? code->instructions[last->target].stretch : NOWHERE;
    }
    find_loops(code);
    code->routes = g_hash_table_new(NULL, NULL);
}

bool is_in_loop(const machine_code *code, uint32_t ptx_line) {
    for (uint32_t i = first_anchor(code, ptx_line); i != NOWHERE;
         i = code->instructions[i].next_copy)
        if (stretch_at(code, code->instructions[i].stretch)->in_loop)
            return true;
    return false;
}

bool is_awaited_before(const machine_code *code, uint32_t load, uint32_t later_load) {
    const machine_instruction *at = code->instructions;
    if (later_load <= load) // a loop has come round, or ptxas has swapped them
        return at[later_load].ptx_line <= at[load].ptx_line;
    for (uint32_t i = load + 1; i <= later_load; i++)
        if (at[i].waits & at[load].writes)
            return true;
    return false;
}

// 0 if a route for this line can't end in the stretch.
static uint32_t merit(const machine_code *code, uint32_t index, uint32_t ptx_line) {
    const stretch *end = stretch_at(code, index);
    if (ptx_line == TO_THE_EXIT)
        return !end->announced && code->instructions[end->end - 1].role == ROLE_EXIT;
    uint32_t copies = 0;
    for (uint32_t i = first_anchor(code, ptx_line); i != NOWHERE;
         i = code->instructions[i].next_copy)
        copies += code->instructions[i].stretch == index ? code->instructions[i].stands_for : 0;
    return end->successors[1] == index ? copies : copies > 0;
}

// A search by breadth. Returns the best stretch, or NOWHERE, and the one before each in `before`.
static uint32_t search(const machine_code *code, uint32_t from, uint32_t ptx_line,
                       uint32_t *before) {
    g_autofree uint32_t *queue = g_new(uint32_t, code->stretches->len + 1);
    uint32_t best = NOWHERE;
    uint32_t best_merit = 0;
    queue[0] = from;
    for (uint32_t head = 0, tail = 1; head < tail; head++) {
        for (int edge = 0; edge < 2; edge++) {
            const uint32_t next = stretch_at(code, queue[head])->successors[edge];
            if (next == NOWHERE || before[next] != NOWHERE)
                continue;
            before[next] = queue[head];
            if (merit(code, next, ptx_line) > best_merit)
                best_merit = merit(code, best = next, ptx_line);
            if (!stretch_at(code, next)->announced)
                queue[tail++] = next;
        }
    }
    return best;
}

static GArray *find_route(const machine_code *code, uint32_t from, uint32_t ptx_line) {
    GArray *route = g_array_new(false, false, sizeof(uint32_t));
    g_autofree uint32_t *before = g_new(uint32_t, code->stretches->len);
    for (uint32_t i = 0; i < code->stretches->len; i++)
        before[i] = NOWHERE;
    uint32_t at = search(code, from, ptx_line, before);
    if (at != NOWHERE) {
        do
            g_array_prepend_val(route, at);
        while ((at = before[at]) != from);
    } else if (ptx_line != TO_THE_EXIT) {
        // No edge leads into a called function, or to the other side of a branch that split a warp.
        g_array_append_val(route, code->instructions[first_anchor(code, ptx_line)].stretch);
    }
    return route;
}

const GArray *route_from(machine_code *code, uint32_t from, uint32_t ptx_line) {
    void *key = GSIZE_TO_POINTER((size_t)from << 32 | ptx_line);
    GArray *route = g_hash_table_lookup(code->routes, key);
    if (!route)
        g_hash_table_insert(code->routes, key, route = find_route(code, from, ptx_line));
    return route;
}
