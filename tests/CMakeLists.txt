find_package(GTest REQUIRED)
find_program(IDMILL_PYTEST NAMES pytest-3 pytest REQUIRED)

# Builds the current folder's *_test.cpp, and any further sources, as the program NAME_tests.
function(idmill_add_test_program name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_tests ${sources} ${ARGN})
  idmill_configure(${name}_tests)
  target_include_directories(${name}_tests PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name}_tests PRIVATE idmill::idmill GTest::gmock GTest::gtest_main)
endfunction()

function(idmill_add_gtests name)
  idmill_add_test_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

# Runs the current folder's test_*.py against the programs of this build.
function(idmill_add_pytests name)
  add_test(NAME ${name} COMMAND "${IDMILL_PYTEST}" -q "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "IDMILL_BUILD=${PROJECT_BINARY_DIR}")
endfunction()

set(suites core text platform generate crypto storage analysis c stress)
if(IDMILL_BUILD_CLI)
  list(APPEND suites cli interop)
endif()
if(IDMILL_BUILD_DB)
  list(APPEND suites db engines audit lab migrate sql)
endif()
# These build programs of their own, without a sanitizer.
if(IDMILL_BUILD_DB AND NOT IDMILL_SANITIZER)
  list(APPEND suites docs package web)
endif()
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
