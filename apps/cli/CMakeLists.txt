idmill_add_commands(idmill_commands cli_commands
  new inspect convert validate sort range find scan stamp mask unmask keygen collision volume advise sql)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
target_sources(idmill_commands PRIVATE ${support})
idmill_compile_as_one(idmill_commands)
idmill_optimise_moderately(idmill_commands)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/extensions/sql/*.sql")
idmill_embed(idmill_commands ${scripts})

add_executable(idmill_cli main.cpp)
idmill_configure(idmill_cli)
target_link_libraries(idmill_cli PRIVATE idmill_commands)
set_target_properties(idmill_cli PROPERTIES OUTPUT_NAME idmill)
if(MINGW AND NOT BUILD_SHARED_LIBS)
  # It then runs without the compiler's DLLs.
  target_link_options(idmill_cli PRIVATE -static)
endif()

# Loading libstdc++ and libcrypto is half the time of `idmill new`, so a release has them inside,
# where their static libraries exist. A distribution that updates OpenSSL on its own turns this off.
option(IDMILL_STATIC_RUNTIME "Link libstdc++ and libcrypto into a release's idmill command" ON)
if(IDMILL_STATIC_RUNTIME AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT BUILD_SHARED_LIBS
   AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  include(CheckCXXSourceCompiles)
  cmake_path(REPLACE_EXTENSION OPENSSL_CRYPTO_LIBRARY ".a" OUTPUT_VARIABLE static_crypto)
  set(CMAKE_REQUIRED_LIBRARIES "${static_crypto}" -static-libstdc++ -static-libgcc
    -Wl,--as-needed,--gc-sections)
  check_cxx_source_compiles([[
    extern "C" int OPENSSL_init_crypto(unsigned long long, const void*);
    int main() { return OPENSSL_init_crypto(0, nullptr); }
  ]] IDMILL_HAS_STATIC_RUNTIME)
  if(IDMILL_HAS_STATIC_RUNTIME)
    # The archive must follow its users. The shared libcrypto comes later still, and is dropped.
    target_link_libraries(idmill_cli PRIVATE idmill_app idmill::idmill ${CMAKE_REQUIRED_LIBRARIES})
  endif()
endif()
