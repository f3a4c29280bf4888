# What `cmake --install` puts where, and the CMake and pkg-config files that find it. Every path in
# them is relative, so an installation can be moved.

include(CMakePackageConfigHelpers)

set(idmill_config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/idmill")
file(RELATIVE_PATH idmill_bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH idmill_lib_to_include
  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

# Installs a library with its export set and NAME.pc. A static one passes `dependencies` on.
function(idmill_install_library target name requires dependencies)
  install(TARGETS ${target} EXPORT ${name}-targets)
  install(EXPORT ${name}-targets NAMESPACE idmill:: DESTINATION "${idmill_config_dir}")
  if(BUILD_SHARED_LIBS)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN")
  else()
    string(APPEND requires " ${dependencies}")
  endif()
  configure_file("${PROJECT_SOURCE_DIR}/cmake/idmill.pc.in" ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

function(idmill_install_program target)
  if(BUILD_SHARED_LIBS)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${idmill_bin_to_lib}")
  endif()
  install(TARGETS ${target})
endfunction()

idmill_install_library(idmill idmill "" libcrypto)
install(DIRECTORY include/ TYPE INCLUDE PATTERN db EXCLUDE)
if(IDMILL_BUILD_DB)
  idmill_install_library(idmill_db idmill-db idmill "sqlite3 libpq libmariadb")
  install(DIRECTORY include/idmill/db DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/idmill")
endif()

configure_file(cmake/idmill-config.cmake.in idmill-config.cmake @ONLY)
# No release breaks a program written against an earlier one.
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
