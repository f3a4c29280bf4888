#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "api/fields.hpp"
#include "api/json.hpp"

namespace idmill::api {
namespace {

/// Takes the JSON parser's events. Each returns false to stop it.
class FieldCollector {
 public:
  Result<Fields> collect(std::string_view json) && {
    if (!Json::sax_parse(json, this)) {
      return failure_;
    }
    return std::move(fields_);
  }

  bool null() { return place_ == Place::in_object || misplaced(); }
  bool boolean(bool value) { return value ? scalar("true") : null(); }
  bool number_integer(std::int64_t value) { return scalar(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return scalar(std::to_string(value)); }
  bool number_float(double /*value*/, std::string text) {
    // The parser uses the locale's decimal point. Many languages write a whole number as 5.0.
    std::ranges::replace(text, ',', '.');
    text.resize(text.size() - (text.ends_with(".0") ? 2 : 0));
    return scalar(std::move(text));
  }
  bool string(std::string& value) { return scalar(std::move(value)); }
  bool binary(Json::binary_t& /*value*/) { return misplaced(); }

  bool start_object(std::size_t /*size*/) { return enter(Place::outside, Place::in_object); }
  bool key(std::string& name) {
    name_ = std::move(name);
    return !fields_.has(name_) || refuse(name_ + " is given more than once");
  }
  bool end_object() { return enter(Place::in_object, Place::outside); }

  bool start_array(std::size_t /*size*/) { return enter(Place::in_object, Place::in_array); }
  bool end_array() {
    fields_.add(name_, std::exchange(elements_, {}));
    return enter(Place::in_array, Place::in_object);
  }

  /// The parser's own message quotes the request, which may hold a key.
  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const Json::exception& /*error*/) {
    failure_ = {Errc::invalid_argument, "the request is not valid JSON", bytes_read - 1};
    return false;
  }

 private:
  enum class Place { outside, in_object, in_array };

  bool scalar(std::string text) {
    if (place_ == Place::outside) {
      return misplaced();
    }
    elements_.push_back(std::move(text));
    if (place_ == Place::in_object) {
      fields_.add(name_, std::exchange(elements_, {}));
    }
    return true;
  }

  bool enter(Place from, Place to) {
    if (place_ != from) {
      return misplaced();
    }
    place_ = to;
    return true;
  }

  bool misplaced() {
    return refuse(place_ == Place::outside
                      ? "the request is not a JSON object"
                      : name_ + " takes a text, a number, true, false, or an array of texts");
  }

  bool refuse(std::string reason) {
    failure_ = {Errc::invalid_argument, std::move(reason)};
    return false;
  }

  Fields fields_;
  Failure failure_;
  Place place_ = Place::outside;
  std::string name_;
  std::vector<std::string> elements_;
};

}  // namespace

Result<Fields> fields_from_json(std::string_view json) { return FieldCollector().collect(json); }

}  // namespace idmill::api
