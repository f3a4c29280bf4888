#include "idmill/find.hpp"

#include <algorithm>

#include "analysis/find/embedded.hpp"
#include "analysis/find/id_matcher.hpp"
#include "analysis/find/other_kinds.hpp"

namespace idmill {
namespace {

/// One call of `find_id`.
class IdSearch {
 public:
  IdSearch(std::string_view text, std::size_t from, const FindOptions& options) noexcept
      : text_(text), matcher_(text, from, options), options_(options) {
    const bool named = options.other_kinds && options.other_kinds->only;
    wants_128_bits_ = !named;
    wants_embedded_uuid_ =
        !named && options.embedded && options.form.value_or(Form::uuid) == Form::uuid;
    wants_others_ = options.other_kinds && !options.form;
    if (wants_others_) {
      shortest_ = named ? detail::shortest_named_id : detail::shortest_other_id;
    }
  }

  /// The first id that starts from `at` and before `limit`.
  std::optional<FoundId> first_between(std::size_t at, std::size_t limit) const noexcept {
    while (at < limit) {
      for (at = next_long_run(at, limit); at < limit && is_in_run(text_[at]); ++at) {
        if (!may_start_id(at)) {
          continue;
        }
        if (auto found = match(at)) {
          return found;
        }
      }
    }
    return std::nullopt;
  }

  bool wants_binaries() const noexcept {
    return options_.embedded && wants_128_bits_ && !options_.form;
  }

 private:
  static bool is_in_run(char c) noexcept { return detail::has_class(c, detail::run_class); }

  /// Where the next run of symbols starts that is as long as an id. Looking from the far end first
  /// skips most of ordinary text unread.
  std::size_t next_long_run(std::size_t at, std::size_t limit) const noexcept {
    while (at < limit && at + shortest_ <= text_.size()) {
      std::size_t start = at + shortest_;
      while (start > at && is_in_run(text_[start - 1])) {
        --start;
      }
      if (start == at) {
        return at;
      }
      at = start;
    }
    return limit;
  }

  /// Rules out most places within a word at little cost.
  bool may_start_id(std::size_t at) const noexcept {
    return detail::starts_token(text_, at) || text_[at - 1] == '_' ||
           (wants_embedded_uuid_ && detail::may_be_embedded_uuid(text_, at));
  }

  std::optional<FoundId> match(std::size_t at) const noexcept {
    // The letter of an escape starts nothing: \nuser_… is not a TypeID of type "nuser".
    if (at > 0 && text_[at - 1] == '\\' && detail::starts_token(text_, at + 1)) {
      return std::nullopt;
    }
    const bool alone = detail::starts_token(text_, at);
    if (alone && wants_128_bits_) {
      if (auto found = matcher_.match(at)) {
        return found;
      }
    }
    if (wants_embedded_uuid_ && detail::may_be_embedded_uuid(text_, at)) {
      if (auto found = detail::match_embedded_uuid(text_, at)) {
        return found;
      }
    }
    if (wants_others_ && (alone || (options_.embedded && text_[at - 1] == '_'))) {
      return detail::match_other_kind(text_, at, options_);
    }
    return std::nullopt;
  }

  std::string_view text_;
  detail::IdMatcher matcher_;
  const FindOptions& options_;
  std::size_t shortest_ = Ulid::text_size;
  bool wants_128_bits_ = true;
  bool wants_embedded_uuid_ = false;
  bool wants_others_ = false;
};

}  // namespace

std::optional<FoundId> find_id(std::string_view text, std::size_t from,
                               const FindOptions& options) noexcept {
  const IdSearch search(text, from, options);
  // The two searches take turns, so that neither reads far past the other's next id.
  const std::size_t turn = search.wants_binaries() ? 512 : text.size();
  for (std::size_t at = from; at < text.size(); at += turn) {
    std::size_t limit = std::min(text.size(), at + turn);
    auto found = search.first_between(at, limit);
    if (found) {
      limit = static_cast<std::size_t>(found->text.data() - text.data());
    }
    if (search.wants_binaries() && limit > at) {
      if (auto binary = detail::first_mongo_binary(text, at, limit)) {
        return binary;
      }
    }
    if (found) {
      return found;
    }
  }
  return std::nullopt;
}

void IdFinder::feed(std::string_view block) {
  // What precedes an id says whether it stands alone.
  const std::size_t dropped = next_ - std::min(next_, detail::find_lookbehind);
  buffer_.erase(0, dropped);
  next_ -= dropped;
  buffer_.append(block);

  const std::string_view undecided = options_.other_kinds ? ":{\\+/." : ":{\\";
  const auto may_be_in_id = [&](char c) {
    return detail::has_class(c, detail::run_class) || undecided.find(c) != std::string_view::npos;
  };
  const std::size_t least = buffer_.size() - std::min(buffer_.size(), detail::find_lookahead);
  settled_ = buffer_.size();
  while (settled_ > least && may_be_in_id(buffer_[settled_ - 1])) {
    --settled_;
  }
  if (options_.embedded) {
    settled_ = std::min(settled_, detail::start_of_open_binary(buffer_));
  }
}

std::optional<IdFinder::Piece> IdFinder::next() noexcept {
  if (next_ >= settled_) {
    return std::nullopt;
  }
  const std::string_view text = buffer_;
  Piece piece{.id = find_id(text, next_, options_)};
  std::size_t start = piece.id ? static_cast<std::size_t>(piece.id->text.data() - text.data()) : 0;
  if (!piece.id || start >= settled_) {
    piece.id.reset();
    start = settled_;
  }
  piece.before = text.substr(next_, start - next_);
  next_ = start + (piece.id ? piece.id->text.size() : 0);
  return piece;
}

}  // namespace idmill
