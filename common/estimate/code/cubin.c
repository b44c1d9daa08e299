// Reads what timing needs from ptxas's output, an ELF file. NVIDIA documents neither the encoding
// nor the table from addresses to lines of PTX. What is used of them here is the same from sm_75 to
// sm_120, but for a branch's offset, and can be seen with `nvdisasm -hex -gp`.
#include "estimate/code/code.h"

#include <elf.h>
#include <string.h>

#define STACK_REGISTER 1
#define INSTRUCTION_BYTES 16

typedef struct {
    const uint8_t *at, *end;
} span;

static span section_named(const uint8_t *file, size_t size, const char *name) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    if (size < sizeof *header || memcmp(file, ELFMAG, SELFMAG) != 0 || header->e_shoff > size ||
        header->e_shoff % _Alignof(Elf64_Shdr) != 0 ||
        header->e_shnum * sizeof(Elf64_Shdr) > size - header->e_shoff ||
        header->e_shstrndx >= header->e_shnum)
        return (span){0};
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    for (const Elf64_Shdr *each = sections; each < sections + header->e_shnum; each++) {
        const uint64_t name_at = sections[header->e_shstrndx].sh_offset + each->sh_name;
        if (name_at < size && strncmp((const char *)file + name_at, name, size - name_at) == 0 &&
            each->sh_offset <= size && each->sh_size <= size - each->sh_offset)
            return (span){file + each->sh_offset, file + each->sh_offset + each->sh_size};
    }
    return (span){0};
}

// ---- Instructions ----

typedef unsigned __int128 encoding;

static uint64_t bits(encoding word, unsigned first, unsigned count) {
    return (uint64_t)(word >> first) & ((UINT64_C(1) << count) - 1);
}

static instruction_role role_of(encoding word) {
    static const instruction_role roles[1 << 9] = {
        [0x002] = ROLE_INTEGER,  [0x003] = ROLE_INTEGER, [0x004] = ROLE_INTEGER, // MOV P2R R2P
        [0x006] = ROLE_INTEGER,  [0x007] = ROLE_INTEGER, [0x008] = ROLE_INTEGER, // VOTE SEL FSEL
        [0x00b] = ROLE_INTEGER,  [0x00c] = ROLE_INTEGER, [0x010] = ROLE_INTEGER, // xSETP IADD3
        [0x011] = ROLE_INTEGER,  [0x012] = ROLE_INTEGER, [0x016] = ROLE_INTEGER, // LEA LOP3 PRMT
        [0x017] = ROLE_INTEGER,  [0x019] = ROLE_INTEGER, [0x01c] = ROLE_INTEGER, // IMNMX SHF PLOP3
        [0x009] = ROLE_INTEGER,  [0x013] = ROLE_INTEGER, [0x048] = ROLE_INTEGER, // xMNMX IABS
        [0x020] = ROLE_FLOAT,    [0x021] = ROLE_FLOAT,   [0x023] = ROLE_FLOAT,   // FMUL FADD FFMA
        [0x024] = ROLE_MULTIPLY, [0x025] = ROLE_PRODUCT, [0x027] = ROLE_PRODUCT, // IMAD
        [0x100] = ROLE_SPECIAL,  [0x101] = ROLE_SPECIAL, [0x109] = ROLE_SPECIAL, // FLO BREV POPC
        [0x105] = ROLE_SPECIAL,  [0x106] = ROLE_SPECIAL, [0x108] = ROLE_SPECIAL, // F2I I2F MUFU
        [0x183] = ROLE_LOCAL,    [0x187] = ROLE_LOCAL,   [0x189] = ROLE_SHUFFLE, // LDL STL SHFL
        [0x184] = ROLE_SHARED,   [0x188] = ROLE_SHARED,  [0x18c] = ROLE_SHARED,  // LDS STS ATOMS
        [0x180] = ROLE_GLOBAL,   [0x181] = ROLE_GLOBAL,  [0x185] = ROLE_GLOBAL,  // LD LDG ST
        [0x186] = ROLE_GLOBAL,   [0x18a] = ROLE_GLOBAL,  [0x18b] = ROLE_GLOBAL,  // STG ATOM
        [0x18e] = ROLE_GLOBAL,   [0x1a3] = ROLE_GLOBAL,  [0x1a6] = ROLE_GLOBAL,  // RED, of floats
        [0x1a8] = ROLE_GLOBAL,   [0x1a9] = ROLE_GLOBAL,  [0x11d] = ROLE_BARRIER, // ATOMG BAR
        [0x192] = ROLE_FENCE,    [0x147] = ROLE_BRANCH,  [0x14d] = ROLE_EXIT,    // MEMBAR BRA EXIT
        [0x02d] = ROLE_FENCE,    [0x02e] = ROLE_FENCE,                           // PREEXIT ACQBULK
        [0x150] = ROLE_RETURN};
    const instruction_role role = roles[bits(word, 0, 9)];
    // BRA.DIV leads to spare code, for a warp that has come apart where it should be together.
    return role == ROLE_BRANCH && bits(word, 32, 2) == 2 ? ROLE_OTHER : role;
}

// In instructions, from the next one.
static int32_t branch_offset(encoding word, int architecture) {
    const uint64_t words =
        architecture < 90 ? bits(word, 34, 32) : bits(word, 34, 24) << 8 | bits(word, 16, 8);
    return (int32_t)words / (INSTRUCTION_BYTES / 4);
}

