find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  core/*.cpp text/*.cpp storage/*.cpp analysis/*.cpp
  platform/*.cpp generate/*.cpp crypto/*.cpp c/*.cpp)
add_library(idmill ${sources})
add_library(idmill::idmill ALIAS idmill)
idmill_configure(idmill)
target_compile_features(idmill PUBLIC cxx_std_20)
target_include_directories(idmill PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(idmill PRIVATE OpenSSL::Crypto Threads::Threads)
target_compile_options(idmill PRIVATE -fno-semantic-interposition)
# The database extensions are shared objects that link the static library.
set_target_properties(idmill PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
