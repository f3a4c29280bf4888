find_package(Threads REQUIRED)
if(WIN32)
  set(system_folders windows)
  set(system_libraries bcrypt advapi32)
elseif(APPLE)
  set(system_folders posix macos)
else()
  find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
  set(system_folders posix linux)
  set(system_libraries OpenSSL::Crypto)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  core/*.cpp text/*.cpp families/*.cpp storage/*.cpp analysis/*.cpp
  generate/*.cpp crypto/*.cpp c/*.cpp)
# It needs JSON, and is built with src/api.
list(FILTER sources EXCLUDE REGEX "/src/c/call\\.cpp$")
list(TRANSFORM system_folders REPLACE ".+" "platform/\\0/*.cpp" OUTPUT_VARIABLE system_patterns)
file(GLOB system_sources CONFIGURE_DEPENDS ${system_patterns})
file(GLOB platform_sources CONFIGURE_DEPENDS platform/*.cpp)
if(WIN32)
  set_source_files_properties(${system_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
add_library(idmill ${sources} ${platform_sources} ${system_sources})
add_library(idmill::idmill ALIAS idmill)
idmill_configure_library(idmill)
set(libraries idmill)

if(BUILD_SHARED_LIBS)
  idmill_configure_shared(idmill)
elseif(IDMILL_BUILD_SHARED)
  # It takes the static library's objects, but for the one that platform/thread_local.hpp changes.
  set_source_files_properties(generate/process_wide.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  add_library(idmill_shared SHARED
    generate/process_wide.cpp "$<FILTER:$<TARGET_OBJECTS:idmill>,EXCLUDE,/process_wide\\.cpp>")
  idmill_configure_library(idmill_shared)
  idmill_configure_shared(idmill_shared)
  set_target_properties(idmill_shared PROPERTIES EXPORT_NAME shared)
  list(APPEND libraries idmill_shared)
endif()

foreach(library IN LISTS libraries)
  target_link_libraries(${library} PRIVATE ${system_libraries} Threads::Threads)
endforeach()
