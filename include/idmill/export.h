#pragma once

/* IDMILL_API marks what the shared library exports; all else in it is hidden. IDMILL_LOCAL marks
 * what a header defines and a later release may change, so that a program and a library that were
 * built from different releases each keep their own copy. */

#if defined(_WIN32)
#define IDMILL_LOCAL
#if defined(IDMILL_BUILDING)
#define IDMILL_API __declspec(dllexport)
#elif defined(IDMILL_SHARED)
#define IDMILL_API __declspec(dllimport)
#else
#define IDMILL_API
#endif
#elif defined(__GNUC__)
#define IDMILL_API __attribute__((visibility("default")))
#define IDMILL_LOCAL __attribute__((visibility("hidden")))
#else
#define IDMILL_API
#define IDMILL_LOCAL
#endif
