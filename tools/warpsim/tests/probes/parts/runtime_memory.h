// The runtime's answers about pointers, and its rarer copies and memsets.
#pragma once

#include "../probe.h"

__device__ int symbol[4] = {1, 2, 3, 4};
__constant__ short constants[3];

static void show_pointer(const char *what, const void *pointer) {
    cudaPointerAttributes is = {};
    int status = cudaPointerGetAttributes(&is, pointer);
    auto name = [&](const void *other) {
        return !other ? "null" : other == pointer ? "it" : "other";
    };
    printf("%s -> %d: type %d, device %d, %s there, %s here\n", what, status, is.type, is.device,
           name(is.devicePointer), name(is.hostPointer));
}

SCENARIO(pointers) {
    Array<char> device(64);
    Stream stream;
    char plain[64], *pinned, *managed, *pooled, *start;
    size_t bytes, available;
    CHECK(cudaMallocHost(&pinned, 64));
    CHECK(cudaMallocManaged(&managed, 4096));
    SHOW(cudaMallocAsync(&pooled, 0, stream));
    SHOW(pooled == nullptr);
    SHOW(cudaMallocAsync(&pooled, 1ULL << 50, stream));
    SHOW(cudaMallocAsync((void **)nullptr, 4, stream));
    SHOW(cudaMallocAsync(&pooled, 64, stream));
    SHOW(cudaGetSymbolAddress((void **)&start, plain));
    SHOW(cudaGetSymbolAddress((void **)&start, symbol));
    SHOW(cudaGetSymbolSize(&bytes, plain));
    SHOW(cudaGetSymbolSize(&bytes, constants));
    SHOW(bytes);
    show_pointer("null", nullptr);
    show_pointer("plain", plain);
    show_pointer("device", device + 8);
    show_pointer("pinned", pinned + 8);
    show_pointer("managed", managed + 8);
    show_pointer("pooled", pooled);
    show_pointer("symbol", start);
    SHOW(cudaPointerGetAttributes(nullptr, device));
    SHOW(cudaFree(start));
    SHOW(cudaMemGetInfo(&available, &bytes));
    SHOW(available < bytes);
    SHOW(cudaMemGetInfo(nullptr, &bytes));
    SHOW(cudaMemGetInfo(&available, nullptr));
    const cudaMemLocation GPU = {cudaMemLocationTypeDevice}, HOST = {cudaMemLocationTypeHost};
    for (int advice = 0; advice <= 7; advice++) {
        auto advise = [&](cudaMemLocation where) {
            return cudaMemAdvise(managed, 64, (cudaMemoryAdvise)advice, where);
        };
        printf("advice %d: %d %d %d %d\n", advice, advise(GPU), advise(HOST), advise({}),
               advise({cudaMemLocationTypeDevice, 99}));
    }
    SHOW(cudaMemAdvise(managed, 0, cudaMemAdviseSetReadMostly, GPU));
    SHOW(cudaMemAdvise(device, 64, cudaMemAdviseSetReadMostly, GPU));
    SHOW(cudaMemAdvise(managed, 1 << 30, cudaMemAdviseSetReadMostly, GPU));
    SHOW(cudaStreamAttachMemAsync(stream, managed));
    SHOW(cudaStreamAttachMemAsync(stream, managed, 4096, cudaMemAttachHost));
    SHOW(cudaStreamAttachMemAsync(stream, managed, 64));
    SHOW(cudaStreamAttachMemAsync(stream, managed + 64));
    SHOW(cudaStreamAttachMemAsync(stream, managed, 0, 3));
    SHOW(cudaStreamAttachMemAsync(stream, device.at));
    SHOW(cudaStreamAttachMemAsync(nullptr, managed));
    SHOW(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachGlobal));
    cudaMemPool_t pool;
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 99));
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
    SHOW(cudaDeviceGraphMemTrim(99));
    SHOW(cudaDeviceGraphMemTrim(0));
    SHOW(cudaFreeAsync(nullptr, stream));
    SHOW(cudaFreeAsync(pooled + 8, stream));
    SHOW(cudaFreeAsync(pinned, stream));
    SHOW(cudaFreeAsync(pooled, stream));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaFree(managed));
    SHOW(cudaFreeHost(pinned));
    show_pointer("freed", managed);
}

