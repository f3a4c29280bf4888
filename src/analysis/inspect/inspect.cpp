#include "idmill/inspect.hpp"

#include <algorithm>
#include <utility>

#include "analysis/inspect/fields.hpp"
#include "analysis/plausible.hpp"
#include "text/iso8601.hpp"

namespace idmill {
namespace {

constexpr auto kind_titles = std::to_array<std::string_view>({
    "UUID version 1, time and node",
    "UUID version 3, MD5 of a name",
    "UUID version 4, random",
    "UUID version 5, SHA-1 of a name",
    "UUID version 6, time-ordered with a node",
    "UUID version 7, time-ordered",
    "UUID version 8, custom",
    "ULID",
    "Nano ID",
    "TypeID",
    "UUID version 7 in the SQL Server layout",
    "the nil UUID",
    "the max UUID",
    "integer",
    "128 bits of no known kind",
});
static_assert(kind_titles.size() == names<Kind>.size());

constexpr auto layout_phrases = std::to_array<std::string_view>({
    "",
    " in the byte order of .NET's Guid.ToByteArray()",
    " in the byte order of MySQL's UUID_TO_BIN(id, 1)",
    " in the sqlserver layout",
});
static_assert(layout_phrases.size() == names<Layout>.size());

Reading make_reading(Kind kind, Layout layout, Confidence confidence, const Uuid& id) {
  const bool ulid = kind == Kind::ulid;
  Reading reading{kind, layout, confidence, id, ulid ? to_ulid(id).timestamp() : id.precise_time()};
  std::string& text = reading.explanation;
  text = confidence == Confidence::likely ? "Likely a " : "Possibly a ";
  text += ulid ? "ULID" : name_of(kind);
  text += layout_phrases[static_cast<std::size_t>(layout)];
  text += ": " + encode(id, ulid ? Form::ulid : Form::uuid);
  if (reading.time) {
    text += ", made at " + detail::to_iso8601(*reading.time);
  }
  text += '.';
  return reading;
}

std::vector<Reading> other_readings(const Identity& identity, const Decoded& decoded,
                                    Timestamp now) {
  const auto is_plausible = [now](std::optional<Timestamp> time) {
    return time && detail::plausible_times(now).holds(*time);
  };
  const Uuid& id = decoded.id;
  const Kind marked = detail::marked_kind(id);
  std::vector<Reading> readings;
  if (decoded.form == Form::ulid && (marked == Kind::v7 || marked == Kind::v4)) {
    readings.push_back(make_reading(marked, Layout::rfc, Confidence::possible, id));
  }
  // A version and a plausible time together are rare enough by chance to settle it.
  if (is_plausible(id.timestamp()) || identity.kind == Kind::type_id) {
    return readings;
  }
  for (const Layout layout : {Layout::dotnet, Layout::mysql_swap, Layout::sqlserver}) {
    const Result<Uuid> undone = undo_layout(id, layout);
    const Kind kind = undone ? detail::marked_kind(*undone) : Kind::unknown;
    if (undone && is_plausible(undone->timestamp())) {
      const bool likely = identity.kind != Kind::ulid && (kind == Kind::v7 || marked != Kind::v4);
      readings.push_back(
          make_reading(kind, layout, likely ? Confidence::likely : Confidence::possible, *undone));
    } else if (undone && kind == Kind::v4 && identity.kind == Kind::unknown) {
      readings.push_back(make_reading(kind, layout, Confidence::possible, *undone));
    }
  }
  if (identity.kind != Kind::ulid && is_plausible(to_ulid(id).timestamp())) {
    readings.push_back(make_reading(Kind::ulid, Layout::rfc, Confidence::possible, id));
  }
  std::ranges::sort(readings, {}, [](const Reading& reading) {
    return std::pair(reading.confidence, reading.layout);
  });
  return readings;
}

std::vector<Disclosure> disclosures_of(const Inspection& inspection) {
  const Identity& identity = inspection.identity;
  std::vector<Disclosure> reveals;
  if (identity.kind == Kind::integer) {
    reveals.push_back(
        {Leak::sequence,
         "if it is an auto-increment key, how many rows came before, and its neighbours"});
  }
  if (!identity.decoded) {
    return reveals;
  }
  if (identity.time) {
    reveals.push_back({Leak::creation_time, identity.time_decimals == 3
                                                ? "its creation time, to the millisecond"
                                                : "its creation time, to 100 nanoseconds"});
  } else if (std::ranges::any_of(inspection.readings, [](const Reading& reading) {
               return reading.time && reading.confidence == Confidence::likely;
             })) {
    reveals.push_back({Leak::creation_time, "its creation time, if the likely reading is right"});
  }
  const Uuid& id = identity.decoded->id;
  const Kind kind = identity.kind == Kind::type_id ? detail::marked_kind(id) : identity.kind;
  // A random node sets the multicast bit, which no network card's address has.
  if ((kind == Kind::v1 || kind == Kind::v6) && (id.bytes()[10] & 1U) == 0) {
    reveals.push_back({Leak::mac_address,
                       "the MAC address of the machine that made it, " + detail::node_text(id)});
  }
  if (kind == Kind::v3 || kind == Kind::v5) {
    reveals.push_back({Leak::name, "the name it was made from, to anyone who can guess it"});
  }
  if (!identity.decoded->prefix.empty()) {
    reveals.push_back({Leak::type, "the type of record"});
  }
  return reveals;
}

std::string note_on_marks(const Uuid& id) {
  if (id.variant() != Variant::rfc) {
    return "Its variant bits (" + std::string(name_of(id.variant())) +
           ") are not those of RFC 9562";
  }
  return id.version() == 2 ? "Its version, 2, is that of the long disused DCE Security UUIDs"
                           : "RFC 9562 has no version " + std::to_string(id.version());
}

std::vector<std::string> notes_on(const Identity& identity, std::string_view text, Timestamp now) {
  std::vector<std::string> notes;
  if (identity.kind == Kind::nanoid) {
    notes.push_back(
        "Nothing marks a Nano ID: this only has the look of one. In the default "
        "alphabet, " +
        std::to_string(text.size()) + " symbols hold " + std::to_string(6 * text.size()) +
        " random bits.");
    if (text.size() == 22) {
      notes.emplace_back(
          "A UUID in base64url or base58 has 22 symbols too; name the form to read it.");
    }
  }
  if (identity.decoded && identity.kind == Kind::unknown) {
    notes.push_back(note_on_marks(identity.decoded->id) + ".");
  }
  if (identity.decoded && identity.confidence == Confidence::likely) {
    notes.push_back(note_on_marks(identity.decoded->id) +
                    ", and it starts with a plausible time, so it is probably a ULID.");
  }
  if (identity.time > detail::plausible_times(now).last) {
    notes.emplace_back("Its time lies in the future: a wrong clock, or bits that are not a time.");
  }
  return notes;
}

void add_spellings(Inspection& inspection, const Decoded& decoded) {
  const Uuid& id = decoded.id;
  const std::string prefix = decoded.prefix.empty() ? "" : std::string(decoded.prefix) + '_';
  const auto spell = [&](Form form) {
    return (form == Form::type_id ? prefix : "") + encode(id, form);
  };
  const bool crockford = decoded.form == Form::ulid || decoded.form == Form::type_id;
  inspection.text = spell(crockford ? decoded.form : Form::uuid);
  for (std::size_t i = 0; i < names<Form>.size(); ++i) {
    inspection.forms.push_back({static_cast<Form>(i), spell(static_cast<Form>(i))});
  }
  for (const Layout layout : {Layout::dotnet, Layout::mysql_swap, Layout::sqlserver}) {
    if (const Result<Uuid> stored = apply_layout(id, layout)) {
      const Form form = layout == Layout::sqlserver ? Form::uuid : Form::hex;
      inspection.layouts.push_back({layout, encode(*stored, form)});
    }
  }
}

}  // namespace

Result<Inspection> inspect(std::string_view text, Timestamp now, const InspectOptions& options) {
  const Result<Identity> identity = identify(text, now, options);
  if (!identity) {
    return identity.error();
  }
  Inspection inspection{*identity,
                        std::string(kind_titles[static_cast<std::size_t>(identity->kind)]),
                        std::string(text)};
  if (const auto time = identity->time) {
    inspection.time = detail::to_iso8601(*time, identity->time_decimals);
  }
  if (const auto decoded = identity->decoded) {
    add_spellings(inspection, *decoded);
    inspection.readings = other_readings(*identity, *decoded, now);
    if (identity->kind != Kind::ulid) {
      inspection.variant = decoded->id.variant();
    }
    if (inspection.variant == Variant::rfc) {
      inspection.version = decoded->id.version();
    }
  }
  inspection.fields = detail::fields_of(*identity, inspection.text);
  inspection.reveals = disclosures_of(inspection);
  inspection.notes = notes_on(*identity, text, now);
  return inspection;
}

}  // namespace idmill
