// What the calls for arrays, textures and surfaces answer.
#include "probe.h"

constexpr cudaChannelFormatKind SIGNED = cudaChannelFormatKindSigned,
                                UNSIGNED = cudaChannelFormatKindUnsigned,
                                FLOAT = cudaChannelFormatKindFloat;
constexpr cudaChannelFormatDesc FLOATS = {32, 0, 0, 0, FLOAT}, INTS = {32, 0, 0, 0, SIGNED},
                                BYTES = {8, 0, 0, 0, UNSIGNED};

static cudaError_t allocate(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
    cudaArray_t array = nullptr;
    cudaError_t error = cudaMalloc3DArray(&array, &format, extent, flags);
    return error ? error : cudaFreeArray(array);
}

SCENARIO(arrays) {
    SHOW(allocate({32, 32, 32, 0, FLOAT}, {4}));
    SHOW(allocate({64, 0, 0, 0, FLOAT}, {4}));
    SHOW(allocate({8, 0, 0, 0, FLOAT}, {4}));
    SHOW(allocate({8, 16, 0, 0, SIGNED}, {4}));
    SHOW(allocate({8, 0, 0, 0, cudaChannelFormatKindNone}, {4}));
    SHOW(allocate({}, {4}));
    SHOW(allocate(BYTES, {0}));
    SHOW(allocate(BYTES, {0, 4}));
    SHOW(allocate(BYTES, {4, 0, 4}));
    SHOW(allocate(BYTES, {131072}));
    SHOW(allocate(BYTES, {131073}));
    SHOW(allocate(BYTES, {1, 65536}));
    SHOW(allocate(BYTES, {1, 65537}));
    SHOW(allocate(BYTES, {16385, 1, 1}));
    SHOW(allocate(BYTES, {1, 1, 32768}));
    SHOW(allocate(BYTES, {1, 1, 32769}));
    SHOW(allocate(BYTES, {4, 4, 0}, cudaArrayLayered));
    SHOW(allocate(BYTES, {4, 0, 2049}, cudaArrayLayered));
    SHOW(allocate(BYTES, {4, 5, 6}, cudaArrayCubemap));
    SHOW(allocate(BYTES, {4, 4, 12}, cudaArrayCubemap));
    SHOW(allocate(BYTES, {4, 4, 8}, cudaArrayCubemap | cudaArrayLayered));
    SHOW(allocate(BYTES, {4}, cudaArrayTextureGather));
    SHOW(allocate(BYTES, {4, 4, 4}, cudaArrayTextureGather));
    SHOW(allocate(BYTES, {32769, 1}, cudaArrayTextureGather));
    SHOW(allocate(BYTES, {32769}, cudaArraySurfaceLoadStore));
    SHOW(allocate(BYTES, {4}, 1 << 12));
    SHOW(cudaFreeArray(nullptr));
    SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, nullptr));
}

struct Image {
    cudaArray_t array;
    explicit Image(cudaChannelFormatDesc format, unsigned flags = 0) {
        CHECK(cudaMallocArray(&array, &format, 4, 4, flags));
    }
    ~Image() {
        cudaFreeArray(array);
    }
    operator cudaResourceDesc() const {
        cudaResourceDesc resource = {cudaResourceTypeArray};
        resource.res.array.array = array;
        return resource;
    }
};

static cudaError_t copy_3d(cudaArray_t to, void *from, cudaExtent extent, cudaMemcpyKind kind,
                           cudaPos at = {}, size_t pitch = 16) {
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = {from, pitch, 4, 4};
    copy.dstArray = to;
    copy.dstPos = at;
    copy.extent = extent;
    copy.kind = kind;
    return cudaMemcpy3D(&copy);
}

