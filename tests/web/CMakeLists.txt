add_test(NAME web COMMAND "${PROJECT_SOURCE_DIR}/scripts/web" --test)
set_tests_properties(web PROPERTIES ENVIRONMENT "IDMILL_BUILD=${PROJECT_BINARY_DIR}")
