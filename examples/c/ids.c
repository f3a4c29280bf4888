/* Makes ids, then reads each ULID on the command line.
 *   cc -std=c99 ids.c $(pkg-config --cflags --libs idmill) -o ids
 *   ./ids 01ARZ3NDEKTSV4RRFFQ69G5FAV */

#include <idmill/idmill.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(idmill_status status) {
  if (status != IDMILL_OK) {
    fprintf(stderr, "ids: %s\n", idmill_status_text(status));
    exit(EXIT_FAILURE);
  }
}

static void print_id(const char* label, const idmill_id* id, int64_t unix_ms) {
  char uuid[IDMILL_UUID_TEXT_SIZE];
  char ulid[IDMILL_ULID_TEXT_SIZE];
  check(idmill_format_uuid(id, uuid, sizeof uuid));
  check(idmill_format_ulid(id, ulid, sizeof ulid));
  printf("%s %s %s %" PRId64 "\n", label, uuid, ulid, unix_ms);
}

int main(int argc, char** argv) {
  idmill_id id;
  int64_t unix_ms = 0;
  check(idmill_uuid7(&id));
  check(idmill_uuid_time(&id, &unix_ms));
  print_id("new", &id, unix_ms);

  char nanoid[IDMILL_NANOID_TEXT_SIZE];
  check(idmill_nanoid(sizeof nanoid - 1, NULL, nanoid, sizeof nanoid));
  printf("nanoid %s\n", nanoid);

  for (int i = 1; i < argc; ++i) {
    idmill_error error;
    if (idmill_parse_ulid(argv[i], strlen(argv[i]), &id, &error) != IDMILL_OK) {
      fprintf(stderr, "ids: argument %d: %s\n", i, error.message);
      return EXIT_FAILURE;
    }
    check(idmill_ulid_time(&id, &unix_ms));
    print_id("read", &id, unix_ms);
  }
  return EXIT_SUCCESS;
}
