#include "cli/support/id_supply.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "cli/support/id_options.hpp"
#include "common/values.hpp"
#include "idmill/build.hpp"
#include "idmill/layout.hpp"
#include "idmill/name_based.hpp"

namespace idmill::app {
namespace {

Entropy entropy_given(const Arguments& arguments) {
  const auto seed = arguments.text("--seed");
  return seed ? seeded_entropy(parse_count("--seed", *seed)) : Entropy();
}

template <class Method>
Method method_given(const Arguments& arguments, Kind kind) {
  const std::string word = arguments.text("--method").value_or(std::string(names<Method>.front()));
  if (const auto method = from_name<Method>(word)) {
    return *method;
  }
  throw UsageError("--method " + word + " does not apply to " + std::string(name_of(kind)));
}

std::optional<PreciseTime> time_given(const Arguments& arguments, Kind kind) {
  const auto text = arguments.text("--at");
  if (!text) {
    return std::nullopt;
  }
  const PreciseTime time = parse_precise_time("--at", *text);
  const Result<Uuid> trial =
      kind == Kind::v1 || kind == Kind::v6
          ? make_uuid1(time, 0, {})
          : make_uuid7(std::chrono::floor<std::chrono::milliseconds>(time), {});
  if (!trial) {
    throw UsageError("--at: " + trial.error().reason);
  }
  return time;
}

Uuid namespace_named(const std::string& word) {
  constexpr auto known =
      std::to_array<std::pair<std::string_view, Uuid>>({{"dns", namespaces::dns},
                                                        {"url", namespaces::url},
                                                        {"oid", namespaces::oid},
                                                        {"x500", namespaces::x500}});
  // uuidgen spells these @dns.
  const std::string_view bare = std::string_view(word).substr(word.starts_with('@') ? 1 : 0);
  for (const auto& [name, id] : known) {
    if (bare.size() == name.size() && detail::starts_with_caseless(bare, name)) {
      return id;
    }
  }
  if (const auto id = Uuid::try_parse(word)) {
    return *id;
  }
  throw UsageError("--namespace: '" + word + "' is not dns, url, oid, x500 or a UUID");
}

IdSupply name_based_supply(Kind kind, const Arguments& arguments) {
  const auto name_space = arguments.text("--namespace");
  const auto name = arguments.text("--name");
  if (!name_space || !name) {
    throw UsageError(std::string(name_of(kind)) + " needs --namespace and --name");
  }
  auto* make = kind == Kind::v3 ? uuid3 : uuid5;
  make = kind == Kind::v8 ? uuid8_sha256 : make;
  return [id = make(namespace_named(*name_space), *name)](std::span<Uuid> ids) {
    std::ranges::fill(ids, id);
  };
}

template <class Id>
auto timed_fill(Generator<Id> generator, std::optional<PreciseTime> time) {
  return [shared = std::make_shared<Generator<Id>>(std::move(generator)), time](std::span<Id> ids) {
    time ? shared->fill_at(*time, ids) : shared->fill(ids);
  };
}

IdSupply ulid_supply(const Arguments& arguments) {
  UlidGenerator generator({.method = method_given<UlidMethod>(arguments, Kind::ulid),
                           .entropy = entropy_given(arguments)});
  return [fill = timed_fill<Ulid>(std::move(generator), time_given(arguments, Kind::ulid)),
          ulids = std::vector<Ulid>()](std::span<Uuid> ids) mutable {
    ulids.resize(ids.size());
    fill(ulids);
    std::ranges::transform(ulids, ids.begin(), [](const Ulid& id) { return to_uuid(id); });
  };
}

Generator<Uuid> uuid_generator(Kind kind, const Arguments& arguments) {
  switch (kind) {
    case Kind::v1:
      return Uuid1Generator({.entropy = entropy_given(arguments)});
    case Kind::v4:
      return Uuid4Generator({.entropy = entropy_given(arguments)});
    case Kind::v6:
      return Uuid6Generator({.entropy = entropy_given(arguments)});
    default:
      return Uuid7Generator({.method = method_given<Uuid7Method>(arguments, kind),
                             .entropy = entropy_given(arguments)});
  }
}

}  // namespace

bool is_name_based(Kind kind) { return kind == Kind::v3 || kind == Kind::v5 || kind == Kind::v8; }

IdSupply id_supply(Kind kind, const Arguments& arguments) {
  if (is_name_based(kind)) {
    return name_based_supply(kind, arguments);
  }
  if (kind == Kind::ulid) {
    return ulid_supply(arguments);
  }
  auto fill = timed_fill(uuid_generator(kind, arguments), time_given(arguments, kind));
  if (kind != Kind::sqlserver) {
    return fill;
  }
  return [fill](std::span<Uuid> ids) {
    fill(ids);
    for (Uuid& id : ids) {
      id = *apply_layout(id, Layout::sqlserver);
    }
  };
}

NanoidGenerator nanoid_supply(const Arguments& arguments) {
  Alphabet alphabet = alphabet_given(arguments);
  if (alphabet.symbols().find_first_of("\r\n") != std::string_view::npos) {
    throw UsageError("--alphabet: a line end cannot be a symbol, as ids are printed one a line");
  }
  return NanoidGenerator({.length = length_given(arguments).value_or(default_nanoid_length),
                          .alphabet = std::move(alphabet),
                          .entropy = entropy_given(arguments)});
}

}  // namespace idmill::app
