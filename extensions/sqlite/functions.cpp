#include <array>
#include <exception>
#include <new>
#include <optional>

#include "call.hpp"
#include "idmill/chars.hpp"
#include "idmill/generate.hpp"
#include "idmill/mask.hpp"
#include "idmill/range.hpp"

SQLITE_EXTENSION_INIT1

namespace idmill::sqlite {
namespace {

template <class Id>
void give_text(const Call& call, const Id& id) {
  std::array<char, Id::text_size> text;
  to_chars(text.data(), text.data() + text.size(), id);
  call.give({text.data(), text.size()});
}

void give_nanoid(const Call& call) {
  const std::int64_t wanted =
      call.has(0) ? call.integer(0, "a Nano ID's length") : std::int64_t{default_nanoid_length};
  if (wanted < 1 || wanted > std::int64_t{max_nanoid_length}) {
    Call::refuse("a Nano ID's length is 1 to 4096, not " + std::to_string(wanted));
  }
  const auto length = static_cast<std::size_t>(wanted);
  if (!call.has(1)) {
    call.give(nanoid(length));
    return;
  }
  call.with_kept<Alphabet>(
      1, [&] { return *Alphabet::make(call.text(1)); },
      [&](const Alphabet& alphabet) { call.give(nanoid(length, alphabet)); });
}

void give_uuid7_time(const Call& call) {
  const Uuid id = call.id();
  if (id.variant() == Variant::rfc && id.version() == 7) {
    call.give(time_text(to_ulid(id).timestamp()));
  }
}

void give_ulid_time(const Call& call) {
  const bool is_ulid_text = call.type(0) != SQLITE_BLOB && call.text(0).size() != Uuid::text_size;
  call.give(time_text(to_ulid(is_ulid_text ? call.parsed<Ulid>() : call.id()).timestamp()));
}

/// Kept with the key argument. The context may change from row to row while the key does not.
struct KeptMasker {
  std::string context;
  std::optional<Masker> masker;
};

template <class Use>
void with_masker(const Call& call, const Use& use) {
  const std::string_view context = call.has(2) ? call.text(2) : "";
  call.with_kept<KeptMasker>(
      1, [] { return KeptMasker{}; },
      [&](KeptMasker& kept) {
        if (!kept.masker || kept.context != context) {
          kept.masker.reset();
          kept.context = context;
          kept.masker.emplace(*MaskKey::from_hex(call.text(1)), context);
        }
        use(*kept.masker);
      });
}

void give_masked(const Call& call) {
  with_masker(call, [&](Masker& masker) {
    call.give(call.type(0) == SQLITE_INTEGER ? *masker.mask_integer(call.integer(0, "the id"))
                                             : *masker.mask(call.id()));
  });
}

void give_unmasked(const Call& call) {
  with_masker(call, [&](Masker& masker) { call.give(*masker.unmask(call.id())); });
}

void give_unmasked_integer(const Call& call) {
  with_masker(call, [&](Masker& masker) { call.give(*masker.unmask_integer(call.id())); });
}

struct Function {
  const char* name;
  int fewest_arguments;
  int most_arguments;
  int flags;
  /// Gives no result for NULL.
  void (*body)(const Call&);
};

// Innocuous functions may stand in a schema even under `PRAGMA trusted_schema = off`.
constexpr int makes_new = SQLITE_UTF8 | SQLITE_INNOCUOUS;
constexpr int pure = makes_new | SQLITE_DETERMINISTIC;

constexpr auto functions = std::to_array<Function>({
    {"uuid7", 0, 0, makes_new, [](const Call& call) { call.give(uuid7()); }},
    {"uuid7_at", 1, 1, makes_new, [](const Call& call) { call.give(uuid7_at(call.time())); }},
    {"uuid4", 0, 0, makes_new, [](const Call& call) { call.give(uuid4()); }},
    {"ulid", 0, 0, makes_new, [](const Call& call) { give_text(call, ulid()); }},
    {"nanoid", 0, 2, makes_new, give_nanoid},
    {"ulid_to_uuid", 1, 1, pure, [](const Call& call) { call.give(call.parsed<Ulid>()); }},
    {"uuid_to_ulid", 1, 1, pure, [](const Call& call) { give_text(call, to_ulid(call.id())); }},
    {"text_to_uuid", 1, 1, pure, [](const Call& call) { call.give(call.parsed<Uuid>()); }},
    {"uuid_to_text", 1, 1, pure, [](const Call& call) { give_text(call, call.id()); }},
    {"uuid7_time", 1, 1, pure, give_uuid7_time},
    {"ulid_time", 1, 1, pure, give_ulid_time},
    {"uuid7_floor", 1, 1, pure, [](const Call& call) { call.give(*least_id_at(call.time())); }},
    {"ulid_floor", 1, 1, pure,
     [](const Call& call) { call.give(*least_id_at(call.time(), Kind::ulid)); }},
    {"id_mask", 2, 3, pure, give_masked},
    {"id_unmask", 2, 3, pure, give_unmasked},
    {"id_unmask_integer", 2, 3, pure, give_unmasked_integer},
});

/// What SQLite calls for every function. No exception passes it.
void dispatch(sqlite3_context* context, int count, sqlite3_value** arguments) noexcept {
  try {
    const Call call(context, {arguments, static_cast<std::size_t>(count)});
    if (!call.has_null()) {
      static_cast<const Function*>(sqlite3_user_data(context))->body(call);
    }
  } catch (const std::bad_alloc&) {
    sqlite3_result_error_nomem(context);
  } catch (const std::exception& error) {
    sqlite3_result_error(context, error.what(), -1);
  }
}

int register_functions(sqlite3* database) noexcept {
  for (const Function& function : functions) {
    for (int count = function.fewest_arguments; count <= function.most_arguments; ++count) {
      const int status =
          sqlite3_create_function(database, function.name, count, function.flags,
                                  const_cast<Function*>(&function), dispatch, nullptr, nullptr);
      if (status != SQLITE_OK) {
        return status;
      }
    }
  }
  return SQLITE_OK;
}

}  // namespace
}  // namespace idmill::sqlite

extern "C" int sqlite3_idmill_init(sqlite3* database, char** error,
                                   const sqlite3_api_routines* api) {
  SQLITE_EXTENSION_INIT2(api)
  const int status = idmill::sqlite::register_functions(database);
  if (status != SQLITE_OK && error != nullptr) {
    *error = sqlite3_mprintf("%s", sqlite3_errmsg(database));
  }
  return status;
}
