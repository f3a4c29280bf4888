/* Prints the status of each call on a bad id, and stops at the first C++ exception. */

#include <idmill/idmill.h>
#include <stdio.h>
#include <stdlib.h>

void __cxa_throw(void* thrown, void* type, void (*destroy)(void*)) {
  (void)thrown, (void)type, (void)destroy;
  puts("thrown");
  exit(0);
}

int main(void) {
  const char* bad = "017f22e2-79b0-7cc3-98c4-dc0c0c07398!";
  const char* key = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
  idmill_id id = {{0}};
  idmill_error error;
  idmill_masker* masker = NULL;
  int64_t number = 0;

  printf("%d\n", idmill_parse_uuid(bad, 36, &id, &error));
  printf("%d\n", idmill_parse_ulid(bad, 26, &id, &error));
  printf("%d\n", idmill_decode(bad, 36, NULL, &id, &error));
  printf("%d\n", idmill_parse_uuids(bad, 36, 36, &id, 1, NULL, &error));
  printf("%d\n", idmill_parse_ulids(bad, 26, 26, &id, 1, NULL, &error));
  idmill_masker_new(key, 64, NULL, 0, &masker, NULL);
  printf("%d\n", idmill_mask(masker, &id, &id, &error));
  printf("%d\n", idmill_unmask(masker, &id, &id, &error));
  idmill_uuid4(&id);
  printf("%d\n", idmill_unmask_integer(masker, &id, &number, &error));
  /* A null pointer does throw inside the library, which shows that the trap above works. */
  return idmill_uuid7(NULL);
}