// The index 7 names none.
static uint8_t scoreboard_mask(uint64_t index) {
    return index < SCOREBOARDS ? 1 << index : 0;
}

static machine_instruction decode(encoding word, uint32_t index, int architecture) {
    enum { ALWAYS = 7, WORD_SIZE = 4, VOTE = 0x006, BSYNC = 0x141, WARPSYNC = 0x148 };
    const uint64_t operation = bits(word, 0, 9), size = bits(word, 73, 3);
    machine_instruction made = {.role = role_of(word),
                                .predicated = bits(word, 12, 4) != ALWAYS,
                                .reconverges = operation == BSYNC,
                                .stall = MAX(bits(word, 105, 4), 1),
                                .writes = scoreboard_mask(bits(word, 110, 3)),
                                .reads = scoreboard_mask(bits(word, 113, 3)),
                                .waits = bits(word, 116, SCOREBOARDS)};
    made.needs_warp = operation == VOTE || operation == WARPSYNC || made.role == ROLE_SHUFFLE ||
                      made.role == ROLE_BARRIER;
    if ((made.role == ROLE_SHARED || made.role == ROLE_LOCAL) && size > WORD_SIZE)
        made.bytes = size == WORD_SIZE + 1 ? 8 : 16;
    made.indexed = made.role == ROLE_LOCAL && bits(word, 24, 8) != STACK_REGISTER;
    if (made.role == ROLE_GLOBAL)
        made.address_key = (uint32_t)(bits(word, 24, 8) << 24 | bits(word, 40, 24));
    if (made.role == ROLE_BRANCH) {
        made.target = index + 1 + (uint32_t)branch_offset(word, architecture);
        // A branch can take a second predicate, or a uniform one.
        made.predicated |=
            bits(word, 87, 4) != ALWAYS || bits(word, 32, 2) != 0 || bits(word, 91, 1);
    }
    return made;
}

// ---- Lines: a DWARF line program ----

static uint8_t take_byte(span *in) {
    return in->at < in->end ? *in->at++ : 0;
}

static int64_t take_leb128(span *in, bool is_signed) {
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte = 0;
    do {
        byte = take_byte(in);
        value |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80 && shift < 56);
    return (int64_t)(is_signed && byte & 0x40 ? value | UINT64_MAX << shift : value);
}

typedef struct __attribute__((packed)) {
    uint32_t length;
    uint16_t version;
    uint32_t header_length;
    uint8_t address_unit, is_statement;
    int8_t line_base;
    uint8_t line_range, opcode_base;
} line_header;

// Each function has a sequence of rows. The kernel's is the one that ends where its code does.
static bool read_lines(span in, machine_code *code) {
    enum { EXTENDED, COPY, ADVANCE_ADDRESS, ADVANCE_LINE, SET_FILE, END_SEQUENCE = 1 };
    line_header header;
    if ((size_t)(in.end - in.at) < sizeof header)
        return false;
    memcpy(&header, in.at, sizeof header);
    in.at +=
        MIN(offsetof(line_header, address_unit) + header.header_length, (size_t)(in.end - in.at));
    uint64_t address = 0;
    uint32_t line = 1;
    uint32_t row_line = 0;
    for (uint32_t filled = 0; in.at < in.end && header.line_range > 0;) {
        const uint8_t op = take_byte(&in);
        bool ends = false;
        if (op >= header.opcode_base) {
            address +=
                (uint64_t)((op - header.opcode_base) / header.line_range) * header.address_unit;
            line += header.line_base + (op - header.opcode_base) % header.line_range;
        } else if (op == EXTENDED) {
            const int64_t length = take_leb128(&in, false);
            ends = take_byte(&in) == END_SEQUENCE;
            in.at += CLAMP(length - 1, 0, in.end - in.at);
        } else if (op == ADVANCE_ADDRESS) {
            address += (uint64_t)take_leb128(&in, false) * header.address_unit;
        } else if (op == ADVANCE_LINE) {
            line += take_leb128(&in, true);
        } else if (op == SET_FILE) {
            take_leb128(&in, false);
        }
        for (; filled < MIN(address / INSTRUCTION_BYTES, code->count); filled++)
            code->instructions[filled].ptx_line = row_line;
        if (op == COPY || op >= header.opcode_base)
            row_line = line;
        if (row_line >= MOST_PTX_LINES)
            return false;
        if (ends && address == (uint64_t)code->count * INSTRUCTION_BYTES)
            return true;
        if (ends)
            address = filled = 0, line = 1;
    }
    return false;
}

bool decode_cubin(const uint8_t *cubin, size_t size, const char *kernel, int architecture,
                  machine_code *code) {
    g_autofree char *name = g_strconcat(".text.", kernel, NULL);
    const span text = section_named(cubin, size, name);
    code->count = (text.end - text.at) / INSTRUCTION_BYTES;
    code->instructions = g_new0(machine_instruction, code->count);
    for (uint32_t i = 0; i < code->count; i++) {
        encoding word = 0;
        memcpy(&word, text.at + (size_t)i * INSTRUCTION_BYTES, sizeof word);
        code->instructions[i] = decode(word, i, architecture);
        if (code->instructions[i].target >= code->count)
            return false;
    }
    return code->count > 0 && read_lines(section_named(cubin, size, ".nv_debug_line_sass"), code);
}
