# What `cmake --install` puts where, and the CMake and pkg-config files that find it. Every path in
# them is relative, so an installation can be moved.

include(CMakePackageConfigHelpers)

if(APPLE)
  set(idmill_origin @loader_path)
else()
  set(idmill_origin $ORIGIN)
endif()
set(idmill_system_libs "-pthread -lstdc++ -lm")
if(WIN32)
  string(APPEND idmill_system_libs " -lbcrypt -ladvapi32")
elseif(APPLE)
  set(idmill_system_libs -lc++)
else()
  set(idmill_crypto libcrypto)
endif()
set(idmill_config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/idmill")
file(RELATIVE_PATH idmill_bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH idmill_lib_to_include
  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

# Installs a library with NAME.pc, which links it as `link_name`. A static one passes `dependencies`
# on.
function(idmill_install_library target export name link_name requires dependencies)
  install(TARGETS ${target} EXPORT ${export}-targets)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "${idmill_origin}")
  else()
    string(APPEND requires " ${dependencies}")
  endif()
  configure_file("${PROJECT_SOURCE_DIR}/cmake/idmill.pc.in" ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

function(idmill_install_program target)
  if(BUILD_SHARED_LIBS)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "${idmill_origin}/${idmill_bin_to_lib}")
  endif()
  install(TARGETS ${target})
endfunction()

if(TARGET idmill_shared)
  idmill_install_library(idmill_shared idmill idmill-shared idmill "" "")
  # Beside a shared library, -lidmill would take that one. So the static one has a second name.
  idmill_install_library(idmill idmill idmill idmill-static "" "${idmill_crypto}")
  if(WIN32)
    install(FILES $<TARGET_FILE:idmill> TYPE LIB RENAME libidmill-static.a)
  else()
    file(CREATE_LINK libidmill.a "${PROJECT_BINARY_DIR}/src/libidmill-static.a" SYMBOLIC)
    install(FILES "${PROJECT_BINARY_DIR}/src/libidmill-static.a" TYPE LIB)
  endif()
else()
  idmill_install_library(idmill idmill idmill idmill "" "${idmill_crypto}")
  if(BUILD_SHARED_LIBS)
    install(FILES "${PROJECT_BINARY_DIR}/idmill.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig"
      RENAME idmill-shared.pc)
  endif()
endif()
install(EXPORT idmill-targets NAMESPACE idmill:: DESTINATION "${idmill_config_dir}")
install(DIRECTORY include/ TYPE INCLUDE PATTERN db EXCLUDE)
if(IDMILL_BUILD_DB)
  idmill_install_library(idmill_db idmill-db idmill-db idmill_db idmill
    "sqlite3 libpq libmariadb libssl")
  install(EXPORT idmill-db-targets NAMESPACE idmill:: DESTINATION "${idmill_config_dir}")
  install(FILES cmake/IdmillHomebrew.cmake DESTINATION "${idmill_config_dir}")
  install(DIRECTORY include/idmill/db DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/idmill")
endif()

configure_file(cmake/idmill-config.cmake.in idmill-config.cmake @ONLY)
# No release breaks the source of a program written against an earlier one, nor the soname.
write_basic_package_version_file(idmill-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/idmill-config.cmake" "${PROJECT_BINARY_DIR}/idmill-config-version.cmake"
  DESTINATION "${idmill_config_dir}")

if(TARGET idmill_cli)
  idmill_install_program(idmill_cli)
endif()
if(TARGET idmill_db_cli)
  idmill_install_program(idmill_db_cli)
endif()
if(TARGET idmill_manual)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/share/" TYPE DATA)
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md LICENSE TYPE DOC)
  if(IDMILL_STATIC_RUNTIME)
    install(FILES /usr/share/common-licenses/Apache-2.0 TYPE DOC RENAME LICENSE.OpenSSL OPTIONAL)
  endif()
  install(DIRECTORY docs examples TYPE DOC)
  # scripts/web builds the page, with a compiler of its own.
  install(FILES build/web/idmill.html DESTINATION "${CMAKE_INSTALL_DATADIR}/idmill" OPTIONAL)
  include(IdmillPackage)
endif()
