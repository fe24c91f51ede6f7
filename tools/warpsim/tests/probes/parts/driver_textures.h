// The driver API's arrays, its copies of rows and layers, and its textures and surfaces.
#pragma once

#include <cuda.h>

#include "../probe.h"

constexpr CUarray_format BYTE = CU_AD_FORMAT_UNSIGNED_INT8, WORD = CU_AD_FORMAT_SIGNED_INT32,
                         REAL = CU_AD_FORMAT_FLOAT;

static CUresult create(CUDA_ARRAY3D_DESCRIPTOR shape) {
    CUarray array;
    CUresult error = cuArray3DCreate(&array, &shape);
    return error ? error : cuArrayDestroy(array);
}

struct DriverArray {
    CUarray handle;
    explicit DriverArray(CUDA_ARRAY3D_DESCRIPTOR shape) {
        EXPECT(!cuArray3DCreate(&handle, &shape));
    }
    DriverArray(CUarray_format format, unsigned flags = 0)
        : DriverArray({4, 4, 0, format, 1, flags}) {}
    ~DriverArray() {
        cuArrayDestroy(handle);
    }
    operator CUDA_RESOURCE_DESC() const {
        CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
        resource.res.array.hArray = handle;
        return resource;
    }
};

SCENARIO(driver_arrays) {
    CHECK(cudaFree(nullptr));
    SHOW(create({4, 0, 0, BYTE, 0}));
    SHOW(create({4, 0, 0, BYTE, 3}));
    SHOW(create({4, 0, 0, (CUarray_format)4, 1}));
    SHOW(create({0, 4, 0, BYTE, 1}));
    SHOW(create({4, 0, 4, BYTE, 1}));
    SHOW(create({131073, 0, 0, BYTE, 1}));
    SHOW(create({4, 0, 4, BYTE, 1, CUDA_ARRAY3D_LAYERED}));
    SHOW(create({4, 4, 0, BYTE, 1, CUDA_ARRAY3D_LAYERED}));
    SHOW(create({4, 4, 6, BYTE, 1, CUDA_ARRAY3D_CUBEMAP}));
    SHOW(create({4, 5, 6, BYTE, 1, CUDA_ARRAY3D_CUBEMAP}));
    SHOW(create({4, 4, 4, BYTE, 1, CUDA_ARRAY3D_TEXTURE_GATHER}));
    SHOW(create({4, 0, 0, BYTE, 1, 1 << 12}));
    SHOW(cuArrayDestroy(nullptr));
    CUarray array;
    CUDA_ARRAY_DESCRIPTOR flat = {5, 3, CU_AD_FORMAT_HALF, 2};
    CUDA_ARRAY3D_DESCRIPTOR deep;
    SHOW(cuArrayCreate(&array, nullptr));
    SHOW(cuArrayCreate(&array, &flat));
    DriverArray volume({2, 3, 4, REAL, 4, CUDA_ARRAY3D_SURFACE_LDST}), row({7, 0, 0, WORD, 1});
    for (CUarray each : {array, volume.handle, row.handle}) {
        SHOW(cuArrayGetDescriptor(&flat, each));
        SHOW(cuArray3DGetDescriptor(&deep, each));
        printf("%zu %zu %zu %d %u %u\n", deep.Width, deep.Height, deep.Depth, deep.Format,
               deep.NumChannels, deep.Flags);
        cudaChannelFormatDesc format;
        SHOW(cudaGetChannelDesc(&format, (cudaArray_t)each));
        printf("%d %d %d %d %d\n", format.x, format.y, format.z, format.w, format.f);
    }
    SHOW(cuArrayGetDescriptor(&flat, nullptr));
    SHOW(cuArrayGetDescriptor(nullptr, array));
    SHOW(cuArrayDestroy(array));
    int words[16] = {1, 2, 3, 4, 5, 6, 7};
    SHOW(cuMemcpyHtoA(row.handle, 0, words, 28));
    SHOW(cuMemcpyHtoA(row.handle, 8, words, 8));
    SHOW(cuMemcpyHtoA(row.handle, 8, words, 24));
    SHOW(cuMemcpyHtoA(row.handle, 40, words, 0));
    SHOW(cuMemcpyHtoA(nullptr, 0, words, 4));
    SHOW(cuMemcpyAtoH(words, row.handle, 4, 16));
    SHOW(1000 * words[0] + 100 * words[1] + 10 * words[2] + words[3]);
    SHOW(cuMemcpyAtoH(words, row.handle, 2, 4));
    SHOW(cuMemcpyAtoH(words, row.handle, 0, 6));
    DriverArray plane(WORD);
    SHOW(cuMemcpyHtoA(plane.handle, 0, words, 16));
    SHOW(cuMemcpyHtoA(plane.handle, 0, words, 32));
}

