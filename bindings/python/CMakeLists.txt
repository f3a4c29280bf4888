# The extension module idmill._native. pyproject.toml builds it for a wheel, and the tests take the
# package from this build's folder `python`.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
Python_add_library(idmill_python MODULE WITH_SOABI ${sources})
idmill_configure(idmill_python)
target_link_libraries(idmill_python PRIVATE idmill_api)
set(package "${PROJECT_BINARY_DIR}/python/idmill")
set_target_properties(idmill_python PROPERTIES
  OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY "${package}"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  # Another module of the process may hold another release of the library.
  target_link_options(idmill_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections)
  # Loading libstdc++ would be a third of what `import idmill` adds to `import uuid`.
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static-libstdc++ IDMILL_HAS_STATIC_LIBSTDCXX)
  if(IDMILL_HAS_STATIC_LIBSTDCXX)
    target_link_options(idmill_python PRIVATE -static-libstdc++)
  endif()
elseif(MINGW)
  # Python does not look for the compiler's DLLs on the PATH.
  target_link_options(idmill_python PRIVATE -static)
endif()

# The tests' package gets copies of the Python code: Windows lets only some users make links.
if(NOT SKBUILD)
  file(GLOB_RECURSE parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/idmill"
    idmill/*.py idmill/*.pyi idmill/py.typed)
  foreach(part IN LISTS parts)
    configure_file("idmill/${part}" "${package}/${part}" COPYONLY)
  endforeach()
endif()

install(TARGETS idmill_python DESTINATION idmill COMPONENT python EXCLUDE_FROM_ALL)
add_custom_target(idmill_wheel DEPENDS idmill_python)
foreach(program IN ITEMS idmill_cli idmill_db_cli)
  if(TARGET ${program})
    add_dependencies(idmill_wheel ${program})
    install(TARGETS ${program} DESTINATION idmill/bin COMPONENT python EXCLUDE_FROM_ALL)
  endif()
endforeach()