SCENARIO(copies) {
    Image image(FLOATS), bytes(BYTES);
    cudaArray_t to = image.array;
    float host[32] = {};
    const cudaMemcpyKind UP = cudaMemcpyHostToDevice, ACROSS = cudaMemcpyDeviceToDevice;
    SHOW(cudaMemcpy2DToArray(to, 0, 0, host, 16, 16, 4, UP));
    SHOW(cudaMemcpy2DToArray(to, 0, 0, host, 20, 20, 4, UP));
    SHOW(cudaMemcpy2DToArray(to, 0, 1, host, 16, 16, 4, UP));
    SHOW(cudaMemcpy2DToArray(to, 0, 0, host, 8, 16, 4, UP));
    SHOW(cudaMemcpy2DToArray(to, 0, 0, host, 0, 16, 1, UP));
    SHOW(cudaMemcpy2DToArray(to, 0, 0, host, 16, 6, 4, UP));
    SHOW(cudaMemcpy2DToArray(to, 2, 0, host, 16, 4, 4, UP));
    SHOW(cudaMemcpy2DToArray(to, 0, 9, host, 16, 0, 0, UP));
    SHOW(cudaMemcpy2DToArray(to, 0, 0, host, 16, 16, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy2DToArray(to, 0, 0, host, 16, 16, 4, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy2DFromArray(host, 16, to, 0, 0, 16, 4, UP));
    SHOW(cudaMemcpy2DArrayToArray(bytes.array, 0, 0, to, 0, 0, 4, 4, ACROSS));
    SHOW(cudaMemcpy2DArrayToArray(bytes.array, 0, 0, to, 0, 0, 4, 4, UP));
    SHOW(cudaMemcpyToArray(to, 4, 1, host, 44, UP));
    SHOW(cudaMemcpyToArray(to, 4, 1, host, 48, UP));
    SHOW(copy_3d(to, host, {4, 4, 1}, UP));
    SHOW(copy_3d(to, host, {4, 4, 0}, UP));
    SHOW(copy_3d(to, host, {16, 4, 1}, UP));
    SHOW(copy_3d(to, host, {4, 4, 2}, UP));
    SHOW(copy_3d(to, host, {4, 4, 1}, UP, {1}));
    SHOW(copy_3d(to, host, {4, 4, 1}, UP, {}, 8));
    SHOW(copy_3d(to, host, {4, 1, 1}, UP, {}, 0));
    SHOW(copy_3d(to, host, {4, 4, 1}, cudaMemcpyHostToHost));
    SHOW(copy_3d(to, nullptr, {4, 4, 1}, UP));
}

static cudaResourceDesc linear(void *start, size_t bytes, cudaChannelFormatDesc format = FLOATS) {
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {start, format, bytes};
    return resource;
}
static cudaResourceDesc pitched(void *start, size_t width, size_t height, size_t pitch) {
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {start, FLOATS, width, height, pitch};
    return resource;
}
static cudaError_t texture(cudaResourceDesc resource, int filter = 0, int read = 0, int mode = 0) {
    cudaTextureDesc sampling = {
        {(cudaTextureAddressMode)mode}, (cudaTextureFilterMode)filter, (cudaTextureReadMode)read};
    cudaTextureObject_t made;
    cudaError_t error = cudaCreateTextureObject(&made, &resource, &sampling, nullptr);
    return error ? error : cudaDestroyTextureObject(made);
}
static cudaError_t surface(cudaResourceDesc resource) {
    cudaSurfaceObject_t made;
    cudaError_t error = cudaCreateSurfaceObject(&made, &resource);
    return error ? error : cudaDestroySurfaceObject(made);
}

SCENARIO(objects) {
    Array<char> memory(4096);
    alignas(512) static float host[4];
    SHOW(texture(linear(memory, 64)));
    SHOW(texture(linear(memory, 0)));
    SHOW(texture(linear(memory, 6)));
    SHOW(texture(linear(memory, 8192)));
    SHOW(texture(linear(memory, (4ULL << 28) + 4)));
    SHOW(texture(linear(memory + 4, 64)));
    SHOW(texture(linear(memory + 32, 64)));
    SHOW(texture(linear(memory + 256, 64)));
    SHOW(texture(linear(nullptr, 64)));
    SHOW(texture(linear(host, 16)));
    SHOW(texture(linear(memory, 64, {32, 32, 32, 0, FLOAT})));
    SHOW(texture(linear(memory, 64), 1));
    SHOW(texture(linear(memory, 64, INTS), 1));
    SHOW(texture(pitched(memory, 4, 4, 32)));
    SHOW(texture(pitched(memory, 4, 4, 16)));
    SHOW(texture(pitched(memory, 9, 4, 32)));
    SHOW(texture(pitched(memory, 0, 4, 32)));
    SHOW(texture(pitched(memory, 4, 0, 32)));
    SHOW(texture(pitched(memory + 32, 4, 4, 32)));
    SHOW(texture(pitched(memory, 4, 65001, 32)));
    SHOW(texture(Image(INTS), 1));
    SHOW(texture(Image(BYTES), 1));
    SHOW(texture(Image(BYTES), 1, 1));
    SHOW(texture(Image(INTS), 0, 1));
    SHOW(texture(Image(INTS), 1, 1));
    SHOW(texture(Image(FLOATS), 0, 1));
    SHOW(texture(Image({16, 0, 0, 0, FLOAT}), 0, 1));
    SHOW(texture(Image(FLOATS), 2));
    SHOW(texture(Image(FLOATS), 0, 2));
    SHOW(texture(Image(FLOATS), 0, 0, 4));
    SHOW(texture({cudaResourceTypeArray}));
    SHOW(texture({(cudaResourceType)4}));
    SHOW(surface(Image(FLOATS)));
    SHOW(surface(Image(FLOATS, cudaArraySurfaceLoadStore)));
    SHOW(surface(linear(memory, 64)));
    SHOW(surface({cudaResourceTypeArray}));
    SHOW(cudaDestroyTextureObject(0));
    SHOW(cudaDestroySurfaceObject(0));
    cudaResourceDesc resource = linear(memory, 64);
    cudaTextureDesc sampling = {};
    cudaTextureObject_t made;
    SHOW(cudaCreateTextureObject(&made, &resource, nullptr, nullptr));
    SHOW(cudaCreateTextureObject(&made, &resource, &sampling, nullptr));
    SHOW(cudaDestroyTextureObject(made));
    SHOW(cudaGetTextureObjectResourceDesc(&resource, made));
    SHOW(cudaDestroyTextureObject(made));
}

// x counts bytes, and reaches past both ends.
template <cudaSurfaceBoundaryMode MODE>
__global__ void read_and_write(cudaSurfaceObject_t surface, unsigned *out) {
    int x = (int)threadIdx.x - 2, y = (int)threadIdx.y - 1;
    out += 3 * (threadIdx.y * blockDim.x + threadIdx.x);
    out[0] = surf2Dread<unsigned>(surface, 4 * x, y, MODE);
    out[1] = surf2Dread<unsigned long long>(surface, 8 * x, y, MODE) >> 32;
    out[2] = surf2Dread<unsigned char>(surface, 3 * x, y, MODE);
    __syncthreads();
    if (x == 5 && y == -1) {
        surf2Dwrite(77U, surface, 4 * x, y, MODE);
    }
}
SCENARIO(surface_edges) {
    for (auto kernel :
         {read_and_write<cudaBoundaryModeClamp>, read_and_write<cudaBoundaryModeZero>}) {
        Random random(0);
        Image image(INTS, cudaArraySurfaceLoadStore);
        Words texels(16, random), out(3 * 8 * 6, random);
        CHECK(cudaMemcpy2DToArray(image.array, 0, 0, texels, 16, 16, 4, cudaMemcpyDefault));
        cudaResourceDesc resource = image;
        cudaSurfaceObject_t made;
        CHECK(cudaCreateSurfaceObject(&made, &resource));
        kernel<<<1, dim3(8, 6)>>>(made, out);
        CHECK(cudaMemcpy2DFromArray(texels, 16, image.array, 0, 0, 16, 4, cudaMemcpyDefault));
        Digest digest;
        out.add_to(digest);
        texels.add_to(digest);
        digest.print("edges");
    }
}
