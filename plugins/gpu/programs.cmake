# A program is some of the files in kernels/, in order, under some macros. OpenCL builds a program
# when a plan first needs it; for CUDA each one is a namespace.

# Stores the program's text in HAARNESS_GPU_TEXT_<name>.
function(haarness_gpu_program name)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "" "FILES;MACROS")
  set(text "")
  foreach(macro IN LISTS program_MACROS)
    string(REGEX REPLACE "(.*)=(.*)" "#undef \\1\n#define \\1 \\2\n" macro ${macro})
    string(APPEND text "${macro}")
  endforeach()
  foreach(stem IN LISTS program_FILES)
    haarness_gpu_append(text ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels/${stem}.cl)
  endforeach()
  set_property(GLOBAL PROPERTY HAARNESS_GPU_TEXT_${name} "${text}")
  set_property(GLOBAL APPEND PROPERTY HAARNESS_GPU_PROGRAMS ${name})
endfunction()

function(haarness_gpu_append variable file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} contents)
  cmake_path(GET file FILENAME name)
  set(${variable} "${${variable}}#line 1 \"${name}\"\n${contents}" PARENT_SCOPE)
endfunction()

haarness_gpu_program(histogram FILES pixels histogram)
haarness_gpu_program(equalize FILES warp scan pixels equalize MACROS SUM=u32)
haarness_gpu_program(stats FILES warp scan pixels stats MACROS SUM=u64)
haarness_gpu_program(resize FILES warp pixels resize)
haarness_gpu_program(hits FILES hits)

set(integral FILES warp scan pixels tilted integral MACROS TABLE=GLOBAL)
haarness_gpu_program(integral32 ${integral} SUM=u32)
haarness_gpu_program(integral64 ${integral} SUM=u64)

foreach(kind haar lbp)
  string(COMPARE EQUAL ${kind} haar is_haar)
  set(detect
      FILES warp pixels tilted detect_tables detect_${kind} detect_stages detect_bins detect_batch
            detect
      MACROS SUM=u32 HAAR=${is_haar})
  haarness_gpu_program(${kind} ${detect} TABLE=LOCAL LOCAL_TABLES=1)
  haarness_gpu_program(large_${kind} ${detect} TABLE=GLOBAL LOCAL_TABLES=0)
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/general.cmake)
