// The interface of ids.wasm. Each function returns an Errc. The message is then its result, or the
// reason for its failure. A batch is ids side by side, with nothing between them.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "generate/nanoid.hpp"
#include "idmill/chars.hpp"
#include "idmill/form.hpp"
#include "idmill/generators.hpp"
#include "idmill/inspect.hpp"
#include "idmill/type_id.hpp"
#include "message.hpp"
#include "platform/platform.hpp"

namespace idmill::wasm {
namespace {

/// A call to the host's entropy costs as much as thousands of its bytes.
class EntropyPool {
 public:
  bool draw(std::span<std::uint8_t> bytes) {
    if (std::exchange(epoch_, detail::entropy_epoch()) != detail::entropy_epoch()) {
      unused_ = {};
    }
    while (!bytes.empty()) {
      if (unused_.empty()) {
        if (!detail::system_entropy(pool_)) {
          return false;
        }
        unused_ = pool_;
      }
      const std::size_t size = std::min(bytes.size(), unused_.size());
      std::copy_n(unused_.data(), size, bytes.data());
      unused_ = unused_.subspan(size);
      bytes = bytes.subspan(size);
    }
    return true;
  }

 private:
  std::array<std::uint8_t, 32'768> pool_{};
  std::span<std::uint8_t> unused_;
  std::uint64_t epoch_ = 0;
};

EntropyPool pool;
const Entropy pooled = [](std::span<std::uint8_t> bytes) { return pool.draw(bytes); };
Uuid4Generator uuid4s({.entropy = pooled});
Uuid7Generator uuid7s({.entropy = pooled});
UlidGenerator ulids({.entropy = pooled});
std::size_t fault_offset = Failure::no_offset;

Errc refuse(const Failure& failure) {
  message = failure.reason;
  fault_offset = failure.offset;
  return failure.code;
}

Errc checked(Errc code) { return code == Errc::ok ? code : refuse({code, describe(code)}); }

/// `at` is in Unix milliseconds, or NaN for the clock's time.
template <class Id>
Errc fill(Generator<Id>& generator, std::span<Id> ids, double at) {
  if (std::isnan(at)) {
    return checked(generator.try_fill(ids));
  }
  if (at < 0 || at > static_cast<double>(max_timestamp.time_since_epoch().count())) {
    return checked(Errc::time_out_of_range);
  }
  const Timestamp time{std::chrono::milliseconds{static_cast<std::int64_t>(at)}};
  return checked(generator.try_fill_at(time, ids));
}

template <class Id>
Errc canonical_batch(Generator<Id>& generator, std::size_t count, double at) {
  static std::vector<Id> ids;
  ids.resize(count);
  const Errc code = fill<Id>(generator, ids, at);
  if (code == Errc::ok) {
    message.resize(count * Id::text_size);
    format_many(std::span<const Id>(ids), std::span(message), Id::text_size);
  }
  return code;
}

/// Takes the text up to the first space off the message.
std::string take_word() {
  std::string word = message.substr(0, message.find(' '));
  message.erase(0, word.size() + 1);
  return word;
}

Failure unknown_form() {
  std::string known;
  for (const std::string_view name : names<Form>) {
    known.append(known.empty() ? "" : ", ").append(name);
  }
  return {Errc::invalid_argument, "the form is not one of " + known};
}

}  // namespace

/// The byte at fault in the last failure, or -1.
IDMILL_WASM_EXPORT(failure_offset)() { return fault_offset; }

IDMILL_WASM_EXPORT(uuid4_batch)(std::size_t count) {
  return canonical_batch(uuid4s, count, std::numeric_limits<double>::quiet_NaN());
}

IDMILL_WASM_EXPORT(uuid7_batch)(std::size_t count, double at) {
  return canonical_batch(uuid7s, count, at);
}

IDMILL_WASM_EXPORT(ulid_batch)(std::size_t count, double at) {
  return canonical_batch(ulids, count, at);
}

/// The message is the prefix.
IDMILL_WASM_EXPORT(typeid_batch)(std::size_t count, double at) {
  const std::string prefix = std::exchange(message, {});
  if (const Result<TypeId> trial = TypeId::make(prefix, {}); !trial) {
    return refuse(trial.error());
  }
  std::vector<Uuid> ids(count);
  const Errc code = fill<Uuid>(uuid7s, ids, at);
  for (std::size_t i = 0; code == Errc::ok && i < count; ++i) {
    message += TypeId::make(prefix, ids[i])->to_string();
  }
  return code;
}

/// The message is the alphabet, if it is `custom`.
IDMILL_WASM_EXPORT(nanoid_batch)(std::size_t count, std::size_t length, bool custom) {
  static const Result<Alphabet> usual = Alphabet();
  const Result<Alphabet> alphabet = custom ? Alphabet::make(message) : usual;
  if (!alphabet) {
    return refuse(alphabet.error());
  }
  if (!detail::is_nanoid_length(length)) {
    return refuse(detail::bad_nanoid_length(length));
  }
  static detail::Sources sources(pooled);
  if (alphabet->symbols().size() == alphabet->size()) {
    message.resize(count * length);
    const detail::SymbolTable table(alphabet->symbols());
    return checked(detail::draw_symbols(table, sources, message));
  }
  message.clear();
  return checked(detail::NanoidWriter(length, *alphabet).append(sources, count, {}, message));
}

/// The message is the form to read, which may be empty, a space, and the id.
IDMILL_WASM_EXPORT(parse_id)() {
  const std::string from = take_word();
  const auto form = from_name<Form>(from);
  if (!form && !from.empty()) {
    return refuse(unknown_form());
  }
  const Result<Decoded> decoded = decode(message, {.form = form});
  if (!decoded) {
    return refuse(decoded.error());
  }
  message = decoded->id.to_string();
  return Errc::ok;
}

/// The message is the form to write, a space, and the id. A TypeID keeps its prefix.
IDMILL_WASM_EXPORT(encode_id)() {
  const auto form = from_name<Form>(take_word());
  const Result<Decoded> decoded = form ? decode(message) : unknown_form();
  if (!decoded) {
    return refuse(decoded.error());
  }
  message = form == Form::type_id ? TypeId::make(decoded->prefix, decoded->id)->to_string()
                                  : encode(decoded->id, form.value_or(Form::uuid));
  return Errc::ok;
}

/// The message is the id, and becomes its Unix milliseconds, or empty.
IDMILL_WASM_EXPORT(time_of_id)() {
  const auto now = std::chrono::floor<std::chrono::milliseconds>(detail::system_time());
  const Result<Identity> identity = identify(message, now);
  if (!identity) {
    return refuse(identity.error());
  }
  const auto time = identity->time;
  message = time ? std::to_string(detail::unix_ms_of(*time)) : "";
  return Errc::ok;
}

}  // namespace idmill::wasm
