#include "api/fields.hpp"

#include <algorithm>

#include "api/words.hpp"
#include "text/lowered.hpp"

namespace idmill::api {

std::string field_of_option(std::string_view option) {
  std::string name = detail::lowered(option.substr(option.starts_with("--") ? 2 : 0));
  std::ranges::replace(name, '-', '_');
  return name;
}

void Fields::add(std::string name, std::vector<std::string> values) {
  fields_[std::move(name)].values = std::move(values);
}

std::string Fields::label(std::string_view name) const {
  return labels_ ? labels_(name) : std::string(name);
}

const std::vector<std::string>& Fields::list(std::string_view name) {
  static const std::vector<std::string> none;
  const auto found = fields_.find(name);
  if (found == fields_.end()) {
    return none;
  }
  found->second.was_read = true;
  return found->second.values;
}

std::optional<std::string_view> Fields::text(std::string_view name) {
  const std::vector<std::string>& values = list(name);
  if (values.size() == 1) {
    return values.front();
  }
  refuse({name}, "takes one value");
  return std::nullopt;
}

std::string_view Fields::required(std::string_view name) {
  if (!has(name)) {
    fail(name, label(name) + " is required");
  }
  return text(name).value_or("");
}

bool Fields::flag(std::string_view name) {
  if (std::ranges::any_of(list(name), [](const std::string& value) { return value != "true"; })) {
    refuse({name}, "takes true or false");
  }
  return has(name);
}

std::optional<std::string_view> Fields::word(std::string_view name,
                                             std::span<const std::string_view> words) {
  const auto given = text(name);
  return given ? take(name, read_word(*given, words)) : std::nullopt;
}

std::optional<std::uint64_t> Fields::count(std::string_view name, std::uint64_t least,
                                           std::uint64_t most) {
  const auto given = text(name);
  return given ? take(name, read_count(*given, least, most)) : std::nullopt;
}

std::optional<PreciseTime> Fields::time(std::string_view name) { return read(name, read_time); }

void Fields::fail(std::string_view name, std::string reason, Errc code) {
  if (!failed()) {
    failure_ = Failure{code, std::move(reason)};
    failed_field_ = name;
  }
}

void Fields::refuse(std::initializer_list<std::string_view> refused, std::string_view why) {
  for (const std::string_view name : refused) {
    if (has(name)) {
      fail(name, label(name) + ' ' + std::string(why));
    }
  }
}

bool Fields::finish() {
  for (const auto& [name, field] : fields_) {
    if (!field.was_read) {
      fail(name, label(name) + " is not a field of this request");
    }
  }
  return !failed();
}

void Fields::warn(std::string_view name, std::string_view doubt) {
  warnings_.push_back(label(name) + ": " + std::string(doubt));
}

}  // namespace idmill::api
