# `cpack` makes a .deb and a tarball.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR "The idmill authors")
set(CPACK_PACKAGE_CONTACT "The idmill authors")
set(CPACK_PACKAGE_DESCRIPTION
  "A command line, C and C++ libraries, SQL functions and a web page for record identifiers.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What linking the static libraries takes.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libssl-dev)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libsqlite3-dev, libpq-dev, libmariadb-dev")
include(CPack)
