# Runs at installation. Adds to the wheel Debian's record of the licences of each library that
# `program` loads, since auditwheel will copy those libraries in.

file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|resolv)\\.so")
list(TRANSFORM libraries REPLACE ".*/" "*/")
execute_process(COMMAND dpkg-query --search ${libraries}
  OUTPUT_VARIABLE owners COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ":[^\n]*\n" ";" packages "${owners}")
foreach(package IN LISTS packages)
  if(package)
    file(INSTALL "/usr/share/doc/${package}/copyright" DESTINATION "${licences}/${package}")
  endif()
endforeach()
# Those records refer to these for the longer texts.
foreach(name IN ITEMS Apache-2.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3)
  file(INSTALL "/usr/share/common-licenses/${name}" DESTINATION "${licences}/common-licenses")
endforeach()
