// Right and wrong uses of NCCL, on three devices.
#include <nccl.h>
#include <pthread.h>

#include "../scenario.h"

#define OK(call) EXPECT((call) == ncclSuccess)
#define EACH_RANK for (int r = 0; r < RANKS && cudaSetDevice(r) == cudaSuccess; r++)
#define GROUP(call)                                                                                \
    OK(ncclGroupStart());                                                                          \
    for (int r = 0; r < RANKS; r++) {                                                              \
        OK(call);                                                                                  \
    }                                                                                              \
    OK(ncclGroupEnd())
#define ON(t) t.comms[r], t.streams[r]

constexpr int RANKS = 3, PIECE = 2, ALL = RANKS * PIECE;

// Element i of rank r's input is (10 r + i - 12) times the scale.
template <class T = int> struct Team {
    ncclComm_t comms[RANKS];
    cudaStream_t streams[RANKS];
    T *in[RANKS], *out[RANKS];
    explicit Team(T scale = 1) {
        OK(ncclCommInitAll(comms, RANKS, nullptr));
        EACH_RANK {
            T values[ALL];
            for (int i = 0; i < ALL; i++) {
                values[i] = T(10 * r + i - 12) * scale;
            }
            CHECK(cudaStreamCreateWithFlags(&streams[r], cudaStreamNonBlocking));
            CHECK(cudaMalloc(&in[r], sizeof values));
            CHECK(cudaMalloc(&out[r], sizeof values));
            CHECK(cudaMemcpyAsync(in[r], values, sizeof values, cudaMemcpyDefault, streams[r]));
            CHECK(cudaStreamSynchronize(streams[r]));
        }
    }
    ~Team() {
        EACH_RANK {
            ncclCommDestroy(comms[r]);
            cudaFree(in[r]);
            cudaFree(out[r]);
            cudaStreamDestroy(streams[r]);
        }
    }
    T get(int r, int i) {
        T value;
        CHECK(cudaMemcpyAsync(&value, out[r] + i, sizeof value, cudaMemcpyDefault, streams[r]));
        CHECK(cudaStreamSynchronize(streams[r]));
        return value;
    }
};

SCENARIO(reductions) {
    Team t;
    const int EXPECTED[] = {-3, 99, 9, -11, -1};
    for (int op = ncclSum; op <= ncclAvg; op++) {
        GROUP(ncclAllReduce(t.in[r], t.out[r], ALL, ncclInt, ncclRedOp_t(op), ON(t)));
        EXPECT(t.get(0, 1) == EXPECTED[op] && t.get(2, 1) == EXPECTED[op]);
    }
    GROUP(ncclReduceScatter(t.in[r], t.out[r], PIECE, ncclInt, ncclSum, ON(t)));
    EXPECT(t.get(0, 0) == -6 && t.get(2, 1) == 9);
    GROUP(ncclReduce(t.in[r], r == 1 ? t.out[r] : nullptr, ALL, ncclUint32, ncclMax, 1, ON(t)));
    EXPECT(t.get(1, 0) == -2);

    constexpr int64_t BEYOND_A_DOUBLE = (1LL << 58) + 1;
    Team<int64_t> wide(BEYOND_A_DOUBLE);
    GROUP(ncclAllReduce(wide.in[r], wide.out[r], ALL, ncclInt64, ncclSum, ON(wide)));
    EXPECT(wide.get(1, 1) == -3 * BEYOND_A_DOUBLE);
    Team<float> real(0.5f);
    GROUP(ncclAllReduce(real.in[r], real.out[r], ALL, ncclFloat, ncclAvg, ON(real)));
    EXPECT(real.get(2, 5) == 1.5f);
}

SCENARIO(long_reductions_in_place) {
    constexpr int LONG = 5000;
    Team t;
    Array<int> *data[RANKS];
    EACH_RANK {
        data[r] = new Array<int>(RANKS * LONG, r, 1);
    }
    GROUP(ncclAllReduce(*data[r], *data[r], RANKS * LONG, ncclInt, ncclMax, t.comms[r], 0));
    GROUP(ncclReduceScatter(*data[r], *data[r] + r * LONG, LONG, ncclInt, ncclSum, t.comms[r], 0));
    EACH_RANK {
        int last = (r + 1) * LONG - 1;
        EXPECT(data[r]->get(last) == RANKS * (last + RANKS - 1));
        delete data[r];
    }
}

SCENARIO(moves) {
    Team t;
    GROUP(ncclBroadcast(t.in[r], t.out[r], ALL, ncclInt, 2, ON(t)));
    EXPECT(t.get(0, 3) == 11 && t.get(2, 0) == 8);
    GROUP(ncclAlltoAll(t.in[r], t.out[r], PIECE, ncclInt, ON(t)));
    EXPECT(t.get(0, 5) == 9 && t.get(2, 0) == -8);
    GROUP(ncclAllGather(t.out[r] + r * PIECE, t.out[r], PIECE, ncclInt, ON(t)));
    EXPECT(t.get(0, 5) == 13 && t.get(2, 0) == -12);
    GROUP(ncclScatter(t.in[r], t.out[r], PIECE, ncclInt, 1, ON(t)));
    EXPECT(t.get(2, 1) == 3);
    GROUP(ncclBcast(t.out[r], PIECE, ncclInt, 2, ON(t)));
    EXPECT(t.get(0, 1) == 3);
    GROUP(ncclGather(t.in[r], t.out[r], PIECE, ncclInt, 1, ON(t)));
    EXPECT(t.get(1, 4) == 8);
}