// Each member of a good copy in turn is given other values.
SCENARIO(driver_copies) {
    Random random(0);
    Words device(256, random);
    DriverArray plane(WORD), volume({4, 4, 4, WORD, 1});
    unsigned host[256];
    random.fill(host, 256, A, 'i');
    auto vary = [](const char *name, auto &copy, auto call, size_t &member,
                   std::initializer_list<size_t> values) {
        size_t kept = member;
        printf("%s:", name);
        for (size_t value : values) {
            member = value;
            printf(" %d", call(&copy));
        }
        member = kept;
        puts("");
    };
#define VARY(copy, call, member, ...)                                                              \
    vary(#call " " #member, copy, call, copy.member, {__VA_ARGS__})
    CUDA_MEMCPY2D rows = {0, 0, CU_MEMORYTYPE_HOST, host, 0, nullptr, 32};
    rows.dstArray = plane.handle;
    rows.dstDevice = (CUdeviceptr)device.at;
    rows.dstPitch = 48;
    rows.WidthInBytes = 16;
    rows.Height = 4;
    for (CUmemorytype to : {CU_MEMORYTYPE_ARRAY, CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_UNIFIED}) {
        rows.dstMemoryType = to;
        VARY(rows, cuMemcpy2D, srcPitch, 0, 8, 16, 18);
        VARY(rows, cuMemcpy2D, dstPitch, 0, 8, 18, 400);
        VARY(rows, cuMemcpy2D, srcXInBytes, 2, 16, 20);
        VARY(rows, cuMemcpy2D, dstXInBytes, 2, 32, 36);
        VARY(rows, cuMemcpy2D, dstY, 1, 20);
        VARY(rows, cuMemcpy2DUnaligned, WidthInBytes, 0, 6, 20, 36);
        VARY(rows, cuMemcpy2DUnaligned, Height, 0, 5, 30);
    }
    rows.Height = 1;
    VARY(rows, cuMemcpy2D, srcPitch, 0, 8);
    VARY(rows, cuMemcpy2D, srcXInBytes, 20, 40);
    rows.dstMemoryType = (CUmemorytype)0;
    SHOW(cuMemcpy2D(&rows));
    rows.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    SHOW(cuMemcpy2DAsync(&rows, nullptr));
    SHOW(cuMemcpy2D(nullptr));
    CUDA_MEMCPY3D layers = {};
    layers.srcMemoryType = CU_MEMORYTYPE_HOST;
    layers.srcHost = host;
    layers.dstArray = volume.handle;
    layers.dstDevice = rows.dstDevice;
    layers.srcPitch = layers.dstPitch = 24;
    layers.srcHeight = layers.dstHeight = 5;
    layers.WidthInBytes = 16;
    layers.Height = layers.Depth = 4;
    for (CUmemorytype to : {CU_MEMORYTYPE_ARRAY, CU_MEMORYTYPE_DEVICE}) {
        layers.dstMemoryType = to;
        VARY(layers, cuMemcpy3D, srcPitch, 0, 8, 16);
        VARY(layers, cuMemcpy3D, srcHeight, 0, 3, 4);
        VARY(layers, cuMemcpy3D, dstHeight, 0, 3, 4);
        VARY(layers, cuMemcpy3D, srcY, 1, 2);
        VARY(layers, cuMemcpy3D, dstZ, 1, 9);
        VARY(layers, cuMemcpy3D, srcLOD, 1);
        VARY(layers, cuMemcpy3D, Depth, 0, 5, 4);
    }
    layers.Depth = 1;
    VARY(layers, cuMemcpy3D, srcHeight, 0, 3);
    VARY(layers, cuMemcpy3D, srcY, 2);
    // A box goes from the middle of the volume to the middle of the device's words.
    Words result(256, random);
    layers.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    layers.srcArray = volume.handle;
    layers.dstDevice = (CUdeviceptr)result.at;
    layers.srcXInBytes = layers.dstXInBytes = layers.WidthInBytes = 8;
    layers.srcY = layers.srcZ = layers.dstY = 1;
    layers.dstZ = layers.Height = layers.Depth = 2;
    SHOW(cuMemcpy3DAsync(&layers, nullptr));
    Digest digest;
    result.add_to(digest);
    digest.print("box");
}

static CUresult texture(CUDA_RESOURCE_DESC resource, int filter = 0, unsigned flags = 0) {
    CUDA_TEXTURE_DESC sampling = {{}, (CUfilter_mode)filter, flags};
    CUtexObject made;
    CUresult error = cuTexObjectCreate(&made, &resource, &sampling, nullptr);
    return error ? error : cuTexObjectDestroy(made);
}
static CUresult surface(CUDA_RESOURCE_DESC resource) {
    CUsurfObject made;
    CUresult error = cuSurfObjectCreate(&made, &resource);
    return error ? error : cuSurfObjectDestroy(made);
}

SCENARIO(driver_objects) {
    Array<char> memory(4096);
    auto linear = [&](int offset, CUarray_format format, unsigned channels, unsigned flags = 0) {
        CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_LINEAR};
        resource.res.linear = {(CUdeviceptr)memory.at + offset, format, channels, 64};
        resource.flags = flags;
        return resource;
    };
    auto pitched = [&](size_t pitch) {
        CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_PITCH2D};
        resource.res.pitch2D = {(CUdeviceptr)memory.at, REAL, 1, 4, 4, pitch};
        return resource;
    };
    SHOW(texture(linear(0, REAL, 4)));
    SHOW(texture(linear(0, REAL, 3)));
    SHOW(texture(linear(4, REAL, 1)));
    SHOW(texture(linear(0, (CUarray_format)4, 1)));
    SHOW(texture(linear(0, REAL, 1, 1)));
    SHOW(texture(linear(0, WORD, 1), 1));
    SHOW(texture(pitched(32)));
    SHOW(texture(pitched(16)));
    SHOW(texture(DriverArray(WORD)));
    SHOW(texture(DriverArray(WORD), 1));
    SHOW(texture(DriverArray(BYTE), 1));
    SHOW(texture(DriverArray(BYTE), 1, CU_TRSF_READ_AS_INTEGER));
    SHOW(texture(DriverArray(REAL), 1, CU_TRSF_READ_AS_INTEGER));
    SHOW(texture(DriverArray(REAL), 2));
    SHOW(texture(DriverArray(REAL), 0, 4));
    SHOW(texture(DriverArray(REAL), 0, 1 << 12));
    SHOW(texture({CU_RESOURCE_TYPE_ARRAY}));
    SHOW(texture({(CUresourcetype)4}));
    SHOW(surface(DriverArray(REAL)));
    SHOW(surface(DriverArray(REAL, CUDA_ARRAY3D_SURFACE_LDST)));
    SHOW(surface(linear(0, REAL, 1)));
    SHOW(surface({CU_RESOURCE_TYPE_ARRAY}));
    SHOW(cuTexObjectDestroy(0));
    SHOW(cuSurfObjectDestroy(0));
}

