#pragma once

#include <version>

#include "idmill/export.h"

// Marks a thread-local variable that is read for every id. In the shared library (for which CMake
// defines IDMILL_BUILDING) the usual way to one is a call, which adds a third to a v4's time. glibc
// keeps room for the direct way even after dlopen; other C libraries do not.
#if defined(IDMILL_BUILDING) && defined(__GLIBC__)
#define IDMILL_HOT_THREAD_LOCAL [[gnu::tls_model("initial-exec")]] IDMILL_LOCAL
#else
#define IDMILL_HOT_THREAD_LOCAL IDMILL_LOCAL
#endif
