-- Removes the functions of `idmill sql postgresql`. Stored ids stay as they are.
-- It removes none while a default, an index or a view still uses one.

DROP FUNCTION IF EXISTS
  uuid7(), uuid7_at(timestamptz), uuid4(), ulid(), nanoid(integer), nanoid(integer, text),
  ulid_to_uuid(text), uuid_to_ulid(uuid), uuid7_time(uuid), ulid_time(uuid), ulid_time(text),
  uuid7_floor(timestamptz), ulid_floor(timestamptz), idmill_stamp(uuid, timestamptz);
