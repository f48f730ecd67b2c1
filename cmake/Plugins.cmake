# Building plugins, and telling the user which parts this machine cannot build.

# Everything that loads plugins depends on this target.
add_custom_target(haarness_plugins)

set(HAARNESS_PLUGIN_DIR ${PROJECT_BINARY_DIR}/lib/haarness)
file(GLOB stale ${HAARNESS_PLUGIN_DIR}/*.absent)
if(stale)
  file(REMOVE ${stale})
endif()

# haarness_add_plugin(NAME SOURCE...) builds lib/haarness/haarness-NAME.so as target haarness-NAME.
function(haarness_add_plugin name)
  set(target haarness-${name})
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE haarness_sdk)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
  set_target_properties(${target} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${HAARNESS_PLUGIN_DIR})
  add_dependencies(haarness_plugins ${target})
endfunction()

# Called from plugins/NAME, it also leaves the reason where the program finds it.
function(haarness_leave_out part reason)
  if(CMAKE_CURRENT_SOURCE_DIR MATCHES "/plugins/([^/]+)$")
    file(WRITE ${HAARNESS_PLUGIN_DIR}/haarness-${CMAKE_MATCH_1}.absent "${reason}\n")
  endif()
  set_property(GLOBAL APPEND PROPERTY HAARNESS_LEFT_OUT "${part}: ${reason}")
endfunction()

function(haarness_report_left_out)
  get_property(parts GLOBAL PROPERTY HAARNESS_LEFT_OUT)
  foreach(part IN LISTS parts)
    message(NOTICE "Left out of this build: ${part}")
  endforeach()
endfunction()
