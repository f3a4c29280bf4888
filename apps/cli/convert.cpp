#include <optional>
#include <string>

#include "cli/support/id_options.hpp"
#include "cli/support/id_output.hpp"
#include "cli/support/in_text.hpp"
#include "common/command.hpp"
#include "common/id_input.hpp"
#include "common/output.hpp"
#include "idmill/build.hpp"
#include "idmill/layout.hpp"

namespace idmill::app {
namespace {

class Conversion {
 public:
  explicit Conversion(const Arguments& arguments)
      : form_(arguments.choice<Form>("--to").value_or(Form::uuid)),
        from_layout_(arguments.choice<Layout>("--from-layout").value_or(Layout::rfc)),
        to_layout_(arguments.choice<Layout>("--to-layout").value_or(Layout::rfc)),
        prefix_(prefix_given(arguments)) {
    if (form_ != Form::type_id) {
      arguments.refuse({"--prefix"}, "applies only to --to typeid");
    }
    if (const auto version = arguments.text("--to-version")) {
      arguments.refuse({"--lossy-v7"}, "cannot go with --to-version");
      change_version_ = *version == "1" ? to_uuid1 : to_uuid6;
    } else if (arguments.has("--lossy-v7")) {
      change_version_ = [](const Uuid& id) { return Result(to_uuid7_lossy(to_ulid(id))); };
    }
  }

  Result<std::string> operator()(const Decoded& decoded) const {
    Result<Uuid> id = undo_layout(decoded.id, from_layout_);
    if (id && change_version_) {
      id = change_version_(*id);
    }
    if (id) {
      id = apply_layout(*id, to_layout_);
    }
    if (!id) {
      return id.error();
    }
    return spell_id(*id, form_, prefix_ ? *prefix_ : decoded.prefix);
  }

 private:
  Form form_;
  Layout from_layout_;
  Layout to_layout_;
  std::optional<std::string> prefix_;
  Result<Uuid> (*change_version_)(const Uuid&) = nullptr;
};

int run_convert(const Arguments& arguments) {
  const Conversion convert(arguments);
  if (arguments.has("--in-text")) {
    arguments.refuse({"ID"}, "arguments cannot go with --in-text, which reads standard input");
    return rewrite_ids_in_text(arguments, convert);
  }
  const DecodeOptions decoding = decode_options(arguments);
  return write_each_id(arguments, [&](std::string_view text) {
    const Result<Decoded> decoded = decode(text, decoding);
    return decoded ? convert(*decoded) : decoded.error();
  });
}

}  // namespace

Command convert_command() {
  return {
      "convert",
      "Write ids in another form or byte layout",
      "All 128 bits are kept, unless --lossy-v7 is given. A bad id is reported and left out, "
      "and the rest are still converted.",
      {
          ids_option(),
          {"--to", "FORM", "The form to write", choices_of<Form>(), Occurs::required},
          from_option(),
          {"--from-layout", "L", "The layout to undo first", choices_of<Layout>()},
          {"--to-layout", "L", "The layout to write", choices_of<Layout>()},
          {"--prefix", "P", "The prefix for --to typeid; a TypeID keeps its own by default"},
          {"--to-version", "N", "Turn a v1 into a v6, or back", {"1", "6"}},
          {"--lossy-v7", "",
           "Overwrite six bits of a ULID so that it is a valid v7. This cannot be undone"},
          {"--in-text", "",
           "Rewrite the ids inside any text on standard input, and keep every other byte"},
          lenient_option(),
          encoding_option(),
      },
      {
          {"idmill convert 01ARZ3NDEKTSV4RRFFQ69G5FAV --to uuid", "A ULID as a UUID"},
          {"idmill convert 0x7cc379b0017f22e298c4dc0c0c07398f --from-layout mysql-swap --to uuid",
           "The id behind MySQL's swap flag"},
          {"idmill convert c232ab00-9414-11ec-b3c8-9f6bdeced846 --to uuid --to-version 6",
           "A v1 as a v6, which sorts by time"},
          {"idmill convert --in-text --to ulid < app.log", "Every id in a log as a ULID"},
      },
      run_convert};
}

}  // namespace idmill::app
