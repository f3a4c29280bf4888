# A wheel to pass on, for scripts/package-python. Only the module is compiled, for the Python that
# is building: the library and the programs come from the finished build in IDMILL_BUILD.
cmake_minimum_required(VERSION 3.21)
project(idmill_wheel LANGUAGES CXX)

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
include("${root}/cmake/IdmillTargets.cmake")
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)

add_library(idmill_api INTERFACE)
target_include_directories(idmill_api INTERFACE "${root}/include" "${root}/src")
target_link_libraries(idmill_api INTERFACE "${IDMILL_BUILD}/src/api/libidmill_api.a"
  "${IDMILL_BUILD}/src/libidmill.a" OpenSSL::Crypto nlohmann_json::nlohmann_json)
add_subdirectory(.. module)

foreach(program IN ITEMS idmill idmill-db)
  execute_process(COMMAND "${CMAKE_STRIP}" -o ${program} "${IDMILL_BUILD}/bin/${program}"
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/${program}" DESTINATION idmill/bin COMPONENT python)
endforeach()

# auditwheel finds the libraries that are linked, but not those that MariaDB's client loads later.
pkg_get_variable(client_folder libmariadb libdir)
install(DIRECTORY "${client_folder}/libmariadb3/plugin/" DESTINATION idmill/mariadb-plugins
  COMPONENT python)

install(CODE "set(program [[${IDMILL_BUILD}/bin/idmill-db]])
  set(licences [[${SKBUILD_METADATA_DIR}/licenses]])" COMPONENT python)
install(SCRIPT licences.cmake COMPONENT python)
