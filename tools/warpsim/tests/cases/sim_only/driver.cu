// Correct and wrong uses of the driver API. modules_test.c has those that need a compiler.
#include <cuda.h>
#include <dlfcn.h>

#include <thread>

#include "../scenario.h"

#define DO(call) EXPECT((call) == CUDA_SUCCESS)

constexpr int N = 32;
constexpr size_t GRANULE = 2 << 20, PER_GRANULE = GRANULE / sizeof(int);

static const char PTX[] = R"(
.version 7.0
.target sm_80
.address_size 64
.visible .global .u32 bias = 100;
.visible .entry put(.param .u32 value, .param .u64 to) {
    .reg .b32 %r<3>;
    .reg .b64 %a<2>;
    ld.param.u32 %r0, [value];
    ld.param.u64 %a0, [to];
    ld.global.u32 %r1, [bias];
    mov.u32 %r2, %tid.x;
    add.u32 %r0, %r0, %r1;
    shl.b32 %r1, %r0, %r1; // By 100 bits or more, which gives 0.
    or.b32 %r0, %r0, %r1;
    mad.wide.u32 %a1, %r2, 4, %a0;
    st.global.u32 [%a1], %r0;
    ret;
})";

// A context of its own, with that module and an array in it.
struct Session {
    CUcontext context;
    CUmodule module;
    CUfunction put;
    CUdeviceptr array;
    Session() {
        DO(cuInit(0));
        DO(cuCtxCreate(&context, nullptr, 0, 0));
        DO(cuModuleLoadData(&module, PTX));
        DO(cuModuleGetFunction(&put, module, "put"));
        DO(cuMemAlloc(&array, N * sizeof(int)));
    }
    ~Session() {
        DO(cuCtxDestroy(context));
    }
    CUresult launch(int value, CUstream stream = nullptr) {
        void *arguments[] = {&value, &array};
        return cuLaunchKernel(put, 1, 1, 1, N, 1, 1, 0, stream, arguments, nullptr);
    }
    int get(int index) const {
        int value;
        DO(cuMemcpyDtoH(&value, array + index * sizeof value, sizeof value));
        return value;
    }
};

SCENARIO(a_module_is_launched_in_each_way) {
    Session first, session;
    CUdeviceptr bias;
    size_t bytes;
    DO(cuModuleGetGlobal(&bias, &bytes, session.module, "bias"));
    DO(cuMemsetD32(bias, 200, 1));
    DO(session.launch(1));
    EXPECT(bytes == 4 && session.get(N - 1) == 201);
    struct {
        int value;
        CUdeviceptr to;
    } packed = {2, session.array};
    bytes = sizeof packed;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     CU_LAUNCH_PARAM_END};
    CUlaunchConfig launch;
    memset(&launch, 0xff, sizeof launch);
    launch.gridDimX = launch.gridDimY = launch.gridDimZ = launch.blockDimY = launch.blockDimZ = 1;
    launch.blockDimX = N;
    launch.sharedMemBytes = launch.numAttrs = 0;
    launch.hStream = nullptr;
    DO(cuLaunchKernelEx(&launch, session.put, nullptr, extra));
    EXPECT(session.get(0) == 202);
    EXPECT(first.launch(3) == CUDA_ERROR_INVALID_HANDLE);
    DO(cuCtxPushCurrent(first.context));
    DO(first.launch(3));
    EXPECT(first.get(0) == 103);
    DO(cuModuleUnload(first.module));
    EXPECT(first.launch(3) == CUDA_ERROR_INVALID_HANDLE);
    DO(cuCtxPopCurrent(nullptr));
    CHECK(cudaGetLastError());
}

SCENARIO(copies_streams_and_events) {
    Session session;
    CUstream first, second;
    CUevent done;
    DO(cuStreamCreate(&first, CU_STREAM_NON_BLOCKING));
    DO(cuStreamCreate(&second, CU_STREAM_NON_BLOCKING));
    DO(cuEventCreate(&done, CU_EVENT_DISABLE_TIMING));
    DO(session.launch(1, first));
    DO(cuEventRecord(done, first));
    DO(cuStreamWaitEvent(second, done, 0));
    DO(cuMemsetD2D16Async(session.array, 4 * sizeof(int), 0x0102, 2, 2, second));
    int corner[2][2];
    CUDA_MEMCPY2D copy = {};
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = session.array;
    copy.srcPitch = 4 * sizeof(int);
    copy.srcY = 1;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = corner;
    copy.WidthInBytes = copy.dstPitch = sizeof *corner;
    copy.Height = 2;
    DO(cuMemcpy2DAsync(&copy, second));
    std::thread([&] { DO(cuStreamSynchronize(second)); }).join(); // It needs no context.
    EXPECT(corner[0][0] == 0x01020102 && corner[0][1] == 101 && corner[1][0] == 101);
    EXPECT(cuMemsetD32(session.array + 2, 0, 1) == CUDA_ERROR_INVALID_VALUE);
}

