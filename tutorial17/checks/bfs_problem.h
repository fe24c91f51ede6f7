#include "bfs.h"
#include "tests/harness/problem.h"

// RANDOM: each vertex has from 0 to twice `degree` edges, to any vertices.
// LAYERS: the same, but the vertices stand in so many `layers`, and edges lead to the next one.
// FULL_LAYERS: each vertex has an edge to all of the next layer, so threads meet at every target.
// TREE: each vertex has `degree` children, so only one edge leads to any vertex.
// STAR: the source has an edge to every vertex but the last, and no other vertex has any.
// MESH: each layer is a row, and a vertex has edges to its four neighbours, as on a street map.
typedef enum { RANDOM, LAYERS, FULL_LAYERS, TREE, STAR, MESH } Shape;

// A vertex's level does not depend on the path that found it, so the levels must match exactly.
PROBLEM(bfs, OUTPUT(int, levels, vertices), PART(VALUE(int, vertices)), PART(VALUE(int, edges)),
        PART(INPUT(int, edge_starts, vertices + 1)), PART(INPUT(int, targets, edges)),
        COMPOSED(Graph, graph, vertices, edges, edge_starts, targets), VALUE(int, source),
        SPARE(int, scratch, bfs_scratch_bytes(vertices) / sizeof(int)), SETTING(Shape, shape),
        SETTING(int, degree), SETTING(int, layers));

static void add_edge(Case *c, int64_t target) {
    if (target < 0 || target >= c->vertices) {
        return;
    }
    if (c->targets) {
        c->targets[c->edges] = (int)target;
    }
    c->edges++;
}

static void add_edges_from(Case *c, int v, Random *random) {
    int width = c->vertices / GREATER(c->layers, 1);
    if (c->shape == MESH) {
        add_edge(c, v - width);
        add_edge(c, v % width > 0 ? v - 1 : -1);
        add_edge(c, v % width < width - 1 ? v + 1 : -1);
        add_edge(c, v + width);
    } else if (c->shape == STAR) {
        for (int target = 0; v == c->source && target < c->vertices - 1; target++) {
            add_edge(c, target);
        }
    } else if (c->shape == FULL_LAYERS) {
        for (int i = 0; i < width; i++) {
            add_edge(c, (v / width + 1) * width + i);
        }
    } else if (c->shape == TREE) {
        for (int i = 1; i <= c->degree; i++) {
            add_edge(c, v * c->degree + i);
        }
    } else {
        // The source has the most, so that no search ends where it starts.
        int count = v == c->source ? 2 * c->degree : (int)random_below(random, 2 * c->degree + 1);
        int first = c->shape == LAYERS ? (v / width + 1) * width : 0;
        for (int i = 0; i < count; i++) {
            add_edge(c, first + (int64_t)random_below(random, width));
        }
    }
}

// Runs twice: to count the edges, and then to fill the arrays with the same ones. The graph is the
// same whatever the seed, since an unlucky one could end a search before the ideas showed.
static void draw_graph(Case *c, Random *random) {
    (void)random;
    Random fixed = {c->vertices};
    c->edges = 0;
    for (int v = 0; v < c->vertices; v++) {
        add_edges_from(c, v, &fixed);
        if (c->edge_starts) {
            c->edge_starts[v + 1] = c->edges;
        }
    }
}

static void reference(Case *c) {
    int *queue = alloc_zeroed(c->vertices, sizeof(int));
    bfs_cpu(c->levels, (Graph){c->vertices, c->edges, c->edge_starts, c->targets}, c->source,
            queue);
    free(queue);
}

static Work work(const Case *c) {
    return (Work){
        text_format("%d vertices %s", c->vertices, c->layers ? "in layers" : "linked at random"),
        .amount = 1e-9 * c->edges, .unit = "Gedges/s"};
}

static const Case CASES[] = {
    {NOTE("a mesh"), .vertices = 9, .source = 1, .shape = MESH, .layers = 3},
    {.vertices = 1},
    {NOTE("no edges"), .vertices = 33, .source = 32},
    {NOTE("a chain"), .vertices = 37, .source = 30, .shape = MESH, .layers = 37},
    {NOTE("few edges"), .vertices = 257, .source = 256, .degree = 2},
    {NOTE("many repeated edges"), .vertices = 61, .source = 7, .degree = 40},
    {NOTE("full layers"), .vertices = 96, .shape = FULL_LAYERS, .layers = 6},
    {GROUP("tree"), NOTE("a tree"), .vertices = 2047, .shape = TREE, .degree = 2},
    {GROUP("star"), NOTE("a star"), .vertices = 13001, .source = 5, .shape = STAR},
    {GROUP("deep"), NOTE("layers"), .vertices = 2560, .shape = LAYERS, .degree = 3, .layers = 256},
    {GROUP("dense"), NOTE("full layers"), .vertices = 268, .shape = FULL_LAYERS, .layers = 4},
    {GROUP("wide"), .vertices = 6007, .source = 1000, .degree = 4},
    {GPU_ONLY, .vertices = 1000003, .source = 77, .degree = 8},
    {GPU_ONLY, NOTE("a mesh"), .vertices = 300007, .source = 9, .shape = MESH, .layers = 599},
    {BENCHMARK("headline"), .vertices = 1 << 22, .degree = 16},
    {BENCHMARK("odd"), .vertices = (1 << 22) - 333, .degree = 16},
    {BENCHMARK("sixteenth"), .vertices = 1 << 18, .degree = 16},
    {BENCHMARK("deep"), .vertices = 1 << 24, .shape = LAYERS, .degree = 4, .layers = 256},
    {BENCHMARK("small"), .vertices = 1 << 15, .degree = 16},
    {BENCHMARK("small"), .vertices = 1 << 15, .shape = LAYERS, .degree = 4, .layers = 256},
};

DESCRIBE(CASES, reference, .choose = draw_graph, .prepare = draw_graph, .work = work,
         .needs_whole_run = true, .has_small_grids = true);
