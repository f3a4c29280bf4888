#pragma once

/* The release that these headers belong to. The build reads its version from here. */

#include "idmill/export.h"

/* NOLINTBEGIN(modernize-macro-to-enum): programs test these with #if. */
#define IDMILL_VERSION_MAJOR 0
#define IDMILL_VERSION_MINOR 2
#define IDMILL_VERSION_PATCH 0
/* NOLINTEND(modernize-macro-to-enum) */
#define IDMILL_VERSION_STRING "0.2.0"

#ifdef __cplusplus
extern "C" {
#endif

/** The release of the library that is running, such as "0.2.0", as static text. A shared library
 * can be newer than the headers that a program was built with. */
IDMILL_API const char* idmill_version(void);

#ifdef __cplusplus
}
#endif
