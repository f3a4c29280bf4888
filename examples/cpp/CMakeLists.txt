cmake_minimum_required(VERSION 3.21)
project(idmill_example LANGUAGES CXX)

# Uses an installed idmill or, with -DIDMILL_GIT_URL=…, builds one from that repository.
if(IDMILL_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(idmill GIT_REPOSITORY "${IDMILL_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(idmill)
else()
  find_package(idmill REQUIRED)
endif()

add_executable(example example.cpp)
target_link_libraries(example PRIVATE idmill::idmill)
