# The library as WebAssembly modules, so that a bundle holds only those that it uses. This is a
# project of its own, because it has a compiler of its own: scripts/lib/javascript.sh configures it
# with wasm32.cmake.
#
#   ids.wasm          makes ids
#   text.wasm         parses, encodes and dates them
#   masking.wasm      masks them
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
add_link_options(-mexec-model=reactor "LINKER:--strip-all,--compress-relocations,--stack-first"
  "LINKER:--allow-undefined-file=${PROJECT_SOURCE_DIR}/imports.txt")

function(sources_in variable)
  list(TRANSFORM ARGN REPLACE ".+" "${root}/\\0/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/(core/raise|generate/process_wide)\\.cpp$")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Each part is compiled once, and the linker keeps what a module uses. Only the code that runs for
# every new id gives up some size for speed.
sources_in(hot src/generate src/text/kernels)
add_library(hot OBJECT ${hot} platform.cpp)
target_compile_options(hot PRIVATE -Os -flto)

sources_in(library src/core src/text src/storage src/families src/analysis src/crypto)
list(REMOVE_ITEM library ${hot})
add_library(library OBJECT ${library} crypto.cpp message.cpp raise.cpp)
target_compile_options(library PRIVATE -flto)

find_program(wasm_opt wasm-opt REQUIRED)
foreach(name IN ITEMS ids text masking)
  add_executable(${name}.wasm ${name}.cpp)
  target_compile_options(${name}.wasm PRIVATE -flto)
  target_link_libraries(${name}.wasm PRIVATE hot library)
  target_link_options(${name}.wasm PRIVATE "LINKER:-z,stack-size=131072")
  add_custom_command(TARGET ${name}.wasm POST_BUILD
    COMMAND "${wasm_opt}" -Os --enable-bulk-memory --enable-sign-ext --enable-mutable-globals
      ${name}.wasm -o ${name}.wasm)
endforeach()
add_library(bulk_memory OBJECT bulk_memory.cpp)
target_link_libraries(ids.wasm PRIVATE bulk_memory)

# The folder above these headers is the host's, and must stay off the include path.
find_path(json_folder json.hpp PATHS /usr/include /usr/local/include PATH_SUFFIXES nlohmann REQUIRED)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${json_folder}" "${PROJECT_BINARY_DIR}/include/nlohmann" SYMBOLIC)

sources_in(operations src/api apps/web/module)
list(FILTER operations EXCLUDE REGEX "/src/api/tables/")
add_executable(operations.wasm answer.cpp no_tables.cpp ${operations}
  "${root}/apps/common/magnitudes.cpp")
target_include_directories(operations.wasm SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/include")
target_compile_definitions(operations.wasm PRIVATE JSON_NO_IO)
target_link_libraries(operations.wasm PRIVATE hot library)
target_link_options(operations.wasm PRIVATE "LINKER:-z,stack-size=1048576")

# The npm package's dist/. It is left alone when it is current, as a test may be reading it.
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH package)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS "${package}/src/*")
add_custom_command(OUTPUT "${package}/dist/LICENSE"
  COMMAND node "${package}/build.mjs" "${PROJECT_BINARY_DIR}"
  DEPENDS ids.wasm text.wasm masking.wasm operations.wasm "${package}/build.mjs"
    "${package}/NOTICE" "${root}/package-lock.json" ${scripts})
add_custom_target(npm DEPENDS "${package}/dist/LICENSE")
