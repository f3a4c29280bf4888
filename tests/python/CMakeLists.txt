# These run in the Python that the module was built for, with the frameworks installed.
add_test(NAME python
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/python" -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}")
get_directory_property(base DIRECTORY "${PROJECT_SOURCE_DIR}/bindings/python"
  DEFINITION Python_EXECUTABLE)
set_tests_properties(python PROPERTIES
  ENVIRONMENT "IDMILL_BUILD=${PROJECT_BINARY_DIR};IDMILL_PYTHON=${base}")
