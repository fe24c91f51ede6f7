// PTX allows DWARF version 2 only, with strings in place and one unit to a file.
#include "warpsim/core/ptx/dwarf.h"

#include <stdlib.h>
#include <string.h>

enum {
    AT_LOCATION = 0x02,
    AT_NAME = 0x03,
    AT_BYTE_SIZE = 0x0b,
    AT_BIT_OFFSET = 0x0c,
    AT_BIT_SIZE = 0x0d,
    AT_LOW_PC = 0x11,
    AT_HIGH_PC = 0x12,
    AT_CONSTANT = 0x1c,
    AT_ABSTRACT_ORIGIN = 0x31,
    AT_COUNT = 0x37,
    AT_MEMBER_LOCATION = 0x38,
    AT_DECLARED_FILE = 0x3a,
    AT_DECLARATION = 0x3c,
    AT_ENCODING = 0x3e,
    AT_SPECIFICATION = 0x47,
    AT_TYPE = 0x49,
    AT_CALL_FILE = 0x58,
    AT_CALL_LINE = 0x59,
    AT_DATA_BIT_OFFSET = 0x6b
};
enum { OP_ADDRESS = 0x03, OP_PLUS_CONSTANT = 0x23 };
enum { FORM_SIGNED = 0x0d, UNIT_HEADER_BYTES = 11 };

typedef enum { UNKNOWN_FORM, FIXED, VARIABLE_LENGTH, STRING, BLOCK } Encoding;

// For a block, `bytes` is the size of its length, where 0 means a variable-length number.
static const struct {
    Encoding encoding;
    unsigned bytes;
} FORMS[] = {
    [0x01] = {FIXED, 8},  [0x03] = {BLOCK, 2},           [0x04] = {BLOCK, 4},
    [0x05] = {FIXED, 2},  [0x06] = {FIXED, 4},           [0x07] = {FIXED, 8},
    [0x08] = {STRING, 0}, [0x09] = {BLOCK, 0},           [0x0a] = {BLOCK, 1},
    [0x0b] = {FIXED, 1},  [0x0c] = {FIXED, 1},           [0x0d] = {VARIABLE_LENGTH, 0},
    [0x0e] = {FIXED, 4},  [0x0f] = {VARIABLE_LENGTH, 0}, [0x10] = {FIXED, 8},
    [0x11] = {FIXED, 1},  [0x12] = {FIXED, 2},           [0x13] = {FIXED, 4},
    [0x14] = {FIXED, 8},  [0x15] = {VARIABLE_LENGTH, 0}, [0x17] = {FIXED, 4},
    [0x18] = {BLOCK, 0},  [0x19] = {FIXED, 0},
};

// Reads past the end give zeros.
typedef struct {
    const PtxData *data;
    uint64_t at;
} Cursor;

typedef struct {
    Dwarf dwarf;
    Table abbreviations, symbols;
} Reader;

static bool at_end(const Cursor *cursor) {
    return cursor->at >= cursor->data->bytes.count;
}

static uint64_t read_fixed(Cursor *cursor, unsigned bytes) {
    uint64_t value = 0;
    for (unsigned i = 0; i < bytes && !at_end(cursor); i++) {
        value |= (uint64_t)cursor->data->bytes.at[cursor->at++] << 8 * i;
    }
    return value;
}

static uint64_t read_variable_length(Cursor *cursor) {
    uint64_t value = 0, byte = 0x80;
    for (unsigned shift = 0; byte & 0x80; shift += 7) {
        byte = read_fixed(cursor, 1);
        value |= shift < 64 ? (byte & 0x7f) << shift : 0;
    }
    return value;
}

static const char *read_string(Cursor *cursor) {
    const char *start = (const char *)cursor->data->bytes.at + cursor->at;
    while (read_fixed(cursor, 1)) {
    }
    return at_end(cursor) ? NULL : start;
}

// Keeps, under each abbreviation's code, a cursor at its tag.
static void index_abbreviations(Reader *reader, const PtxData *data) {
    Cursor cursor = {data, 0};
    for (uint64_t code; (code = read_variable_length(&cursor));) {
        Cursor *start = arena_copy(&reader->dwarf.arena, &cursor, 1, sizeof cursor);
        table_put(&reader->abbreviations, NULL, code, start);
        read_variable_length(&cursor);
        read_fixed(&cursor, 1);
        for (uint64_t form = 1; form; form = read_variable_length(&cursor)) {
            read_variable_length(&cursor);
        }
    }
}

// Only a symbol, plus one or two constants, says where a variable itself lies.
static void read_location(Reader *reader, Cursor cursor, uint64_t end, DwarfEntry *entry) {
    if (read_fixed(&cursor, 1) != OP_ADDRESS) {
        return;
    }
    const PtxPointer *pointer = table_get(&reader->symbols, NULL, cursor.at);
    read_fixed(&cursor, 8);
    for (int term = 0; term < 2 && cursor.at < end; term++) {
        if (read_fixed(&cursor, 1) != OP_PLUS_CONSTANT) {
            return;
        }
        uint64_t constant = read_variable_length(&cursor);
        entry->offset += constant;
        entry->offset_in_whole = term ? constant : 0;
    }
    entry->symbol = pointer && cursor.at == end ? pointer->symbol : NULL;
}