SCENARIO(volumes_and_symbols) {
    Stream stream;
    cudaPitchedPtr volume;
    int host[64] = {5, 6, 7, 8};
    const cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;
    SHOW(cudaMalloc3D(&volume, {0, 2, 2}));
    SHOW(volume.ptr == nullptr);
    SHOW(cudaMalloc3D(&volume, {4, 2, 0}));
    SHOW(volume.ptr == nullptr);
    SHOW(cudaMalloc3D(&volume, {1 << 20, 1 << 20, 1 << 10}));
    SHOW(cudaMalloc3D(&volume, {10, 3, 2}));
    printf("%zu %zu %zu\n", volume.pitch, volume.xsize, volume.ysize);
    SHOW(cudaMemset3D(volume, 1, {512, 3, 2}));
    SHOW(cudaMemset3D(volume, 1, {513, 3, 2}));
    SHOW(cudaMemset3D(volume, 1, {513, 1, 1}));
    SHOW(cudaMemset3D(volume, 1, {10, 4, 1}));
    SHOW(cudaMemset3D(volume, 1, {10, 4, 2}));
    SHOW(cudaMemset3D(volume, 1, {10, 3, 3}));
    SHOW(cudaMemset3D(volume, 9, {10, 3, 0}));
    SHOW(cudaMemset3DAsync(volume, 0x102, {6, 2, 2}, stream));
    SHOW(cudaMemset2D(volume.ptr, 4, 9, 8, 2));
    SHOW(cudaMemset2D(volume.ptr, 4, 3, 8, 1));
    SHOW(cudaMemset2D(volume.ptr, 512, 9, 8, 7));
    SHOW(cudaMemset2D(nullptr, 512, 9, 0, 2));
    SHOW(cudaMemset2DAsync(volume.ptr, 513, 4, 3, 3, stream));
    SHOW(cudaMemcpy2DAsync(volume.ptr, 512, host, 2, 4, 2, UP, stream));
    SHOW(cudaMemcpy2DAsync(volume.ptr, 512, host, 4, 4, 7, UP, stream));
    SHOW(cudaMemcpy2DAsync((char *)volume.ptr + 7, 1024, host, 4, 2, 3, UP, stream));
    cudaMemcpy3DParms copy = {nullptr,    {1, 1, 0}, {host, 8, 8, 3}, nullptr,
                              {12, 0, 0}, volume,    {4, 2, 2},       UP};
    SHOW(cudaMemcpy3DAsync(&copy, stream));
    copy.dstPos.y = 2;
    SHOW(cudaMemcpy3DAsync(&copy, stream));
    for (cudaPos at : {cudaPos{5, 0, 0}, cudaPos{0, 2, 0}}) {
        for (cudaExtent extent : {cudaExtent{4, 1, 1}, cudaExtent{4, 2, 1}, cudaExtent{4, 2, 2}}) {
            copy = {nullptr, at, {host, 8, 8, 3}, nullptr, {32, 0, 0}, volume, extent, UP};
            SHOW(cudaMemcpy3DAsync(&copy, stream));
        }
    }
    copy = {nullptr, {}, {host, 8, 8, 0}, nullptr, {64, 0, 0}, volume, {4, 2, 1}, UP};
    SHOW(cudaMemcpy3DAsync(&copy, stream));
    copy.extent.depth = 2;
    SHOW(cudaMemcpy3DAsync(&copy, stream));
    SHOW(cudaMemcpy3DAsync(nullptr, stream));
    Digest digest;
    digest.add_from_device(volume.ptr, 6 * volume.pitch);
    digest.print("volume");
    SHOW(cudaFree(volume.ptr));
    SHOW(cudaMemcpyToSymbolAsync(symbol, host, 8, 4, UP, stream));
    SHOW(cudaMemcpyToSymbolAsync(symbol, host, 8, 12, UP, stream));
    SHOW(cudaMemcpyToSymbolAsync(symbol, host, 0, 20, UP, stream));
    SHOW(cudaMemcpyToSymbolAsync(symbol, host, 4, 0, cudaMemcpyHostToHost, stream));
    SHOW(cudaMemcpyFromSymbolAsync(host, symbol, 4, 0, UP, stream));
    SHOW(cudaMemcpyFromSymbolAsync(host, symbol, 20, 0, DOWN, stream));
    SHOW(cudaMemcpyFromSymbolAsync(host, symbol, 16, 0, cudaMemcpyDefault, stream));
    SHOW(cudaStreamSynchronize(stream));
    SHOW(1000 * host[0] + 100 * host[1] + 10 * host[2] + host[3]);
}

SCENARIO(array_copies_and_descriptions) {
    Random random(0);
    Words in(16, random), out(32, random);
    Stream stream;
    cudaArray_t first, second;
    const cudaMemcpyKind ACROSS = cudaMemcpyDeviceToDevice;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    CHECK(cudaMallocArray(&first, &format, 4, 4, cudaArraySurfaceLoadStore));
    CHECK(cudaMallocArray(&second, &format, 8, 2));
    SHOW(cudaMemcpy2DToArrayAsync(first, 0, 0, in, 16, 16, 4, ACROSS, stream));
    SHOW(cudaMemcpyToArrayAsync(second, 0, 0, in, 64, ACROSS, stream));
    SHOW(cudaMemcpyArrayToArray(second, 20, 0, first, 4, 1, 24, ACROSS));
    SHOW(cudaMemcpyFromArray(out, second, 8, 1, 48, ACROSS));
    SHOW(cudaMemcpyFromArray(out, second, 8, 0, 48, ACROSS));
    SHOW(cudaMemcpyFromArrayAsync(out + 12, first, 12, 2, 12, ACROSS, stream));
    SHOW(cudaMemcpy2DFromArrayAsync(out + 16, 20, first, 4, 1, 8, 3, ACROSS, stream));
    Digest digest;
    out.add_to(digest);
    digest.print("copied");
    cudaResourceDesc resource = {cudaResourceTypeArray}, found = {};
    resource.res.array.array = first;
    cudaTextureDesc sampling = {{cudaAddressModeWrap, cudaAddressModeBorder}};
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    SHOW(cudaGetTextureObjectTextureDesc(&sampling, texture));
    printf("%d %d %d %d %d\n", sampling.addressMode[0], sampling.addressMode[1],
           sampling.filterMode, sampling.readMode, sampling.normalizedCoords);
    SHOW(cudaGetSurfaceObjectResourceDesc(&found, surface));
    SHOW(found.res.array.array == first);
    size_t texels = 0;
    for (cudaChannelFormatDesc texel :
         {cudaCreateChannelDesc<char>(), format, cudaCreateChannelDesc<float2>(),
          cudaCreateChannelDesc<float4>()}) {
        SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&texels, &texel, 0));
        SHOW(texels);
    }
    SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&texels, &format, 99));
    SHOW(cudaGetChannelDesc(&format, nullptr));
    SHOW(cudaFreeArray(first));
    SHOW(cudaFreeArray(second));
}
