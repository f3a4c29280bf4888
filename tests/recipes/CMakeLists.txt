add_test(NAME recipes
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/python" -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(recipes PROPERTIES
  RESOURCE_LOCK npm_package ENVIRONMENT "IDMILL_BUILD=${PROJECT_BINARY_DIR}")
