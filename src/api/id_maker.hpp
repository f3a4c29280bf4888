#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/new.hpp"
#include "idmill/generators.hpp"

namespace idmill::api {

/// The generator that a request asks for. Its ids keep their order from one call to the next. The
/// calls fail as the generators do.
class IdMaker {
 public:
  /// The request's count is not used.
  explicit IdMaker(const NewRequest& request, const Clock& clock = {});

  /// For the kinds of 128 bits. A TypeID comes as its v7.
  [[nodiscard]] Errc fill(std::span<Uuid> ids) { return fill_(ids); }

  /// Adds `count` ids in the request's form, each followed by a line feed.
  [[nodiscard]] Errc append_lines(std::string& text, std::size_t count);

 private:
  Form form_;
  std::string prefix_;
  std::function<Errc(std::span<Uuid>)> fill_;
  /// For the other kinds.
  std::function<Errc(std::string&, std::size_t)> append_;
  std::vector<Uuid> uuids_;
  std::vector<Ulid> ulids_;
};

}  // namespace idmill::api
