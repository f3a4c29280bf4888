# A project of its own, which uses idmill as any other would. scripts/bench builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(idmill_bench LANGUAGES CXX)

set(IDMILL_BUILD_SHARED ON)
add_subdirectory(.. idmill)
find_package(Threads REQUIRED)
set(PEERS "" CACHE PATH "A prefix that has Boost 1.91's headers and util-linux 2.42")

function(add_benchmark name library)
  add_executable(${name} library.cpp)
  idmill_configure(${name})
  target_compile_options(${name} PRIVATE ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE "${PEERS}/include")
  target_link_libraries(${name} PRIVATE ${library} Threads::Threads "${PEERS}/lib/libuuid.a")
endfunction()

add_benchmark(idmill_bench idmill::idmill)
add_benchmark(idmill_bench_shared idmill::shared)
# Boost picks its instruction set when it is compiled, so this one shows it at its best.
add_benchmark(idmill_bench_native idmill::idmill -march=native)
