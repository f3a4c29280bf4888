find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(common)
add_subdirectory(cli)
if(IDMILL_BUILD_DB)
  add_subdirectory(db)
endif()
# The manual's writer runs during the build.
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(manual)
endif()
