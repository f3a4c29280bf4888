idmill_add_gtests(c)

add_executable(c_example "${PROJECT_SOURCE_DIR}/examples/c/ids.c")
idmill_configure(c_example)
set_target_properties(c_example PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_link_libraries(c_example PRIVATE idmill::idmill)

add_test(NAME c_example COMMAND c_example 01arz3ndektsv4rrffq69g5fav)
set_tests_properties(c_example PROPERTIES PASS_REGULAR_EXPRESSION
  "^new [-0-9a-f]+ [0-9A-Z]+ [0-9]+\nnanoid [-_0-9A-Za-z]+\nread 01563e3a-b5d3-d676-4c61-efb99302bd5b 01ARZ3NDEKTSV4RRFFQ69G5FAV 1469922850259\n$")
