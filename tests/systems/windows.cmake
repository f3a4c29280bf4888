set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
include("${CMAKE_CURRENT_LIST_DIR}/only_root.cmake")
set(IDMILL_BUILD_SHARED ON)
# Unoptimised, a unity build has more sections than a plain object file holds.
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
# GNU ld and ar take minutes over that many, so LLVM's stand in, here and in CMakeLists.txt.
set(CMAKE_AR /usr/lib/llvm-19/bin/llvm-ar)
set(CMAKE_RANLIB /usr/lib/llvm-19/bin/llvm-ranlib)

set(python_headers "${conda_prefix}/include")
set(python_library "${conda_prefix}/libs/python312.lib")
set(python_suffix .pyd)
