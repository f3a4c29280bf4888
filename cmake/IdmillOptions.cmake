# What to build. A subproject gets the library alone. A top-level build also gets the command line,
# and each part that needs a database's headers when they are there.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(IDMILL_DB_CLIENTS QUIET sqlite3 libpq libmariadb)
  endif()
endif()

if(IDMILL_DB_CLIENTS_FOUND)
  set(idmill_db_default ON)
else()
  set(idmill_db_default OFF)
endif()

option(IDMILL_BUILD_CLI "Build the idmill command" ${PROJECT_IS_TOP_LEVEL})
option(IDMILL_BUILD_DB "Build idmill::db and the db commands" ${idmill_db_default})
option(IDMILL_BUILD_SHARED "Build the shared library beside the static one" ${PROJECT_IS_TOP_LEVEL})
option(IDMILL_BUILD_PYTHON "Build the Python extension module" OFF)
option(IDMILL_BUILD_TESTS "Build the tests" OFF)
option(IDMILL_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
