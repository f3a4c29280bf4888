# The tests whose results depend on the CPU or the emulator. scripts/test-arm builds and runs them.
cmake_minimum_required(VERSION 3.21)
project(idmill_arm LANGUAGES C CXX)

set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(INSTALL_GTEST OFF)
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)

set(OPENSSL_USE_STATIC_LIBS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
add_subdirectory(../.. idmill)
# The distribution keeps OpenSSL's configuration header apart, by architecture.
target_include_directories(idmill SYSTEM PRIVATE
  "${CMAKE_FIND_ROOT_PATH}/usr/include/aarch64-linux-gnu")
# Most of the time here goes on compiling, so only the code that differs on ARM is optimised.
set_source_files_properties(../../src/text/kernels/neon.cpp
  TARGET_DIRECTORY idmill PROPERTIES COMPILE_OPTIONS -O3)

enable_testing()
function(add_arm_test name)
  add_executable(${name} ${ARGN})
  idmill_configure(${name})
  target_include_directories(${name} PRIVATE .. ../../src)
  target_link_libraries(${name} PRIVATE idmill::idmill gmock gtest_main)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

find_package(rapidcheck REQUIRED)
file(GLOB text_tests CONFIGURE_DEPENDS ../text/*.cpp)
add_arm_test(text ${text_tests})
target_link_libraries(text PRIVATE rapidcheck)

add_arm_test(fork ../stress/fork_test.cpp)