static ncclUniqueId id;

static void *pass_round_the_ring(void *argument) {
    int r = (int)(size_t)argument, rank, ranks;
    ncclComm_t comm;
    CHECK(cudaSetDevice(r));
    OK(ncclCommInitRank(&comm, RANKS, id, r));
    OK(ncclCommUserRank(comm, &rank));
    OK(ncclCommCount(comm, &ranks));
    Array<int> own(1, rank), other(1);
    OK(ncclGroupStart());
    OK(ncclSend(own, 1, ncclInt, (rank + 1) % ranks, comm, nullptr));
    OK(ncclRecv(other, 1, ncclInt, (rank + ranks - 1) % ranks, comm, nullptr));
    OK(ncclGroupEnd());
    OK(ncclAllReduce(own, own, 1, ncclInt, ncclSum, comm, nullptr));
    EXPECT(other.get(0) == (r + 2) % RANKS && own.get(0) == 3);
    OK(ncclCommDestroy(comm));
    return nullptr;
}

SCENARIO(a_thread_for_each_rank) {
    pthread_t threads[RANKS];
    OK(ncclGetUniqueId(&id));
    for (size_t r = 0; r < RANKS; r++) {
        pthread_create(&threads[r], nullptr, pass_round_the_ring, (void *)r);
    }
    for (pthread_t thread : threads) {
        pthread_join(thread, nullptr);
    }
}

SCENARIO(statuses) {
    ncclComm_t comms[RANKS + 1];
    const int TWICE[] = {1, 1};
    EXPECT(ncclGroupEnd() == ncclInvalidUsage);
    EXPECT(ncclCommInitAll(comms, 2, TWICE) == ncclInvalidUsage);
    EXPECT(ncclCommInitAll(comms, RANKS + 1, nullptr) == ncclInvalidArgument);
    EXPECT(ncclCommInitRank(comms, 1, ncclUniqueId{}, 0) == ncclInvalidArgument);
    Team t;
    int r = 0;
    EXPECT(ncclSend(t.in[r], 1, ncclInt, RANKS, ON(t)) == ncclInvalidArgument);
    EXPECT(ncclSend(t.in[r], 1, ncclNumTypes, 1, ON(t)) == ncclInvalidArgument);
    EXPECT(ncclSend(t.in[r], 1, ncclInt, 1, t.comms[0], t.streams[1]) == ncclUnhandledCudaError);
}

SCENARIO(one_thread_without_a_group) {
    Team t;
    EACH_RANK {
        // says: of rank 0 waits for rank 1
        ncclAllReduce(t.in[r], t.out[r], ALL, ncclInt, ncclSum, ON(t)); // <- api-misuse
    }
}

SCENARIO(a_group_that_never_ends) {
    Team t;
    OK(ncclGroupStart());
    EACH_RANK {
        // says: its group is still open
        ncclAllReduce(t.in[r], t.out[r], ALL, ncclInt, ncclSum, ON(t)); // <- api-misuse
    }
}

SCENARIO(ranks_that_disagree) {
    Team t;
    // says: count is 2 here and 1 there
    GROUP(ncclAllReduce(t.in[r], t.out[r], r + 1, ncclInt, ncclSum, ON(t))); // <- api-misuse
}

SCENARIO(count_of_the_whole_buffer) {
    Team t;
    // says: recvbuff reaches past the end
    GROUP(ncclAllGather(t.in[r], t.out[r], ALL, ncclInt, ON(t))); // <- out-of-bounds
}

SCENARIO(buffer_of_another_rank) {
    Team t;
    // says: sendbuff is on another device
    GROUP(ncclAllReduce(t.in[0], t.out[r], ALL, ncclInt, ncclSum, ON(t))); // <- out-of-bounds
}

SCENARIO(buffers_in_the_order_of_memcpy) {
    Team t;
    GROUP(ncclAllReduce(t.out[r], t.in[r], ALL, ncclInt, ncclSum, ON(t))); // <- uninitialised
}

SCENARIO(in_place_at_the_wrong_piece) {
    Team t;
    GROUP(ncclAllGather(t.in[r], t.in[r], PIECE, ncclInt, ON(t))); // <- race
}

SCENARIO(waiting_for_another_rank) {
    Team t;
    int value;
    GROUP(ncclAllReduce(t.in[r], t.out[r], ALL, ncclInt, ncclSum, ON(t)));
    CHECK(cudaStreamSynchronize(t.streams[0]));
    CHECK(cudaMemcpy(&value, t.out[2], sizeof value, cudaMemcpyDefault)); // <- race
}
