haarness_add_plugin(sse2 backend.cpp)
target_link_libraries(haarness-sse2 PRIVATE haarness_kernels_sse2)
