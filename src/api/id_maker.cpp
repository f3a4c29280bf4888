#include "api/id_maker.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "api/crypto/name_based.hpp"
#include "api/id_fields.hpp"
#include "families/family.hpp"
#include "idmill/any_generators.hpp"
#include "idmill/chars.hpp"
#include "idmill/layout.hpp"

namespace idmill::api {
namespace {

using UuidFill = std::function<Errc(std::span<Uuid>)>;

Entropy entropy_for(const NewRequest& request) {
  return request.seed ? seeded_entropy(*request.seed) : Entropy();
}

template <class Id>
auto timed_fill(Generator<Id> generator, std::optional<PreciseTime> time) {
  return [shared = std::make_shared<Generator<Id>>(std::move(generator)), time](std::span<Id> ids) {
    return time ? shared->try_fill_at(*time, ids) : shared->try_fill(ids);
  };
}

UuidFill name_based_fill(const NewRequest& request) {
  return [id = name_based_id(request.kind, request.name_space, request.name)](std::span<Uuid> ids) {
    std::ranges::fill(ids, id ? *id : Uuid());
    return id.error().code;
  };
}

UuidFill ulid_fill(const NewRequest& request, const Clock& clock) {
  UlidGenerator generator(
      {.method = request.ulid_method, .clock = clock, .entropy = entropy_for(request)});
  return [fill = timed_fill<Ulid>(std::move(generator), request.time),
          ulids = std::vector<Ulid>()](std::span<Uuid> ids) mutable {
    ulids.resize(ids.size());
    const Errc code = fill(ulids);
    std::ranges::transform(ulids, ids.begin(), [](const Ulid& id) { return to_uuid(id); });
    return code;
  };
}

Generator<Uuid> uuid_generator(const NewRequest& request, const Clock& clock) {
  switch (request.kind) {
    case Kind::v1:
      return Uuid1Generator({.clock = clock, .entropy = entropy_for(request)});
    case Kind::v4:
      return Uuid4Generator({.entropy = entropy_for(request)});
    case Kind::v6:
      return Uuid6Generator({.clock = clock, .entropy = entropy_for(request)});
    default:
      return Uuid7Generator(
          {.method = request.uuid7_method, .clock = clock, .entropy = entropy_for(request)});
  }
}

UuidFill fill_for(const NewRequest& request, const Clock& clock) {
  if (is_name_based(request.kind)) {
    return name_based_fill(request);
  }
  if (request.kind == Kind::ulid) {
    return ulid_fill(request, clock);
  }
  auto fill = timed_fill(uuid_generator(request, clock), request.time);
  if (request.kind != Kind::sqlserver) {
    return fill;
  }
  return [fill](std::span<Uuid> ids) {
    const Errc code = fill(ids);
    for (Uuid& id : ids) {
      id = code == Errc::ok ? *apply_layout(id, Layout::sqlserver) : id;
    }
    return code;
  };
}

template <class Id>
void append_canonical(std::string& text, const std::vector<Id>& ids) {
  constexpr std::size_t stride = Id::text_size + 1;
  const std::size_t start = text.size();
  text.resize(start + ids.size() * stride, '\n');
  format_many(std::span(ids), std::span(text).subspan(start), stride);
}

using LineAppend = std::function<Errc(std::string&, std::size_t)>;

LineAppend nanoid_lines(const NewRequest& request) {
  auto generator = std::make_shared<NanoidGenerator>(
      NanoidOptions{request.length, request.alphabet, entropy_for(request)});
  return [generator](std::string& text, std::size_t count) {
    return generator->try_append(text, count, "\n");
  };
}

LineAppend snowflake_lines(const NewRequest& request, const Clock& clock) {
  auto made = SnowflakeGenerator::make(request.node.value_or(any_count),
                                       {request.flavor, request.epoch, clock});
  if (!made || request.time) {
    return [code = made ? Errc::invalid_argument : made.error().code](std::string&, std::size_t) {
      return code;
    };
  }
  return [generator = std::make_shared<SnowflakeGenerator>(*std::move(made))](std::string& text,
                                                                              std::size_t count) {
    for (; count > 0; --count) {
      const Result<std::uint64_t> id = generator->try_next();
      if (!id) {
        return id.error().code;
      }
      text.append(std::to_string(*id)).push_back('\n');
    }
    return Errc::ok;
  };
}

LineAppend any_id_lines(const NewRequest& request, const Clock& clock) {
  AnyIdGenerator generator(request.kind, {clock, entropy_for(request)});
  return [fill = timed_fill<AnyId>(std::move(generator), request.time)](std::string& text,
                                                                        std::size_t count) {
    std::vector<AnyId> ids(count);
    const Errc code = fill(ids);
    for (std::size_t i = 0; i < count && code == Errc::ok; ++i) {
      text.append(ids[i].to_string()).push_back('\n');
    }
    return code;
  };
}

}  // namespace

IdMaker::IdMaker(const NewRequest& request, const Clock& clock)
    : form_(request.form), prefix_(request.prefix) {
  const detail::Family& family = detail::family_of(request.kind);
  if (family.form) {
    fill_ = fill_for(request, clock);
    return;
  }
  fill_ = [](std::span<Uuid> /*ids*/) { return Errc::invalid_argument; };
  if (family.numeric) {
    append_ = snowflake_lines(request, clock);
  } else {
    append_ = family.has_time() ? any_id_lines(request, clock) : nanoid_lines(request);
  }
}

Errc IdMaker::append_lines(std::string& text, std::size_t count) {
  if (append_) {
    return append_(text, count);
  }
  uuids_.resize(count);
  if (const Errc code = fill_(uuids_); code != Errc::ok) {
    return code;
  }
  if (form_ == Form::uuid) {
    append_canonical(text, uuids_);
  } else if (form_ == Form::ulid) {
    ulids_.resize(count);
    std::ranges::transform(uuids_, ulids_.begin(), [](const Uuid& id) { return to_ulid(id); });
    append_canonical(text, ulids_);
  } else {
    for (const Uuid& id : uuids_) {
      text.append(spell_id(id, form_, prefix_)).push_back('\n');
    }
  }
  return Errc::ok;
}

}  // namespace idmill::api
