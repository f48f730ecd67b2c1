haarness_add_test(pipeline_test
  SOURCES reference_page_test.cpp runtime_test.cpp
  LIBRARIES haarness_pipeline)
target_compile_definitions(pipeline_test PRIVATE HAARNESS_DOCS_DIR="${PROJECT_SOURCE_DIR}/docs")