__global__ void fetch_four(CUtexObject texture, bool is_integer, float scale, float4 *out) {
    float x = ((float)threadIdx.x * 0.375F - 2) * scale,
          y = (float)(threadIdx.x % 7) * 0.75F * scale;
    if (is_integer) {
        ((uint4 *)out)[threadIdx.x] = tex2D<uint4>(texture, x, y);
    } else {
        out[threadIdx.x] = tex2D<float4>(texture, x, y);
    }
}

// The driver's flags decide what the runtime's read mode does.
SCENARIO(driver_fetches) {
    Array<float4> out(32);
    for (int format : {1, 2, 3, 8, 9, 10, 16, 32}) {
        Digest digest;
        for (int round = 0; round < rounds(8); round++) {
            Random random(round);
            DriverArray array({4, 4, 0, (CUarray_format)format, 4});
            size_t pitch = format % 7 == 1 ? 16 : format % 7 == 2 ? 32 : 64;
            Words texels(64, random, A, format == 16 ? 'h' : format == 32 ? 'f' : 'i');
            CHECK(cudaMemcpy2DToArray((cudaArray_t)array.handle, 0, 0, texels, pitch, pitch, 4,
                                      cudaMemcpyDefault));
            unsigned flags = round % 4;
            bool is_integer = format < 16 && (flags & CU_TRSF_READ_AS_INTEGER || pitch == 64);
            auto mode = (CUaddress_mode)random.between(0, 3);
            CUDA_TEXTURE_DESC sampling = {
                {mode, mode}, (CUfilter_mode)(!is_integer && round / 4 % 2), flags};
            CUDA_RESOURCE_DESC resource = array;
            CUtexObject made;
            EXPECT(!cuTexObjectCreate(&made, &resource, &sampling, nullptr));
            fetch_four<<<1, 32>>>(made, is_integer, flags & 2 ? 0.25F : 1, out);
            digest.add_from_device(out, 32 * sizeof(float4));
            cuTexObjectDestroy(made);
        }
        printf("format %d", format);
        digest.print("");
    }
}
