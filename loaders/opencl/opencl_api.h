#pragma once

#include <cstddef>
#include <cstdint>

#include "loaders/common/api_table.h"

namespace gpuvet::opencl {

using Flags = std::uint64_t;
using Size = std::size_t;
using BuildCallback = void (*)(void*, void*);
using ErrorCallback = void (*)(const char*, const void*, Size, void*);

// All of OpenCL 1.2, which every later version keeps.
// clang-format off
#define GPUVET_OPENCL_FUNCTIONS(X)                                                                 \
  X(platform_ids,    clGetPlatformIDs,        required, int(unsigned, void**, unsigned*))          \
  X(platform_info,   clGetPlatformInfo,       required, int(void*, unsigned, Size, void*, Size*))  \
  X(device_ids,      clGetDeviceIDs,          required,                                            \
    int(void*, Flags, unsigned, void**, unsigned*))                                                \
  X(device_info,     clGetDeviceInfo,         required, int(void*, unsigned, Size, void*, Size*))  \
  X(create_context,  clCreateContext,         required,                                            \
    void*(const std::intptr_t*, unsigned, void* const*, ErrorCallback, void*, int*))               \
  X(release_context, clReleaseContext,        required, int(void*))                                \
  X(create_queue,    clCreateCommandQueue,    required, void*(void*, void*, Flags, int*))          \
  X(release_queue,   clReleaseCommandQueue,   required, int(void*))                                \
  X(finish,          clFinish,                required, int(void*))                                \
  X(create_buffer,   clCreateBuffer,          required, void*(void*, Flags, Size, void*, int*))    \
  X(release_buffer,  clReleaseMemObject,      required, int(void*))                                \
  X(write_buffer,    clEnqueueWriteBuffer,    required,                                            \
    int(void*, void*, unsigned, Size, Size, const void*, unsigned, void* const*, void**))          \
  X(read_buffer,     clEnqueueReadBuffer,     required,                                            \
    int(void*, void*, unsigned, Size, Size, void*, unsigned, void* const*, void**))                \
  X(copy_buffer,     clEnqueueCopyBuffer,     required,                                            \
    int(void*, void*, void*, Size, Size, Size, unsigned, void* const*, void**))                    \
  X(fill_buffer,     clEnqueueFillBuffer,     required,                                            \
    int(void*, void*, const void*, Size, Size, Size, unsigned, void* const*, void**))              \
  X(map_buffer,      clEnqueueMapBuffer,      required,                                            \
    void*(void*, void*, unsigned, Flags, Size, Size, unsigned, void* const*, void**, int*))        \
  X(unmap_buffer,    clEnqueueUnmapMemObject, required,                                            \
    int(void*, void*, void*, unsigned, void* const*, void**))                                      \
  X(create_program,  clCreateProgramWithSource, required,                                          \
    void*(void*, unsigned, const char**, const Size*, int*))                                       \
  X(build_program,   clBuildProgram,          required,                                            \
    int(void*, unsigned, void* const*, const char*, BuildCallback, void*))                         \
  X(build_info,      clGetProgramBuildInfo,   required,                                            \
    int(void*, void*, unsigned, Size, void*, Size*))                                               \
  X(release_program, clReleaseProgram,        required, int(void*))                                \
  X(create_kernel,   clCreateKernel,          required, void*(void*, const char*, int*))           \
  X(kernel_info,     clGetKernelInfo,         required, int(void*, unsigned, Size, void*, Size*))  \
  X(group_info,      clGetKernelWorkGroupInfo, required,                                           \
    int(void*, void*, unsigned, Size, void*, Size*))                                               \
  X(set_argument,    clSetKernelArg,          required, int(void*, unsigned, Size, const void*))   \
  X(launch,          clEnqueueNDRangeKernel,  required,                                            \
    int(void*, void*, unsigned, const Size*, const Size*, const Size*, unsigned, void* const*,     \
        void**))                                                                                   \
  X(release_kernel,  clReleaseKernel,         required, int(void*))                                \
  X(create_user_event, clCreateUserEvent,     required, void*(void*, int*))                        \
  X(set_user_event,  clSetUserEventStatus,    required, int(void*, int))                           \
  X(barrier,         clEnqueueBarrierWithWaitList, required,                                       \
    int(void*, unsigned, void* const*, void**))                                                    \
  X(wait_for_events, clWaitForEvents,         required, int(unsigned, void* const*))               \
  X(event_time,      clGetEventProfilingInfo, required, int(void*, unsigned, Size, void*, Size*))  \
  X(release_event,   clReleaseEvent,          required, int(void*))

#define GPUVET_OPENCL_CONSTANTS(X)                                 \
  X(device_not_found,      CL_DEVICE_NOT_FOUND,          -1)       \
  X(platform_not_found,    CL_PLATFORM_NOT_FOUND_KHR,    -1001)    \
  X(platform_name,         CL_PLATFORM_NAME,             0x0902)   \
  X(platform_extensions,   CL_PLATFORM_EXTENSIONS,       0x0904)   \
  X(type_cpu,              CL_DEVICE_TYPE_CPU,           2)        \
  X(type_gpu,              CL_DEVICE_TYPE_GPU,           4)        \
  X(type_accelerator,      CL_DEVICE_TYPE_ACCELERATOR,   8)        \
  X(device_type,           CL_DEVICE_TYPE,               0x1000)   \
  X(device_units,          CL_DEVICE_MAX_COMPUTE_UNITS,  0x1002)  \
  X(device_group_size,     CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)  \
  X(device_largest_buffer, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)   \
  X(device_memory,         CL_DEVICE_GLOBAL_MEM_SIZE,    0x101F)   \
  X(device_local_memory,   CL_DEVICE_LOCAL_MEM_SIZE,     0x1023)  \
  X(device_shares_memory,  CL_DEVICE_HOST_UNIFIED_MEMORY, 0x1035)  \
  X(device_name,           CL_DEVICE_NAME,               0x102B)   \
  X(driver_version,        CL_DRIVER_VERSION,            0x102D)   \
  X(device_extensions,     CL_DEVICE_EXTENSIONS,         0x1030)   \
  X(device_vector_width,   CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 0x103A)  \
  X(device_uuid,           CL_DEVICE_UUID_KHR,           0x106A)   \
  X(device_pci_address,    CL_DEVICE_PCI_BUS_INFO_KHR,   0x410F)   \
  X(context_platform,      CL_CONTEXT_PLATFORM,          0x1084)   \
  X(queue_profiling,       CL_QUEUE_PROFILING_ENABLE,    2)        \
  X(memory_read_write,     CL_MEM_READ_WRITE,            1)        \
  X(memory_on_host,        CL_MEM_ALLOC_HOST_PTR,        16)       \
  X(map_read,              CL_MAP_READ,                  1)        \
  X(map_write,             CL_MAP_WRITE,                 2)        \
  X(non_blocking,          CL_NON_BLOCKING,              0)        \
  X(blocking,              CL_BLOCKING,                  1)        \
  X(build_log,             CL_PROGRAM_BUILD_LOG,         0x1183)  \
  X(kernel_arguments,      CL_KERNEL_NUM_ARGS,           0x1191)  \
  X(kernel_group_size,     CL_KERNEL_WORK_GROUP_SIZE,    0x11B0)  \
  X(kernel_local_memory,   CL_KERNEL_LOCAL_MEM_SIZE,     0x11B2)  \
  X(kernel_private_memory, CL_KERNEL_PRIVATE_MEM_SIZE,   0x11B4)  \
  X(complete,              CL_COMPLETE,                  0)        \
  X(command_end,           CL_PROFILING_COMMAND_END,     0x1283)
// clang-format on

struct OpenClApi {
  GPUVET_FUNCTIONS(GPUVET_OPENCL_FUNCTIONS)
  GPUVET_CONSTANTS(GPUVET_OPENCL_CONSTANTS)

  /// OpenCL has no function that names a status.
  static std::string status_name(int /*status*/) { return ""; }
};

}  // namespace gpuvet::opencl
