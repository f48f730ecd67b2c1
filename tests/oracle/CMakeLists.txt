find_package(pugixml REQUIRED)
haarness_add_test(oracle_tests SOURCES detect_test.cpp ops_test.cpp
                  LIBRARIES haarness_opencv_oracle pugixml::pugixml)
