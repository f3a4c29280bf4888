# The files go under our prefix as PostgreSQL's go under its own, which is the deepest folder that
# holds both its modules and its scripts. So an install stays inside its prefix, and one to
# PostgreSQL's (/usr on Debian) is found by the server.
set(pg_prefix "${pg_pkglibdir}")
set(holds_scripts FALSE)
while(NOT holds_scripts)
  cmake_path(GET pg_prefix PARENT_PATH pg_prefix)
  cmake_path(IS_PREFIX pg_prefix "${pg_sharedir}" holds_scripts)
endwhile()
file(RELATIVE_PATH module_folder "${pg_prefix}" "${pg_pkglibdir}")
file(RELATIVE_PATH script_folder "${pg_prefix}" "${pg_sharedir}/extension")
message(STATUS "PostgreSQL ${pg_version} finds the extension when the prefix is ${pg_prefix}")

idmill_add_extension(postgresql "${module_folder}" calls.c functions.c)
target_include_directories(idmill_postgresql SYSTEM PRIVATE "${pg_includedir-server}")
target_compile_definitions(idmill_postgresql PRIVATE _GNU_SOURCE)
# PostgreSQL's headers count on the first two, and its macros set off the two warnings.
target_compile_options(idmill_postgresql PRIVATE
  -fno-strict-aliasing -fwrapv -Wno-unused-parameter -Wno-sign-conversion)
# A server built on a glibc before 2.26, as conda-forge's is, includes a header that is now gone.
file(CONFIGURE OUTPUT fallback/xlocale.h CONTENT "#include <locale.h>\n")
target_compile_options(idmill_postgresql PRIVATE "-idirafter${CMAKE_CURRENT_BINARY_DIR}/fallback")

if(IDMILL_INSTALL)
  install(FILES idmill.control idmill--1.0.sql DESTINATION "${script_folder}" COMPONENT postgresql)
endif()
