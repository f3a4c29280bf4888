# Homebrew keeps some libraries out of its common folders ("keg-only"), where neither CMake nor
# pkg-config looks. This adds them, after any prefix that the user gave.

if(APPLE AND NOT CMAKE_CROSSCOMPILING)
  find_program(IDMILL_BREW brew HINTS ENV HOMEBREW_PREFIX PATH_SUFFIXES bin)
  if(IDMILL_BREW)
    execute_process(COMMAND "${IDMILL_BREW}" --prefix
      OUTPUT_VARIABLE idmill_brew_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
    foreach(idmill_formula IN ITEMS libpq mariadb-connector-c sqlite openssl@3)
      if(IS_DIRECTORY "${idmill_brew_prefix}/opt/${idmill_formula}")
        list(APPEND CMAKE_PREFIX_PATH "${idmill_brew_prefix}/opt/${idmill_formula}")
      endif()
    endforeach()
  endif()
endif()
