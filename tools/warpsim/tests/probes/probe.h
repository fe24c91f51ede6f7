// A probe prints what the GPU or a library answers, and judges nothing. See README.md.
#pragma once

#include <stdint.h>

#include <initializer_list>

#include "../cases/scenario.h"
#include "../conformance/draw.h"

static unsigned setting(const char *name, unsigned otherwise) {
    const char *text = getenv(name);
    return text ? (unsigned)atoi(text) : otherwise;
}

// The number of random cases to try, where the kept recording has `usual`.
static int rounds(int usual) {
    return usual * (int)setting("PROBE_SCALE", 1);
}

struct Random : Draw {
    explicit Random(int round, int chosen_blend = NEAR_ONE) {
        state = setting("PROBE_SEED", 1) * 0x632be5ab + round * 0x2545f491;
        blend = chosen_blend;
    }

    int between(int least, int most) {
        return least + (int)(bits() % (most - least + 1));
    }
    template <class T> T one_of(std::initializer_list<T> choices) {
        return choices.begin()[bits() % choices.size()];
    }
};

// One line of a recording stands for many words. PROBE_VALUES=1 prints them too.
struct Digest {
    uint32_t sum = 0;

    void add(const void *bytes, size_t size) {
        static const bool shows_values = setting("PROBE_VALUES", 0);
        for (size_t i = 0; i < size / 4; i++) {
            uint32_t word = ((const uint32_t *)bytes)[i];
            sum = (uint32_t)(((sum ^ word) + 1ULL) * 0x9e3779b97f4a7c15 >> 32);
            if (shows_values) {
                printf("%08x%c", word, i % 8 == 7 || i + 1 == size / 4 ? '\n' : ' ');
            }
        }
    }
    void add_from_device(const void *bytes, size_t size) {
        void *copy = malloc(size);
        CHECK(cudaMemcpy(copy, bytes, size, cudaMemcpyDeviceToHost));
        add(copy, size);
        free(copy);
    }
    void print(const char *label) const {
        printf("%s: %08x\n", label, sum);
    }
};

// Device words that are drawn as numbers of one kind: see Draw::word.
struct Words : Array<unsigned> {
    int count;
    Words(int count, Draw &draw, Role role = A, char kind = 'i') : Array(count), count(count) {
        unsigned *words = new unsigned[count];
        draw.fill(words, count, role, kind);
        CHECK(cudaMemcpy(at, words, count * sizeof *words, cudaMemcpyHostToDevice));
        delete[] words;
    }
    void add_to(Digest &digest) const {
        digest.add_from_device(at, count * sizeof *at);
    }
};

static void show(const char *what, int status) {
    printf("%s -> %d\n", what, status);
    fflush(stdout);
}
#define SHOW(...) show(#__VA_ARGS__, (int)(__VA_ARGS__))
