find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)

set(HAARNESS_CASCADE_DIR /usr/share/opencv4 CACHE PATH
    "The folder that holds OpenCV's haarcascades/ and lbpcascades/")

# Graphs, plugins and cascades: all that it takes to run an op on a backend.
file(GLOB sources CONFIGURE_DEPENDS
     src/cascade/*.cpp src/check/*.cpp src/core/*.cpp src/graph/*.cpp src/plugin/*.cpp
     src/results/*.cpp)
add_library(haarness_core STATIC ${sources})
target_include_directories(haarness_core PUBLIC include src)
target_compile_definitions(haarness_core PRIVATE
  BOOST_DLL_USE_STD_FS HAARNESS_CASCADE_DIR="${HAARNESS_CASCADE_DIR}")
target_link_libraries(haarness_core
  PUBLIC haarness_sdk fmt::fmt Threads::Threads
  PRIVATE Boost::headers pugixml::pugixml ${CMAKE_DL_LIBS})

find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PNG REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)  # before yaml-cpp 0.8
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# Pipelines: their configuration and stages, the runtime, and the files that go in and out.
file(GLOB sources CONFIGURE_DEPENDS src/config/*.cpp src/io/*.cpp src/runtime/*.cpp src/stages/*.cpp)
add_library(haarness_pipeline STATIC ${sources})
target_link_libraries(haarness_pipeline
  PUBLIC haarness_core nlohmann_json::nlohmann_json
  PRIVATE PNG::PNG yaml-cpp::yaml-cpp)

# The public C++ interface. It is shared so that it can find the plugins from its own place.
file(GLOB sources CONFIGURE_DEPENDS src/api/*.cpp)
add_library(haarness_library SHARED ${sources})
add_library(haarness::haarness ALIAS haarness_library)
set_target_properties(haarness_library PROPERTIES
  OUTPUT_NAME haarness LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_features(haarness_library PUBLIC cxx_std_20)
target_include_directories(haarness_library PUBLIC include)
target_link_libraries(haarness_library PUBLIC haarness_sdk PRIVATE haarness_pipeline)
add_dependencies(haarness_library haarness_plugins)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(haarness ${sources})
target_compile_definitions(haarness PRIVATE HAARNESS_VERSION="${PROJECT_VERSION}")
target_link_libraries(haarness PRIVATE haarness_pipeline CLI11::CLI11)
add_dependencies(haarness haarness_plugins)

# This code runs once, before the first frame, and compiles in half the time without optimisation.
file(GLOB set_up cli/main.cpp cli/plugins.cpp src/config/*.cpp src/io/stills.cpp
     src/runtime/pipeline.cpp src/runtime/placement.cpp)
set_source_files_properties(${set_up} PROPERTIES COMPILE_OPTIONS -O0)

file(GLOB configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
foreach(config IN LISTS configs)
  cmake_path(GET config FILENAME name)
  configure_file(${config} ${PROJECT_BINARY_DIR}/share/haarness/configs/${name} COPYONLY)
endforeach()
