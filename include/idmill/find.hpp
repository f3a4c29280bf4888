#pragma once

// Ids inside any text: logs, CSV, JSON, SQL dumps.
//
// An id must stand alone: next to an ASCII letter, a digit or an underscore it is part of a longer
// token, and is passed over. An escape before it (\n, \t, %22, a terminal colour) is no such
// letter.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "idmill/any_id.hpp"
#include "idmill/export.h"
#include "idmill/form.hpp"

namespace idmill {

/// Ids that have not 128 bits carry no marks. They are found by their look and a plausible time.
struct OtherKinds {
  Timestamp now;
  /// When empty: KSUIDs, ObjectIds, XIDs, CUIDs and push ids, beside the ids of 128 bits. When set:
  /// this kind alone, which may also be a Snowflake, a TSID or a CUID2.
  std::optional<KindSpec> only{};
};

struct FindOptions {
  /// When empty: UUIDs, URNs, hex after 0x or \x, TypeIDs, and ULIDs that have a letter and keep to
  /// one case. When set: that form only, and all that spells it.
  std::optional<Form> form;
  /// Also takes any 32 hex digits, although MD5 digests and trace ids look the same.
  bool bare_hex = false;
  /// Also takes the braces around a UUID, although arrays use them too.
  bool braces = false;
  /// Also takes a hyphenated UUID that is glued to a word or an underscore, has underscores for
  /// hyphens or is percent-encoded, and a UUID in MongoDB's `$binary`. To rewrite such an id may
  /// break what it is part of, such as a file's name.
  bool embedded = false;
  std::optional<OtherKinds> other_kinds{};
};

/// Whether ids in this form can be told from the text around them. The others are never found.
constexpr bool is_findable(Form form) noexcept {
  return form == Form::uuid || form == Form::ulid || form == Form::hex || form == Form::braced ||
         form == Form::urn || form == Form::type_id;
}

struct FoundId {
  /// As it was written, as a view into the text.
  std::string_view text;
  Decoded decoded;
  /// Whether it took `FindOptions::embedded` to find it.
  bool embedded = false;
  /// Set for one of `FindOptions::other_kinds`, which has no `decoded`: `AnyId::parse` reads it.
  std::optional<Kind> other_kind{};
};

/// The first id that starts at or after `from`.
IDMILL_API std::optional<FoundId> find_id(std::string_view text, std::size_t from = 0,
                                          const FindOptions& options = {}) noexcept;

/// Splits a stream into ids and the bytes between them. It finds the same ids however the stream is
/// cut into blocks, and holds one block and at most 300 bytes more.
class IDMILL_API IdFinder {
 public:
  struct Piece {
    /// The bytes since the last piece. May be empty when there is an id.
    std::string_view before;
    std::optional<FoundId> id;
  };

  explicit IdFinder(const FindOptions& options = {}) : options_(options) {}

  void feed(std::string_view block);
  /// Says that the stream has ended, which releases the bytes held back.
  void finish() noexcept { settled_ = buffer_.size(); }

  /// Empty when it needs more input. Views last until the next `feed`.
  std::optional<Piece> next() noexcept;

 private:
  FindOptions options_;
  std::string buffer_;
  std::size_t next_ = 0;
  /// Whether an id starts before here does not depend on what is yet to come.
  std::size_t settled_ = 0;
  /// Whether the text still to be searched may hold a `$binary`.
  bool has_binary_ = false;
};

}  // namespace idmill