SCENARIO(contexts_belong_to_threads_and_the_runtime_shares_the_primary) {
    int count, major;
    CUcontext current, primary;
    const char *name;
    EXPECT(cuDeviceGetCount(&count) == CUDA_ERROR_NOT_INITIALIZED);
    DO(cuInit(0));
    DO(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
    DO(cuCtxGetCurrent(&current));
    DO(cuGetErrorName(cuCtxSynchronize(), &name));
    EXPECT(major == 8 && !current && !strcmp(name, "CUDA_ERROR_INVALID_CONTEXT"));
    Array<int> array(1, 7);
    DO(cuCtxGetCurrent(&current));
    DO(cuDevicePrimaryCtxRetain(&primary, 0));
    DO(cuDevicePrimaryCtxRelease(0));
    EXPECT(current == primary && array.get(0) == 7);
    std::thread([] { EXPECT(cuCtxSynchronize() == CUDA_ERROR_INVALID_CONTEXT); }).join();
}

SCENARIO(the_driver_is_not_started) {
    // says: Call cuInit(0) first
    CUdevice device;
    cuDeviceGet(&device, 0); // <- api-misuse
}

SCENARIO(a_retained_context_is_not_current) {
    // says: CUDA_ERROR_INVALID_CONTEXT
    CUcontext context;
    CUdeviceptr array;
    DO(cuInit(0));
    DO(cuDevicePrimaryCtxRetain(&context, 0));
    DO(cuMemAlloc(&array, 4)); // <- api-misuse
}

SCENARIO(memory_ends_with_its_context) {
    Session outer;
    CUdeviceptr gone = Session().array;
    cuMemsetD8(gone, 0, 1); // <- use-after-free
}

SCENARIO(an_argument_is_passed_in_place_of_its_address) {
    // says: argument 2 of put in the device's memory
    Session session;
    int value = 1;
    void *arguments[] = {&value, (void *)session.array};
    cuLaunchKernel(session.put, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0); // <- host-access
}

SCENARIO(what_is_no_module_is_not_loaded) {
    Session session;
    CUmodule module;
    EXPECT(cuModuleLoadData(&module, "__global__ void k() {}") == CUDA_ERROR_INVALID_IMAGE);
    EXPECT(cuModuleLoad(&module, "no such file") == CUDA_ERROR_FILE_NOT_FOUND);
}

__global__ void count_up(int *out) {
    out[threadIdx.x] = (int)threadIdx.x;
}

// Reserved addresses, of which the first granule is mapped and usable.
struct Reserved {
    static constexpr size_t BYTES = size_t(1) << 40;
    CUdeviceptr start;
    CUmemAllocationProp properties = {
        CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    size_t granules = 0;
    Reserved() {
        CHECK(cudaSetDevice(0));
        DO(cuMemAddressReserve(&start, BYTES, 0, 0, 0));
        grow(CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    }
    ~Reserved() {
        cudaDeviceSynchronize();
        cuMemUnmap(start, granules * GRANULE);
        cuMemAddressFree(start, BYTES);
    }
    void map(CUmemGenericAllocationHandle memory, CUmemAccess_flags flags) {
        CUmemAccessDesc access = {properties.location, flags};
        DO(cuMemMap(start + granules * GRANULE, GRANULE, 0, memory, 0));
        DO(cuMemSetAccess(start + granules++ * GRANULE, GRANULE, &access, 1));
    }
    void grow(CUmemAccess_flags flags) {
        CUmemGenericAllocationHandle memory;
        DO(cuMemCreate(&memory, GRANULE, &properties, 0));
        map(memory, flags);
        DO(cuMemRelease(memory));
    }
    int *border(size_t granule) const {
        return (int *)start + granule * PER_GRANULE;
    }
};

SCENARIO(mappings_join_up_and_keep_their_contents) {
    Reserved range;
    CUmemGenericAllocationHandle moved;
    size_t granule;
    int seen[N];
    DO(cuMemGetAllocationGranularity(&granule, &range.properties,
                                     CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    DO(cuMemCreate(&moved, granule, &range.properties, 0));
    range.map(moved, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    count_up<<<1, N>>>(range.border(1) - N / 2);
    CHECK(cudaMemcpy(seen, range.border(1) - N / 2, sizeof seen, cudaMemcpyDefault));
    EXPECT(seen[1] == 1 && seen[N - 1] == N - 1);
    EXPECT(cuMemMap(range.start, granule, 0, moved, 0) == CUDA_ERROR_INVALID_VALUE);
    EXPECT(cuMemAddressFree(range.start, range.BYTES) == CUDA_ERROR_INVALID_VALUE);
    DO(cuMemUnmap(range.start + --range.granules * granule, granule));
    range.grow(CU_MEM_ACCESS_FLAGS_PROT_READ);
    range.map(moved, CU_MEM_ACCESS_FLAGS_PROT_READ);
    DO(cuMemRelease(moved));
    CHECK(cudaMemcpy(seen, range.border(2), sizeof *seen, cudaMemcpyDefault));
    CHECK(cudaMemcpy(seen + 1, range.border(1) - 1, sizeof *seen, cudaMemcpyDefault));
    EXPECT(seen[0] == N / 2 && seen[1] == N / 2 - 1);
    EXPECT(cudaMemset(range.border(2), 0, 1) == cudaErrorInvalidValue);
}

__global__ void write_past_mapping(int *out) {
    out[threadIdx.x] = 0; // <- out-of-bounds
}

SCENARIO(a_kernel_passes_the_last_mapping) {
    // says: where no memory is mapped
    Reserved range;
    write_past_mapping<<<1, N>>>(range.border(1) - 1);
    exit(0);
}

__global__ void write_without_access(int *out) {
    *out = 0; // <- out-of-bounds
}

SCENARIO(a_kernel_has_no_access) {
    // says: call cuMemSetAccess
    Reserved range;
    range.grow(CU_MEM_ACCESS_FLAGS_PROT_NONE);
    write_without_access<<<1, 1>>>(range.border(1));
    exit(0);
}

SCENARIO(memory_is_unmapped_while_in_use) {
    Reserved range;
    range.grow(CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    count_up<<<1, N>>>(range.border(1));
    DO(cuMemUnmap(range.start + --range.granules * GRANULE, GRANULE)); // <- missing-sync
}

SCENARIO(new_memory_is_unwritten) {
    Reserved range;
    int value;
    CHECK(cudaMemset(range.border(0), 0, GRANULE));
    range.grow(CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    CHECK(cudaMemcpy(&value, range.border(1), sizeof value, cudaMemcpyDefault));
    printf("%d\n", value + 1); // <- uninitialised
}

SCENARIO(a_handle_is_never_released) {
    Reserved range;
    CUmemGenericAllocationHandle memory;
    DO(cuMemCreate(&memory, GRANULE, &range.properties, 0)); // <- leak
    range.map(memory, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
}

// An array of 2 layers of 2 rows of 4 bytes, which are 0, 17, 34 and so on up to 255.
struct Volume {
    CUDA_RESOURCE_DESC resource = {};
    CUDA_MEMCPY3D upload = {};
    unsigned char bytes[16];
    Volume() {
        CUDA_ARRAY3D_DESCRIPTOR shape = {
            4, 2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1, CUDA_ARRAY3D_SURFACE_LDST};
        DO(cuArray3DCreate(&resource.res.array.hArray, &shape));
        for (int i = 0; i < 16; i++) {
            bytes[i] = i * 17;
        }
        upload.srcMemoryType = CU_MEMORYTYPE_HOST;
        upload.srcHost = bytes;
        upload.dstMemoryType = CU_MEMORYTYPE_ARRAY;
        upload.dstArray = resource.res.array.hArray;
        upload.WidthInBytes = 4;
        upload.Height = upload.Depth = 2;
        DO(cuMemcpy3D(&upload));
    }
    CUtexObject texture(unsigned flags) const {
        CUtexObject made;
        CUDA_TEXTURE_DESC sampling = {};
        sampling.flags = flags;
        DO(cuTexObjectCreate(&made, &resource, &sampling, nullptr));
        return made;
    }
};

__global__ void fetch_each_way(int *out, CUtexObject fractions, CUtexObject integers) {
    out[0] = (int)(tex3D<float>(fractions, 3, 1, 1) * 100);
    out[1] = tex3D<unsigned char>(integers, 1.3f, 0.1f, 0.6f); // Wraps to (1, 0, 1).
}

__global__ void mark(CUsurfObject surface) {
    surf3Dwrite<unsigned char>(7, surface, 2, 1, 0);
}

SCENARIO(the_drivers_textures_give_fractions_unless_asked_for_integers) {
    Session session;
    Volume volume;
    CUtexObject fractions = volume.texture(0);
    fetch_each_way<<<1, 1>>>(
        (int *)session.array, fractions,
        volume.texture(CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES));
    EXPECT(session.get(0) == 100 && session.get(1) == 9 * 17);
    CUsurfObject surface;
    DO(cuSurfObjectCreate(&surface, &volume.resource));
    mark<<<1, 1>>>(surface);
    unsigned char seen[2];
    CUDA_MEMCPY2D back = {1,
                          1,
                          CU_MEMORYTYPE_ARRAY,
                          nullptr,
                          0,
                          volume.upload.dstArray,
                          0,
                          0,
                          0,
                          CU_MEMORYTYPE_HOST,
                          seen,
                          0,
                          nullptr,
                          0,
                          2,
                          1};
    DO(cuMemcpy2D(&back));
    EXPECT(seen[0] == 5 * 17 && seen[1] == 7);
    DO(cuSurfObjectDestroy(surface));
    DO(cuTexObjectDestroy(fractions));
    EXPECT(cuTexObjectDestroy(fractions) == CUDA_ERROR_INVALID_VALUE);
    DO(cuArrayDestroy(volume.upload.dstArray));
}

SCENARIO(the_drivers_arrays_keep_their_shapes_and_values) {
    Session session;
    CUarray array;
    CUDA_ARRAY_DESCRIPTOR shape = {3, 0, CU_AD_FORMAT_SIGNED_INT16, 3};
    EXPECT(cuArrayCreate(&array, &shape) == CUDA_ERROR_INVALID_VALUE);
    shape.NumChannels = 2;
    DO(cuArrayCreate(&array, &shape));
    CUDA_ARRAY3D_DESCRIPTOR told;
    DO(cuArray3DGetDescriptor(&told, array));
    EXPECT(told.Width == 3 && !told.Height && told.Format == shape.Format && told.NumChannels == 2);
    short given[] = {1, 2, 3, 4}, seen[2];
    DO(cuMemcpyHtoA(array, 4, given, sizeof given));
    DO(cuMemcpyAtoH(seen, array, 8, sizeof seen));
    EXPECT(seen[0] == 3 && seen[1] == 4);
    DO(cuArrayDestroy(array));
}

SCENARIO(a_copy_passes_the_end_of_an_array) {
    // says: do not fit in the destination
    Session session;
    Volume volume;
    volume.upload.dstZ = 1;
    cuMemcpy3D(&volume.upload); // <- api-misuse
    DO(cuArrayDestroy(volume.upload.dstArray));
}

#define OPENED(library, name, suffix) ((decltype(&name))dlsym(library, #name suffix))

SCENARIO(the_driver_is_opened_by_name) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    auto create = (CUresult(*)(CUcontext *, unsigned, CUdevice))dlsym(library, "cuCtxCreate_v2");
    CUcontext context;
    CUdeviceptr array;
    int value = 0;
    DO(OPENED(library, cuInit, "")(0));
    DO(create(&context, 0, 0));
    DO(OPENED(library, cuMemAlloc, "_v2")(&array, sizeof value));
    void *found;
    CUdriverProcAddressQueryResult status;
    DO(OPENED(library, cuGetProcAddress, "_v2")("cuMemsetD32", &found, 12000, 0, &status));
    DO(((decltype(&cuMemsetD32))found)(array, 7, 1));
    CHECK(cudaGetDriverEntryPoint("cuMemcpyDtoH", &found, cudaEnableDefault));
    DO(((decltype(&cuMemcpyDtoH))found)(&value, array, sizeof value));
    EXPECT(value == 7 && !dlsym(library, "printf") && dlsym(RTLD_DEFAULT, "printf"));
    DO(cuGetProcAddress("cuTensorMapEncodeTiled", &found, 11000, 0, &status));
    EXPECT(!found && status == CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
    DO(cuCtxDestroy(context));
    EXPECT(dlclose(library) == 0);
}
