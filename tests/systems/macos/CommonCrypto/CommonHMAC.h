#pragma once

/* zig has macOS's library but not this header, so here is the little of it that idmill uses. */

#include <stddef.h>
#include <stdint.h>

enum { kCCHmacAlgSHA256 = 2 };

extern "C" void CCHmac(uint32_t algorithm, const void* key, size_t key_size, const void* data,
                       size_t size, void* mac);
