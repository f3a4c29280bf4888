idmill_add_gtests(c)

# Builds `source` as strict C99, runs it with any further arguments, and matches all of its output.
function(idmill_test_c_program name source output)
  add_executable(${name} "${source}")
  idmill_configure(${name})
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_link_libraries(${name} PRIVATE idmill::idmill)
  add_test(NAME ${name} COMMAND ${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}\n$")
endfunction()

set(v7 "[0-9a-f]+-[0-9a-f]+-7[-0-9a-f]+")
set(read "01563e3a-b5d3-d676-4c61-efb99302bd5b 01ARZ3NDEKTSV4RRFFQ69G5FAV 1469922850259")
idmill_test_c_program(c_example "${PROJECT_SOURCE_DIR}/examples/c/ids.c"
  "new ${v7} [0-9A-Z]+ [0-9]+\nnanoid [-_0-9A-Za-z]+\nread ${read}" 01arz3ndektsv4rrffq69g5fav)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/c.md")
file(READ "${PROJECT_SOURCE_DIR}/docs/c.md" manual)
string(REGEX MATCH "```c\n([^`]*)```" block "${manual}")
file(CONFIGURE OUTPUT manual.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
idmill_test_c_program(c_manual "${CMAKE_CURRENT_BINARY_DIR}/manual.c" "${v7}")
