#include "warpsim/cli/overlays.h"

#include <stdio.h>

#include "common/files.h"

// One file may be included by several paths.
static const Overlay *find(const Overlays *overlays, const char *file) {
    OWNED char *wanted = realpath(file, NULL);
    VECTOR_EACH (overlay, overlays->all) {
        OWNED char *known = realpath(overlay->original, NULL);
        if (wanted && known && text_equal(known, wanted)) {
            return overlay;
        }
    }
    return NULL;
}

char *overlays_read(const Overlays *overlays, const char *file) {
    const Overlay *overlay = find(overlays, file);
    return file_read(overlay ? overlay->copy : file, NULL);
}

bool overlays_write(Overlays *overlays, const char *file, const char *text) {
    const Overlay *known = find(overlays, file);
    // Runs of clang that have not ended may still be reading the last copy, so it is replaced
    // whole.
    OWNED char *copy =
        known ? text_copy(known->copy)
              : text_format("%s/%zu.overlay.cu", overlays->folder, overlays->all.count);
    OWNED char *draft = text_format("%s.new", copy);
    if (!file_write_text(draft, text) || rename(draft, copy) != 0) {
        return false;
    }
    if (!known) {
        VECTOR_PUSH(overlays->all, {text_copy(file), text_copy(copy)});
    }
    return true;
}

void overlays_add_flags(const Overlays *overlays, Command *command) {
    VECTOR_EACH (overlay, overlays->all) {
        command_add(command, "-Xclang", "-remap-file", "-Xclang");
        command_addf(command, "%s;%s", overlay->original, overlay->copy);
    }
}

void overlays_free(Overlays *overlays) {
    VECTOR_EACH (overlay, overlays->all) {
        free(overlay->original);
        free(overlay->copy);
    }
    free(overlays->all.at);
}
