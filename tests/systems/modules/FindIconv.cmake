# musl has iconv inside. macOS has it in a library for which zig has only the header.
if(APPLE)
  add_stand_ins(iconv_stand_ins FUNCTIONS iconv_open iconv iconv_close)
  add_library(Iconv::Iconv ALIAS iconv_stand_ins)
else()
  add_library(Iconv::Iconv INTERFACE IMPORTED)
endif()
set(Iconv_FOUND TRUE)
