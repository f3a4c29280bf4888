# Debian has no OpenSSL for musl, so its static one for glibc is linked, with glibc's own names for
# some functions supplied.
if(NOT TARGET OpenSSL::Crypto)
  add_library(host_crypto STATIC "${CMAKE_CURRENT_LIST_DIR}/../glibc_names.c")
  target_compile_options(host_crypto PRIVATE -fno-builtin)
  add_openssl_headers(host_crypto)
  add_library(OpenSSL::Crypto STATIC IMPORTED GLOBAL)
  set_target_properties(OpenSSL::Crypto PROPERTIES
    IMPORTED_LOCATION /usr/lib/x86_64-linux-gnu/libcrypto.a INTERFACE_LINK_LIBRARIES host_crypto)
endif()
set(OpenSSL_FOUND TRUE)
