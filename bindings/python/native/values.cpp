#include "values.hpp"

#include <datetime.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <string>

#include "api/values.hpp"
#include "api/words.hpp"
#include "idmill/type_id.hpp"
#include "uuid_object.hpp"

namespace idmill::python {
namespace {

/// Imports `datetime` when a time is first met, which keeps `import idmill` short.
const PyDateTime_CAPI& datetime_api() {
  // The header's own variable is not safe to set from several threads.
  static std::atomic<PyDateTime_CAPI*> api{PyDateTimeAPI};
  if (api.load() == nullptr) [[unlikely]] {
    api = static_cast<PyDateTime_CAPI*>(checked(PyCapsule_Import(PyDateTime_CAPSULE_NAME, 0)));
  }
  return *api.load();
}

std::chrono::microseconds utc_offset_of(PyObject* time, const char* name) {
  if (PyDateTime_DATE_GET_TZINFO(time) == datetime_api().TimeZone_UTC) {
    return {};
  }
  const Ref offset = owned(PyObject_CallMethod(time, "utcoffset", nullptr));
  if (PyObject_TypeCheck(offset.get(), datetime_api().DeltaType) == 0) {
    throw Error(Errc::invalid_argument,
                std::string(name) + " has no time zone; give it one, such as tzinfo=timezone.utc");
  }
  return std::chrono::days(PyDateTime_DELTA_GET_DAYS(offset.get())) +
         std::chrono::seconds(PyDateTime_DELTA_GET_SECONDS(offset.get())) +
         std::chrono::microseconds(PyDateTime_DELTA_GET_MICROSECONDS(offset.get()));
}

}  // namespace

std::string_view text_of(PyObject* object, const char* name) {
  if (!PyUnicode_Check(object)) [[unlikely]] {
    raise_type_error(name, "a str", object);
  }
  Py_ssize_t size = 0;
  const char* text = checked(PyUnicode_AsUTF8AndSize(object, &size));
  return {text, static_cast<std::size_t>(size)};
}

std::string_view id_text_of(PyObject* object, const char* name) {
  try {
    return text_of(object, name);
  } catch (const Raised&) {
    if (PyErr_ExceptionMatches(PyExc_UnicodeEncodeError) == 0) {
      throw;
    }
  }
  PyErr_Clear();
  Py_ssize_t offset = 0;
  while (PyUnicode_ReadChar(object, offset) < 0x80) {
    ++offset;
  }
  throw ParseError(Errc::invalid_character, "an id has only ASCII characters",
                   static_cast<std::size_t>(offset));
}

std::string_view bytes_of(PyObject* object, const char* name) {
  if (PyBytes_Check(object)) {
    return {PyBytes_AsString(object), static_cast<std::size_t>(PyBytes_Size(object))};
  }
  if (!PyUnicode_Check(object)) {
    raise_type_error(name, "a str or bytes", object);
  }
  return text_of(object, name);
}

Decoded decoded_of(const State& state, PyObject* object, const char* name) {
  if (PyUnicode_Check(object)) {
    return decode_or_throw(id_text_of(object, name));
  }
  if (const auto id = uuid_in(state, object)) {
    return {*id};
  }
  raise_type_error(name, "a uuid.UUID or a str", object);
}

std::int64_t natural_of(PyObject* object, const char* name) {
  if (!is_integer(object)) {
    raise_type_error(name, "an int", object);
  }
  int overflow = 0;
  const std::int64_t number = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (number >= 0) {
    return number;
  }
  if (PyErr_Occurred()) {
    throw Raised();
  }
  throw Error(Errc::invalid_argument, std::string(name) + " must be from 0 to 2**63 - 1");
}

bool is_datetime(PyObject* object) {
  return PyObject_TypeCheck(object, datetime_api().DateTimeType) != 0;
}

PreciseTime time_of(PyObject* object, const char* name) {
  using namespace std::chrono;
  if (!is_datetime(object)) {
    raise_type_error(name, "a datetime", object);
  }
  const sys_days date =
      year(PyDateTime_GET_YEAR(object)) / PyDateTime_GET_MONTH(object) / PyDateTime_GET_DAY(object);
  return date + hours(PyDateTime_DATE_GET_HOUR(object)) +
         minutes(PyDateTime_DATE_GET_MINUTE(object)) + seconds(PyDateTime_DATE_GET_SECOND(object)) +
         microseconds(PyDateTime_DATE_GET_MICROSECOND(object)) - utc_offset_of(object, name);
}

Timestamp timestamp_of(PyObject* object, const char* name) {
  return api::to_timestamp(time_of(object, name));
}

PyObject* new_datetime(PreciseTime time) {
  using namespace std::chrono;
  const sys_days day = floor<days>(time);
  const year_month_day date(day);
  if (date.year() > year(9999)) {
    throw Error(Errc::time_out_of_range, "its time is after the year 9999, where datetime ends");
  }
  const hh_mm_ss clock(floor<microseconds>(time - day));
  const PyDateTime_CAPI& api = datetime_api();
  return checked(api.DateTime_FromDateAndTime(
      static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
      static_cast<int>(static_cast<unsigned>(date.day())), static_cast<int>(clock.hours().count()),
      static_cast<int>(clock.minutes().count()), static_cast<int>(clock.seconds().count()),
      static_cast<int>(clock.subseconds().count()), api.TimeZone_UTC, api.DateTimeType));
}

std::size_t place_of_word(PyObject* object, const char* name,
                          std::span<const std::string_view> words) {
  const std::string_view text = text_of(object, name);
  auto place = std::ranges::find(words, text);
  if (place == words.end()) {
    const Result<std::string_view> word = api::read_word(text, words);
    if (!word) {
      throw Error(word.error().code, std::string(name) + ": " + word.error().reason);
    }
    place = std::ranges::find(words, *word);
  }
  return static_cast<std::size_t>(place - words.begin());
}

std::optional<KindSpec> kind_spec_of(PyObject* kind, PyObject* flavor, PyObject* epoch) {
  if (kind == nullptr && flavor == nullptr && epoch == nullptr) {
    return std::nullopt;
  }
  return KindSpec{optional_choice_of<Kind>(kind, "kind").value_or(Kind::snowflake),
                  optional_choice_of<Flavor>(flavor, "flavor"),
                  epoch ? std::optional(timestamp_of(epoch, "epoch")) : std::nullopt};
}

std::optional<std::string_view> prefix_of(PyObject* prefix, Form form) {
  if (prefix == nullptr) {
    return std::nullopt;
  }
  if (form != Form::type_id) {
    throw Error(Errc::invalid_argument, "prefix applies only to a TypeID");
  }
  const std::string_view text = id_text_of(prefix, "prefix");
  TypeId::make(text, {}).value();
  return text;
}

}  // namespace idmill::python
