#include "stress/every_kind.hpp"

extern "C" bool make_ids(std::size_t count) { return idmill::test::every_kind_works(count); }
