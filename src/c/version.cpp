#include "idmill/version.h"

const char* idmill_version(void) { return IDMILL_VERSION_STRING; }
