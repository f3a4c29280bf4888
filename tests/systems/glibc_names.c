/* What Debian's static libraries call, and musl lacks. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* musl's own functions already take 64-bit offsets. */
#define ALSO_AS_64(name) __asm__(".globl " #name "64\n" #name "64: jmp " #name "@PLT")
ALSO_AS_64(fcntl);
ALSO_AS_64(fopen);
ALSO_AS_64(fstat);
ALSO_AS_64(ftruncate);
ALSO_AS_64(lseek);
ALSO_AS_64(lstat);
ALSO_AS_64(mmap);
ALSO_AS_64(open);
ALSO_AS_64(pread);
ALSO_AS_64(pwrite);
ALSO_AS_64(stat);

void __explicit_bzero_chk(void* bytes, size_t size, size_t room) { explicit_bzero(bytes, size); }

long __fdelt_chk(long descriptor) { return descriptor / 64; }

int __vsnprintf_chk(char* to, size_t size, int flag, size_t room, const char* form, va_list rest) {
  return vsnprintf(to, size, form, rest);
}

int __vfprintf_chk(FILE* to, int flag, const char* form, va_list rest) {
  return vfprintf(to, form, rest);
}

#define RETURN_WITH_REST(call) \
  va_list rest;                \
  va_start(rest, form);        \
  const int written = call;    \
  va_end(rest);                \
  return written

int __snprintf_chk(char* to, size_t size, int flag, size_t room, const char* form, ...) {
  RETURN_WITH_REST(vsnprintf(to, size, form, rest));
}

int __sprintf_chk(char* to, int flag, size_t room, const char* form, ...) {
  RETURN_WITH_REST(vsprintf(to, form, rest));
}

int __fprintf_chk(FILE* to, int flag, const char* form, ...) {
  RETURN_WITH_REST(vfprintf(to, form, rest));
}

/* For logs and coroutines, which idmill does not use. */
void __syslog_chk(void) { abort(); }
void getcontext(void) { abort(); }
void makecontext(void) { abort(); }
void setcontext(void) { abort(); }
