# The library as two WebAssembly modules. This is a project of its own, because it has a compiler of
# its own: scripts/lib/javascript.sh configures it with wasm32.cmake.
#
#   ids.wasm          makes, parses and encodes
#   operations.wasm   answers src/api's operations and the web page's, as JSON
cmake_minimum_required(VERSION 3.21)
project(idmill_wasm LANGUAGES CXX)

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-Oz -mbulk-memory -Wall -Wextra -Wno-missing-field-initializers)
include_directories("${root}/include" "${root}/src" "${root}/apps")
add_link_options(-mexec-model=reactor "LINKER:--strip-all,--stack-first"
  "LINKER:--allow-undefined-file=${PROJECT_SOURCE_DIR}/imports.txt")

function(sources_in variable)
  list(TRANSFORM ARGN REPLACE ".+" "${root}/\\0/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/(core/raise|generate/process_wide)\\.cpp$")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Each part is compiled once, and the linker keeps what a module uses. Only the code that runs for
# every new id is optimised for speed.
sources_in(hot src/generate src/text/kernels)
add_library(hot OBJECT ${hot} platform.cpp)
target_compile_options(hot PRIVATE -O2)

sources_in(library src/core src/text src/storage src/families src/analysis src/crypto)
list(REMOVE_ITEM library ${hot})
add_library(library OBJECT ${library} crypto.cpp message.cpp raise.cpp)

add_executable(ids.wasm ids.cpp)
target_compile_options(ids.wasm PRIVATE -O2)
target_link_libraries(ids.wasm PRIVATE hot library)
target_link_options(ids.wasm PRIVATE "LINKER:-z,stack-size=131072")

# The folder above these headers is the host's, and must stay off the include path.
find_path(json_folder json.hpp PATHS /usr/include /usr/local/include PATH_SUFFIXES nlohmann REQUIRED)
find_path(fmt_folder compile.h PATHS /usr/include/fmt /usr/local/include/fmt REQUIRED)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${json_folder}" "${PROJECT_BINARY_DIR}/include/nlohmann" SYMBOLIC)
file(CREATE_LINK "${fmt_folder}" "${PROJECT_BINARY_DIR}/include/fmt" SYMBOLIC)

sources_in(operations src/api apps/web/module)
list(FILTER operations EXCLUDE REGEX "/src/api/tables/")
add_executable(operations.wasm answer.cpp no_tables.cpp ${operations}
  "${root}/apps/common/magnitudes.cpp")
target_include_directories(operations.wasm SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/include")
target_compile_definitions(operations.wasm PRIVATE
  JSON_NO_IO FMT_HEADER_ONLY "FMT_STATIC_THOUSANDS_SEPARATOR=','")
target_link_libraries(operations.wasm PRIVATE hot library)
target_link_options(operations.wasm PRIVATE "LINKER:-z,stack-size=1048576")

# The npm package's dist/. It is left alone when it is current, as a test may be reading it.
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH package)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS "${package}/src/*")
add_custom_command(OUTPUT "${package}/dist/node.cjs"
  COMMAND node "${package}/build.mjs" "${PROJECT_BINARY_DIR}"
  DEPENDS ids.wasm operations.wasm "${package}/build.mjs" "${package}/NOTICE" ${scripts})
add_custom_target(npm DEPENDS "${package}/dist/node.cjs")
