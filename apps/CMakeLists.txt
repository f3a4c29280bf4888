find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# Ninja starts files in this order, and a first build ends sooner with the longer one first.
add_subdirectory(cli)
add_subdirectory(common)
if(IDMILL_BUILD_DB)
  add_subdirectory(db)
endif()
# The manual's writer runs during the build.
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(manual)
endif()
