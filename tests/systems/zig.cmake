# zig's clang for `zig_target`. scripts/test-systems puts zig on the path.
set(CMAKE_C_COMPILER zig cc -target ${zig_target})
set(CMAKE_CXX_COMPILER zig c++ -target ${zig_target})
foreach(language IN ITEMS C CXX)
  # Unoptimised, zig would add debug information and UndefinedBehaviorSanitizer.
  set(CMAKE_${language}_FLAGS_INIT "-g0 -fno-sanitize=undefined")
  set(CMAKE_${language}_ARCHIVE_CREATE "zig ar qcs <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/only_root.cmake")
