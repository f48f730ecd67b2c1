find_package(Boost 1.74 REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)

set(HAARNESS_CASCADE_DIR /usr/share/opencv4 CACHE PATH
    "The folder that holds OpenCV's haarcascades/ and lbpcascades/")

# Graphs, plugins and cascades: all that it takes to run an op on a backend.
file(GLOB sources CONFIGURE_DEPENDS
     src/cascade/*.cpp src/check/*.cpp src/core/*.cpp src/graph/*.cpp src/plugin/*.cpp)
add_library(haarness_core STATIC ${sources})
target_include_directories(haarness_core PUBLIC src)
target_compile_definitions(haarness_core PRIVATE
  BOOST_DLL_USE_STD_FS HAARNESS_CASCADE_DIR="${HAARNESS_CASCADE_DIR}")
target_link_libraries(haarness_core
  PUBLIC haarness_sdk fmt::fmt Threads::Threads
  PRIVATE Boost::headers pugixml::pugixml ${CMAKE_DL_LIBS})
