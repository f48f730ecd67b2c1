haarness_add_plugin(reference
  backend.cpp clahe.cpp detect.cpp feature.cpp histogram.cpp integral.cpp resize.cpp stats.cpp)
