# A project of its own, because the whole library must be instrumented. scripts/fuzz builds it.
cmake_minimum_required(VERSION 3.21)
project(idmill_fuzz LANGUAGES CXX)

add_compile_options(-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
set(IDMILL_BUILD_CLI ON)  # For idmill_api.
add_subdirectory(../.. idmill EXCLUDE_FROM_ALL)

file(GLOB targets CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS targets)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}" entry.cpp)
  idmill_configure(${name})
  target_include_directories(${name} PRIVATE .. ../../src)
  target_link_libraries(${name} PRIVATE idmill_api)
endforeach()
