#include "warpsim/core/ptx/debug_info.h"

#include <stdlib.h>

#include "common/text.h"
#include "warpsim/core/ptx/dwarf.h"

enum { MAX_TYPE_DEPTH = 64 };

static Shape shape_of(const Dwarf *dwarf, uint64_t type_offset) {
    Shape shape = {0};
    for (int depth = 0; depth < MAX_TYPE_DEPTH; depth++) {
        const DwarfEntry *type = dwarf_entry(dwarf, type_offset);
        if (!type) {
            break;
        }
        bool is_pointer = type->tag == TAG_POINTER || type->tag == TAG_REFERENCE ||
                          type->tag == TAG_RVALUE_REFERENCE;
        if (is_pointer || type->bytes) {
            shape.element_bytes = is_pointer ? 8 : type->bytes;
            return shape;
        }
        for (const DwarfEntry *range = type->next;
             type->tag == TAG_ARRAY && range && range->tag == TAG_SUBRANGE; range = range->next) {
            if (shape.rank < SHAPE_MAX_RANK) {
                shape.extents[shape.rank++] = range->count;
            } else {
                shape.extents[SHAPE_MAX_RANK - 1] *= range->count;
            }
        }
        type_offset = type->type;
    }
    return (Shape){0};
}

// The names of `auto [a, b]` are parts of one object, which the compiler writes whole. So none is
// an object with bounds of its own. Only the later ones are marked as parts, and they lead to `a`.
static void forget_bindings(const Dwarf *dwarf) {
    for (DwarfEntry *part = dwarf->first; part; part = part->next) {
        if (!part->offset_in_whole || !part->symbol || !part->parent) {
            continue;
        }
        for (DwarfEntry *other = part->parent->child; other; other = other->sibling) {
            if (other->name && other->offset == part->offset - part->offset_in_whole &&
                text_equal(other->symbol, part->symbol)) {
                other->symbol = NULL;
            }
        }
        part->symbol = NULL;
    }
}

DebugVariables debug_info_read(PtxModule *module) {
    Dwarf dwarf = dwarf_read(module);
    forget_bindings(&dwarf);
    DebugVariables variables = {0};
    uint32_t next_parameter = 0;
    for (DwarfEntry *entry = dwarf.first; entry; entry = entry->next) {
        uint32_t parameter = entry->tag == TAG_PARAMETER ? next_parameter : 0;
        // A function's __shared__ variables stand before its parameters.
        if (entry->tag != TAG_VARIABLE) {
            next_parameter = parameter ? parameter + 1 : entry->tag == TAG_FUNCTION;
        }
        const DwarfEntry *named = entry->origin ? dwarf_entry(&dwarf, entry->origin) : entry;
        if ((entry->tag == TAG_VARIABLE || entry->tag == TAG_PARAMETER) && entry->symbol && named) {
            VECTOR_PUSH(variables,
                        {entry->symbol, entry->offset, named->name,
                         shape_of(&dwarf, entry->type ? entry->type : named->type), parameter});
        }
    }
    dwarf_free(&dwarf);
    VECTOR_SETTLE(variables, &module->arena);
    return variables;
}

uint64_t shape_bytes(const Shape *shape) {
    uint64_t bytes = shape->element_bytes;
    for (unsigned i = 0; i < shape->rank; i++) {
        bytes *= shape->extents[i];
    }
    return bytes;
}
