find_package(xsimd REQUIRED)

add_library(haarness_cpu STATIC backend.cpp schedule.cpp detect/filter.cpp detect/narrow_feature.cpp)
target_include_directories(haarness_cpu PUBLIC .)
target_link_libraries(haarness_cpu PUBLIC haarness_sdk)

# Compiles the kernels with `flags`, as the library and symbol haarness_kernels_ISA.
function(haarness_add_kernels isa)
  set(name haarness_kernels_${isa})
  add_library(${name}_raw OBJECT kernels.cpp)
  target_link_libraries(${name}_raw PRIVATE haarness_cpu xsimd)
  target_compile_definitions(${name}_raw PRIVATE HAARNESS_KERNELS=${name})
  # These change no result, and let the compiler vectorise roots and guarded divisions.
  target_compile_options(${name}_raw PRIVATE ${ARGN} -fno-math-errno -fno-trapping-math
                         -fopenmp-simd)

  set(script ${PROJECT_SOURCE_DIR}/cmake/IsolateObject.cmake)
  add_custom_command(OUTPUT ${name}.o
    COMMAND ${CMAKE_COMMAND} -DINPUT=$<TARGET_OBJECTS:${name}_raw> -DOUTPUT=${name}.o
            -DSYMBOL=${name} -DLINKER=${CMAKE_LINKER} -DOBJCOPY=${CMAKE_OBJCOPY} -DNM=${CMAKE_NM}
            -P ${script}
    DEPENDS ${name}_raw $<TARGET_OBJECTS:${name}_raw> ${script}
    VERBATIM)
  add_library(${name} STATIC ${name}.o)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PUBLIC haarness_cpu)
endfunction()

set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
set(avx512 ${avx2} -mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl
    # GCC 12 warns about the undefined operands inside its own AVX-512 intrinsics.
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized$<SEMICOLON>-Wno-maybe-uninitialized>")
haarness_add_kernels(sse2 -msse2 -mno-sse3)
haarness_add_kernels(avx2 ${avx2})
haarness_add_kernels(avx512 ${avx512})
