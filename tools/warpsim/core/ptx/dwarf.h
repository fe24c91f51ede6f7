// The tree of DWARF entries that clang writes into PTX. No library reads these, since they are
// assembler directives whose addresses are the names of labels and variables.
#pragma once

#include "common/table.h"
#include "warpsim/core/ptx/module.h"

enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_ENUMERATION = 0x04,
    TAG_PARAMETER = 0x05,
    TAG_BLOCK = 0x0b,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_REFERENCE = 0x10,
    TAG_STRUCT = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_INHERITANCE = 0x1c,
    TAG_INLINED = 0x1d,
    TAG_SUBRANGE = 0x21,
    TAG_BASE_TYPE = 0x24,
    TAG_CONST = 0x26,
    TAG_ENUMERATOR = 0x28,
    TAG_FUNCTION = 0x2e,
    TAG_TEMPLATE_TYPE = 0x2f,
    TAG_TEMPLATE_VALUE = 0x30,
    TAG_VARIABLE = 0x34,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
    TAG_RVALUE_REFERENCE = 0x42
};

// `type` and `origin` are other entries' offsets, for dwarf_entry. An attribute that is absent is
// 0.
typedef struct DwarfEntry {
    uint64_t bytes, count, type, origin, constant;
    uint64_t offset;          // Of a variable from its symbol, or of a member in its struct.
    uint64_t offset_in_whole; // Of `b` in the unnamed object that `auto [a, b]` makes.
    const char *name, *symbol;
    const char *first_label, *end_label; // Round the code of a function or a block.
    uint32_t tag, encoding, file, call_file, call_line;
    uint32_t bits, first_bit; // Of a bit field, counted from the lowest bit at `offset`.
    bool has_constant, is_declaration;
    struct DwarfEntry *parent, *child, *sibling;
    struct DwarfEntry *next; // In the file's order, with an empty entry where children end.
} DwarfEntry;

typedef struct {
    Arena arena;
    Table entries;
    DwarfEntry *first;
} Dwarf;

// Returns what can be read. Names point into the module.
Dwarf dwarf_read(const PtxModule *module);
void dwarf_free(Dwarf *dwarf);

// NULL if no entry starts there.
const DwarfEntry *dwarf_entry(const Dwarf *dwarf, uint64_t offset);

#define DWARF_EACH_CHILD(each, entry)                                                              \
    for (const DwarfEntry *each = (entry)->child; each; each = each->sibling)
