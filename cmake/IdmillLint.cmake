# Compile commands for clang-tidy; nothing here is built. The linter spends most of its time on the
# standard and third-party headers, so it reads all the programs as one file, and the tests as another.

# Each file's function `ENTRY` gets a name of its own. `LIKE` lists the targets whose include folders
# and definitions the files need.
function(idmill_add_lint_unit name)
  cmake_parse_arguments(PARSE_ARGV 1 unit "" "ENTRY;EXCEPT" "LIKE;FILES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${unit_FILES})
  if(unit_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${unit_EXCEPT}")
  endif()
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  idmill_configure(${name})
  set_target_properties(${name} PROPERTIES UNITY_BUILD_UNIQUE_ID ${unit_ENTRY})
  foreach(target IN LISTS unit_LIKE)
    target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  endforeach()
endfunction()

idmill_add_lint_unit(lint_programs ENTRY main FILES apps/*.cpp src/platform/program/posix.cpp
  extensions/*.cpp examples/*.cpp bindings/node/module/*.cpp
  LIKE idmill_app idmill_commands idmill_manual_writer idmill_sqlite)
idmill_add_lint_unit(lint_tests ENTRY main FILES tests/*.cpp EXCEPT "_fuzz.cpp$"
  LIKE stress_tests sqlite_module_tests idmill_db)
target_compile_options(lint_tests PRIVATE -include fmt/format.h)
idmill_add_lint_unit(lint_fuzzers ENTRY try_input FILES tests/fuzz/*_fuzz.cpp
  LIKE stress_tests idmill_api)
