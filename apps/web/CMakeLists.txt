# The page's WebAssembly module. This is a project of its own, because it has a compiler of its own:
# scripts/web configures it with wasm32.cmake.
cmake_minimum_required(VERSION 3.21)
project(idmill_web LANGUAGES CXX)

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-Oz -Wall -Wextra -Wno-missing-field-initializers)
include_directories("${root}/include" "${root}/src" "${root}/apps")

file(GLOB_RECURSE library CONFIGURE_DEPENDS
  "${root}/src/core/*.cpp" "${root}/src/text/*.cpp" "${root}/src/storage/*.cpp"
  "${root}/src/families/*.cpp" "${root}/src/analysis/*.cpp" "${root}/src/generate/*.cpp")
list(FILTER library EXCLUDE REGEX "/(core/raise|generate/process_wide)\\.cpp$")
add_library(library OBJECT ${library})

# The folder above these headers is the host's, and must stay off the include path.
find_path(json_folder json.hpp PATHS /usr/include /usr/local/include PATH_SUFFIXES nlohmann REQUIRED)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${json_folder}" "${PROJECT_BINARY_DIR}/include/nlohmann" SYMBOLIC)

file(GLOB glue CONFIGURE_DEPENDS module/*.cpp)
file(GLOB api CONFIGURE_DEPENDS "${root}/src/api/*.cpp")
add_executable(idmill.wasm ${glue} ${api} "${root}/apps/common/magnitudes.cpp")
target_include_directories(idmill.wasm SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/include")
target_compile_definitions(idmill.wasm PRIVATE JSON_NO_IO)
target_link_libraries(idmill.wasm PRIVATE library)
target_link_options(idmill.wasm PRIVATE -mexec-model=reactor
  "LINKER:--strip-all,--stack-first,-z,stack-size=1048576"
  "LINKER:--export=request_room,--export=answer_request"
  "LINKER:--allow-undefined-file=${PROJECT_SOURCE_DIR}/module/imports.txt")
