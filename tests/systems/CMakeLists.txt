# idmill and its library's tests for another system. scripts/test-systems builds and runs them.
cmake_minimum_required(VERSION 3.21)
project(idmill_systems LANGUAGES C CXX)

# The host's packages would bring /usr/include with them.
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/modules")
include(HostHeaders)
include(StandIns)

# mingw-w64's g++ ignores -fuse-ld, so clang starts lld, with g++'s runtime.
if(WIN32)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE runtime)
  cmake_path(GET runtime PARENT_PATH runtime)
  foreach(rule IN ITEMS LINK_EXECUTABLE CREATE_SHARED_LIBRARY CREATE_SHARED_MODULE)
    string(REPLACE "<CMAKE_CXX_COMPILER>" "clang++-19 --target=x86_64-w64-mingw32 -fuse-ld=lld \
-Qunused-arguments -pthread -L${runtime}" CMAKE_CXX_${rule} "${CMAKE_CXX_${rule}}")
  endforeach()
endif()

# zig's linker makes no bundles, so the Python module is a dylib.
if(APPLE)
  set(CMAKE_SHARED_MODULE_CREATE_CXX_FLAGS -shared)
endif()

set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(IDMILL_BUILD_CLI ON)
set(IDMILL_BUILD_PYTHON ON)
add_subdirectory(../.. idmill)
file(CREATE_LINK idmill/python "${PROJECT_BINARY_DIR}/python" SYMBOLIC)

if(NOT APPLE)
  set(INSTALL_GTEST OFF)
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
  set_target_properties(gtest gtest_main gmock PROPERTIES UNITY_BUILD OFF)

  # usage: add_tests(NAME FILES_OR_PATTERNS...)
  function(add_tests name)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_executable(${name} ${sources})
    idmill_configure(${name})
    target_include_directories(${name} PRIVATE .. ../../src)
    target_link_libraries(${name} PRIVATE idmill::idmill gmock gtest_main)
  endfunction()

  if(WIN32)
    set(own_tests windows_test.cpp)
    set_source_files_properties(windows_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  else()
    set(own_tests ../stress/fork_test.cpp ../platform/entropy_test.cpp)
  endif()
  # What calls the system, and what only computes.
  add_tests(system_tests ${own_tests} ../generate/*_test.cpp ../crypto/*_test.cpp ../c/*_test.cpp
    ../platform/crypto_test.cpp ../stress/threads_test.cpp ../stress/live_time_test.cpp
    ../stress/balance_test.cpp)
  add_tests(logic_tests ../core/*_test.cpp ../storage/*_test.cpp ../families/*_test.cpp
    ../analysis/*_test.cpp)
  # fmt 9 must come before idmill.
  find_package(fmt REQUIRED)
  target_compile_options(logic_tests PRIVATE -include fmt/format.h)
  target_link_libraries(logic_tests PRIVATE fmt::fmt-header-only)
  add_tests(text_tests ../text/main.cpp ../text/form_test.cpp ../text/kernel_test.cpp)

  add_executable(static_lifetime ../stress/static_lifetime.cpp)
  target_include_directories(static_lifetime PRIVATE ..)
  target_link_libraries(static_lifetime PRIVATE idmill::idmill)
endif()

if(TARGET idmill::shared)
  add_executable(shared_example ../../examples/c/ids.c)
  target_link_libraries(shared_example PRIVATE idmill::shared)
endif()
