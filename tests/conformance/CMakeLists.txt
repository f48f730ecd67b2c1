haarness_add_test(conformance_tests SOURCES conformance.cpp ops_test.cpp detect_test.cpp)
