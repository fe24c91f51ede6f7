// A group of lanes for each vertex of the frontier. The lanes take turns along the vertex's edges,
// so they load neighbouring targets, and no thread has a long list to itself.
#include <cuda/atomic>

#include "bfs.h"
#include "cuda_check.h"

// TODO: Bring your last step, and give each vertex a group of lanes.

void bfs(int *levels, Graph graph, int source, int *scratch) {
    // TODO: Launch a group for each vertex of the frontier.
}