static void set_number(DwarfEntry *entry, uint64_t attribute, uint64_t value) {
    switch (attribute) {
    case AT_BYTE_SIZE:
        entry->bytes = value;
        break;
    case AT_BIT_SIZE:
        entry->bits = (uint32_t)value;
        break;
    case AT_BIT_OFFSET: // It counts from the highest bit, and follows both sizes.
        entry->first_bit = (uint32_t)(8 * entry->bytes - entry->bits - value);
        break;
    case AT_DATA_BIT_OFFSET:
        entry->first_bit = (uint32_t)value;
        break;
    case AT_CONSTANT:
        entry->constant = value;
        entry->has_constant = true;
        break;
    case AT_COUNT:
        entry->count = value;
        break;
    case AT_MEMBER_LOCATION:
        entry->offset = value;
        break;
    case AT_DECLARED_FILE:
        entry->file = (uint32_t)value;
        break;
    case AT_DECLARATION:
        entry->is_declaration = true;
        break;
    case AT_ENCODING:
        entry->encoding = (uint32_t)value;
        break;
    case AT_TYPE:
        entry->type = value;
        break;
    case AT_ABSTRACT_ORIGIN:
    case AT_SPECIFICATION:
        entry->origin = value;
        break;
    case AT_CALL_FILE:
        entry->call_file = (uint32_t)value;
        break;
    case AT_CALL_LINE:
        entry->call_line = (uint32_t)value;
        break;
    default:
        break;
    }
}

static void read_block(Reader *reader, Cursor cursor, uint64_t end, uint64_t attribute,
                       DwarfEntry *entry) {
    if (attribute == AT_LOCATION) {
        read_location(reader, cursor, end, entry);
    } else if (attribute == AT_MEMBER_LOCATION && read_fixed(&cursor, 1) == OP_PLUS_CONSTANT) {
        entry->offset = read_variable_length(&cursor);
    } else if (attribute == AT_CONSTANT && end - cursor.at <= sizeof entry->constant) {
        set_number(entry, attribute, read_fixed(&cursor, (unsigned)(end - cursor.at)));
    }
}

static bool read_attribute(Reader *reader, Cursor *cursor, uint64_t attribute, uint64_t form,
                           DwarfEntry *entry) {
    Encoding encoding = form < COUNT_OF(FORMS) ? FORMS[form].encoding : UNKNOWN_FORM;
    if (encoding == UNKNOWN_FORM) {
        return false;
    }
    if (encoding == STRING) {
        const char *text = read_string(cursor);
        entry->name = attribute == AT_NAME ? text : entry->name;
        return true;
    }
    uint64_t start = cursor->at;
    uint64_t value = FORMS[form].bytes || encoding == FIXED ? read_fixed(cursor, FORMS[form].bytes)
                                                            : read_variable_length(cursor);
    uint64_t width = 7 * (cursor->at - start);
    if (form == FORM_SIGNED && width && width < 64 && value >> (width - 1)) {
        value |= UINT64_MAX << width;
    }
    if (encoding == BLOCK) {
        uint64_t end = cursor->at + LESSER(value, cursor->data->bytes.count - cursor->at);
        read_block(reader, *cursor, end, attribute, entry);
        cursor->at = end;
    } else if (attribute == AT_LOW_PC || attribute == AT_HIGH_PC) {
        const PtxPointer *label = table_get(&reader->symbols, NULL, start);
        *(attribute == AT_LOW_PC ? &entry->first_label : &entry->end_label) =
            label ? label->symbol : NULL;
    } else {
        set_number(entry, attribute, value);
    }
    return true;
}

static void read_entries(Reader *reader, const PtxData *data) {
    DwarfEntry **link = &reader->dwarf.first, *parent = NULL, *elder = NULL;
    for (Cursor cursor = {data, UNIT_HEADER_BYTES}; !at_end(&cursor); link = &(*link)->next) {
        DwarfEntry *entry = *link = arena_take(&reader->dwarf.arena, 1, sizeof *entry);
        table_put(&reader->dwarf.entries, NULL, cursor.at, entry);
        const Cursor *found =
            table_get(&reader->abbreviations, NULL, read_variable_length(&cursor));
        if (!found) {
            elder = parent;
            parent = parent ? parent->parent : NULL;
            continue;
        }
        if (parent) {
            *(elder ? &elder->sibling : &parent->child) = entry;
        }
        Cursor layout = *found;
        entry->tag = (uint32_t)read_variable_length(&layout);
        entry->parent = parent;
        bool has_children = read_fixed(&layout, 1);
        elder = has_children ? NULL : entry;
        parent = has_children ? entry : parent;
        for (uint64_t attribute; (attribute = read_variable_length(&layout));) {
            if (!read_attribute(reader, &cursor, attribute, read_variable_length(&layout), entry)) {
                return;
            }
        }
    }
}

Dwarf dwarf_read(const PtxModule *module) {
    Reader reader = {0};
    VECTOR_EACH (pointer, module->debug_entries.pointers) {
        table_put(&reader.symbols, NULL, pointer->offset, pointer);
    }
    index_abbreviations(&reader, &module->debug_abbreviations);
    read_entries(&reader, &module->debug_entries);
    table_free(&reader.abbreviations);
    table_free(&reader.symbols);
    return reader.dwarf;
}

void dwarf_free(Dwarf *dwarf) {
    table_free(&dwarf->entries);
    arena_free(&dwarf->arena);
}

const DwarfEntry *dwarf_entry(const Dwarf *dwarf, uint64_t offset) {
    return table_get(&dwarf->entries, NULL, offset);
}
