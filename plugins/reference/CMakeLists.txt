haarness_add_plugin(reference
  backend.cpp detect.cpp histogram.cpp integral.cpp resize.cpp stats.cpp)
