# How the library's code is compiled, and what the shared library shows of it. docs/c.md has the
# promise that this keeps.

# It does not follow the release's number: no release breaks the C interface.
set(idmill_soversion 0)

# Its objects also go into shared objects: the shared library, and the database extensions.
function(idmill_configure_library target)
  idmill_configure(${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  elseif(WIN32 AND (BUILD_SHARED_LIBS OR IDMILL_BUILD_SHARED))
    target_compile_definitions(${target} PRIVATE IDMILL_BUILDING)
  endif()
  # idmill's own programs call private functions, so a library that they share must export those.
  if(NOT (BUILD_SHARED_LIBS AND (IDMILL_BUILD_CLI OR IDMILL_BUILD_DB OR IDMILL_BUILD_TESTS OR
                                 IDMILL_BUILD_SQLITE_EXTENSION OR PROJECT_IS_TOP_LEVEL)))
    set_target_properties(${target} PROPERTIES
      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  endif()
endfunction()

# Makes `target` libidmill.so, and idmill::shared.
function(idmill_configure_shared target)
  add_library(idmill::shared ALIAS ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME idmill DEFINE_SYMBOL IDMILL_BUILDING
    VERSION ${PROJECT_VERSION} SOVERSION ${idmill_soversion})
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports.map")
    configure_file("${PROJECT_SOURCE_DIR}/cmake/exports.map.in" "${exports}" @ONLY)
    # Unloading it would forget the last id, and with it the order.
    target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,nodelete")
    set_target_properties(${target} PROPERTIES LINK_DEPENDS "${exports}")
  elseif(WIN32)
    target_compile_definitions(${target} INTERFACE IDMILL_SHARED)
  endif()
endfunction()

# Compiles sources that the shared library holds but idmill::idmill's static one does not, as
# `target`_objects. Programs link them as the static library `target`.
function(idmill_add_library_part target)
  add_library(${target}_objects OBJECT ${ARGN})
  idmill_configure_library(${target}_objects)
  add_library(${target} STATIC $<TARGET_OBJECTS:${target}_objects>)
  target_link_libraries(${target} PUBLIC ${target}_objects idmill::idmill)
  if(TARGET idmill::shared)
    get_target_property(shared idmill::shared ALIASED_TARGET)
    target_sources(${shared} PRIVATE $<TARGET_OBJECTS:${target}_objects>)
  endif()
endfunction()
