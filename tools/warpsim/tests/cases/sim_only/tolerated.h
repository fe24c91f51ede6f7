// What nvcc accepts and clang does not, in a header.
#pragma once

// clang-format off
template <class T> struct Counter {
    explicit Counter(T first);
    T next();
    __device__ T peek() const;
    __host__ __device__ T twice() const;
    Counter &operator+=(T more);
    T value;
};

template <class T> __device__ Counter<T>::Counter(T first) : value(first) {}
template <class T> __device__ T
Counter<T>::next() { return value += __popc(1); }
template <class T> T Counter<T>::peek() const { return value; }
template <class T> T Counter<T>::twice() const { return 2 * value; }
template <class T> __host__ __device__ Counter<T> &Counter<T>::operator+=(T more) { value += more; return *this; }

int triple(int x);

static __device__ unsigned lane() {
    unsigned number;
    asm("mov.u32 %0, %laneid;" : "=r"(number));
    return number;
}
