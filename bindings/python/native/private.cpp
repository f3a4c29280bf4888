// What the package's Python code needs from the library.

#include <array>
#include <string>

#include "api/call.hpp"
#include "call.hpp"
#include "idmill/advise.hpp"
#include "storage/engines.hpp"
#include "values.hpp"

namespace idmill::python {
namespace {

PyObject* call_operation(const Call& call) {
  const auto [operation, request] = call.bind({"operation", "request"}, {2, 2});
  const std::string_view name = text_of(operation, "operation");
  const std::string_view json = text_of(request, "request");
  const api::Reply reply = [&] {
    const GilReleased released;
    return api::call(name, json);
  }();
  const Ref text(new_text(reply.json));
  return checked(Py_BuildValue("(iO)", static_cast<int>(reply.code), text.get()));
}

PyObject* raise_failure(const Call& call) {
  const auto [code, reason, offset] = call.bind({"code", "reason", "offset"}, {2, 3});
  detail::raise(
      {static_cast<Errc>(natural_of(code, "code")), std::string(text_of(reason, "reason")),
       offset ? static_cast<std::size_t>(natural_of(offset, "offset")) : Failure::no_offset});
}

PyObject* time_in_utc(const Call& call) {
  const auto [time] = call.bind({"time"}, {1, 1});
  return new_datetime(time_of(time, "the time"));
}

PyObject* advised_column_type(const Call& call) {
  const auto [engine, kind] = call.bind({"engine", "kind"}, {2, 2});
  const Advice advice = advise({.sorted = true,
                                .distributed = true,
                                .ulid_in_use = choice_of<Kind>(kind, "kind") == Kind::ulid,
                                .engine = choice_of<Engine>(engine, "engine")});
  const std::optional<Storage> storage = advice.columns.at(0).storage;
  if (!storage) {
    detail::raise(Errc::invalid_argument);
  }
  return checked(
      Py_BuildValue("(sO)", detail::column_type(*storage).c_str(),
                    detail::facts_of(*storage).holds == detail::Holds::bytes ? Py_True : Py_False));
}

PyObject* mariadb_misorders(const Call& call) {
  const auto [version] = call.bind({"version"}, {1, 1});
  return Py_NewRef(detail::mariadb_misorders_v7(text_of(version, "version")) ? Py_True : Py_False);
}

}  // namespace

std::span<PyMethodDef> private_functions() {
  static std::array functions{
      function<call_operation>("call",
                               "call(operation, request)\n--\n\nThe status and the JSON reply."),
      function<raise_failure>(
          "fail", "fail(code, reason, offset=None)\n--\n\nRaises the exception for that status."),
      function<time_in_utc>("utc_time", "utc_time(time)\n--\n\nRefuses a time with no zone."),
      function<advised_column_type>("advised_column",
                                    "advised_column(engine, kind)\n--\n\n"
                                    "The SQL type for a v7 or a ULID, and whether it holds bytes."),
      function<mariadb_misorders>("mariadb_misorders_v7",
                                  "mariadb_misorders_v7(version)\n--\n\n"
                                  "Whether that release's UUID type sorts v7 out of time order."),
  };
  return functions;
}

}  // namespace idmill::python
