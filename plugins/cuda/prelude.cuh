// The kernels' vocabulary, in CUDA. plugins/opencl/prelude.cl has the same names.
#pragma once

#include <cstdint>

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i64 = int64_t;

// The compute capability times ten, where PTX instructions may be used; otherwise 0.
#ifdef __CUDA_ARCH__
#define PTX_ARCH (__CUDA_ARCH__ / 10)
#else
#define PTX_ARCH 0
#endif

#define KERNEL __global__ __launch_bounds__(group_size) void
// One whose local memory lets only four groups share a unit, so that it may as well use registers.
#define KERNEL_OF_FOUR __global__ __launch_bounds__(group_size, 4) void
#define KERNEL_OF_ANY_SIZE __global__ __launch_bounds__(1024) void
#define INLINE __device__ __forceinline__
#define UNROLL _Pragma("unroll")
// For a loop that a compiler would unroll, at a cost in instruction cache and for no gain.
#define ROLLED _Pragma("unroll 1")

// Address spaces of pointers, and the declaration of a group's own array.
#define GLOBAL
#define LOCAL
#define CONSTANT const
#define SHARED __shared__ __align__(16)
#define ALIGNED(bytes) __align__(bytes)

// The last parameters of a kernel whose launch has constants and local memory, and their use.
// Constants travel with the launch, so that plans share no state.
#define EXTRA_PARAMETERS(Type) const __grid_constant__ Type launch_constants
#define LAUNCH_CONSTANTS (&launch_constants)
extern SHARED u32 launch_memory[];

INLINE int thread_index() { return threadIdx.x; }
INLINE int group_threads() { return blockDim.x; }
INLINE int group_index() { return blockIdx.x; }
INLINE int group_count() { return gridDim.x; }
INLINE void group_barrier() { __syncthreads(); }

// See Launch::starts_early.
#if PTX_ARCH >= 90
INLINE void let_next_start() { asm volatile("griddepcontrol.launch_dependents;"); }
INLINE void await_previous() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
#else
INLINE void let_next_start() {}
INLINE void await_previous() {}
#endif

// For PTX instructions.
INLINE u32 local_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

INLINE u32 atomic_add(u32* target, u32 value) { return atomicAdd(target, value); }
INLINE u32 clz(u32 value) { return __clz(value); }
INLINE float as_float(u32 bits) { return __uint_as_float(bits); }
INLINE double as_double(u64 bits) { return __longlong_as_double(bits); }
INLINE u64 as_ulong(double value) { return __double_as_longlong(value); }
INLINE float native_rsqrt(float value) { return rsqrtf(value); }
INLINE u32 as_uint(float value) { return __float_as_uint(value); }
