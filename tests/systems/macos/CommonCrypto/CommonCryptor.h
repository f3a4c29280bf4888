#pragma once

/* zig has macOS's library but not this header, so here is the little of it that idmill uses. */

#include <stddef.h>
#include <stdint.h>

typedef uint32_t CCOperation;
enum { kCCSuccess = 0 };
enum { kCCEncrypt = 0, kCCDecrypt = 1 };
enum { kCCAlgorithmAES = 0 };
enum { kCCOptionECBMode = 2 };

extern "C" int32_t CCCrypt(CCOperation operation, uint32_t algorithm, uint32_t options,
                           const void* key, size_t key_size, const void* iv, const void* in,
                           size_t in_size, void* out, size_t room, size_t* written);
