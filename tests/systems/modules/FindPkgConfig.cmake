# The database clients, with the host's headers.
set(PkgConfig_FOUND TRUE)

function(pkg_check_modules name)
  if(NOT name STREQUAL "idmill_db_clients")
    return()
  endif()
  add_library(clients INTERFACE)
  add_library(PkgConfig::${name} ALIAS clients)
  add_host_headers(host_clients postgresql mariadb sqlite3.h)
  add_openssl_headers(clients)
  target_include_directories(clients SYSTEM INTERFACE
    "${CMAKE_BINARY_DIR}/host_include/postgresql" "${CMAKE_BINARY_DIR}/host_include/mariadb")
  if(APPLE)
    add_stand_ins(client_stand_ins LIBRARIES libpq.so libmariadb.so)
    set(libraries sqlite3 ssl crypto)
    list(TRANSFORM libraries REPLACE ".+" "${conda_prefix}/lib/lib\\0.dylib")
    target_link_libraries(clients INTERFACE host_clients client_stand_ins ${libraries})
  else()
    # Debian has none for musl, so its static ones for glibc are linked, less Kerberos and LDAP.
    add_stand_ins(client_stand_ins LIBRARIES libgssapi_krb5.so.2 libldap-2.5.so.0
      FUNCTIONS GSS_C_NT_HOSTBASED_SERVICE)
    set(libraries sqlite3 pq mariadb ssl z)
    list(TRANSFORM libraries REPLACE ".+" "/usr/lib/x86_64-linux-gnu/lib\\0.a")
    execute_process(COMMAND pg_config --pkglibdir
      OUTPUT_VARIABLE postgresql OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    find_package(OpenSSL)
    target_link_libraries(clients INTERFACE host_clients client_stand_ins ${libraries}
      "${postgresql}/libpgcommon_shlib.a" "${postgresql}/libpgport_shlib.a" OpenSSL::Crypto)
  endif()
endfunction()
