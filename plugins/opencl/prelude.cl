// The kernels' vocabulary, in OpenCL C 1.2. plugins/cuda/prelude.cuh explains the names.
// The host defines PTX_ARCH.

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;
typedef long i64;

#define KERNEL __kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void
#define KERNEL_OF_FOUR KERNEL
#define KERNEL_OF_ANY_SIZE __kernel void
#define INLINE static inline __attribute__((always_inline))
// Unrolling only lengthens the build where work-items are iterations of a loop.
#ifdef ON_CPU
#define UNROLL
#else
#define UNROLL _Pragma("unroll")
#endif
#define ROLLED _Pragma("unroll 1")

#define GLOBAL __global
#define LOCAL __local
#define SHARED __local __attribute__((aligned(16)))
#define ALIGNED(bytes) __attribute__((aligned(bytes)))

// NVIDIA's driver reads a __constant argument as it does global memory, and only a parameter
// through the constant cache.
#ifdef CONSTANTS_BY_VALUE
#define CONSTANT const
#define EXTRA_PARAMETERS(Type) const Type launch_constants, __local u32 *launch_memory
#define LAUNCH_CONSTANTS (&launch_constants)
#else
#define CONSTANT __constant
#define EXTRA_PARAMETERS(Type) __constant Type *launch_constants, __local u32 *launch_memory
#define LAUNCH_CONSTANTS launch_constants
#endif

INLINE int thread_index() { return get_local_id(0); }
INLINE int group_threads() { return get_local_size(0); }
INLINE int group_index() { return get_group_id(0); }
INLINE int group_count() { return get_num_groups(0); }
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

INLINE void let_next_start() {}
INLINE void await_previous() {}

INLINE u32 local_address(LOCAL const void* pointer) { return (size_t)pointer; }
