#include "idmill/inspect.hpp"

#include <algorithm>
#include <iterator>

#include "analysis/inspect/disclosures.hpp"
#include "analysis/inspect/fields.hpp"
#include "analysis/inspect/readings.hpp"
#include "analysis/plausible.hpp"
#include "text/iso8601.hpp"

namespace idmill {
namespace {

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
  const bool likely = identity.confidence == Confidence::likely;
  if (identity.kind == Kind::nanoid && likely) {
    notes.push_back(
        "Nothing marks a Nano ID: this only has the look of one. In the default "
        "alphabet, " +
        std::to_string(text.size()) + " symbols hold " + std::to_string(6 * text.size()) +
        " random bits.");
    if (text.size() == 22) {
      notes.emplace_back(
          "A UUID in base64url or base58 has 22 symbols too; name the form to read it.");
    } else if (const auto base58 = decode(text, {.form = Form::base58});
               base58 && detail::is_dated_uuid(base58->id, now)) {
      notes.emplace_back(
          "It is also base58 for a UUID with a plausible time; name the form to read it.");
    }
  }
  if (identity.value && likely) {
    notes.push_back(std::string("Nothing marks this kind: it has the look of one") +
                    (identity.time ? ", and a plausible time." : ", as other random text may."));
  }
  if (identity.decoded && identity.kind == Kind::unknown) {
    notes.push_back(note_on_marks(identity.decoded->id) + ".");
  }
  if (identity.decoded && likely && identity.kind == Kind::ulid) {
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
  for (std::size_t i = 0; i < names<Layout>.size(); ++i) {
    const auto layout = static_cast<Layout>(i);
    if (const Result<Uuid> stored = apply_layout(id, layout); stored && layout != Layout::rfc) {
      const Form form = layout == Layout::sqlserver ? Form::uuid : Form::hex;
      inspection.layouts.push_back({layout, encode(*stored, form)});
    }
  }
}

void describe_128_bits(Inspection& inspection, const Decoded& decoded, Timestamp now,
                       const InspectOptions& options) {
  const Identity& identity = inspection.identity;
  add_spellings(inspection, decoded);
  if (detail::layout_was_guessed(identity, options)) {
    const Decoded written{*apply_layout(decoded.id, identity.layout), decoded.form};
    inspection.title += "," + std::string(detail::layout_phrase(identity.layout));
    inspection.readings = detail::other_readings(written, now);
    inspection.notes.push_back(inspection.readings.front().explanation +
                               " It is shown so. Name a layout to settle it.");
    inspection.readings.front() = detail::reading_as_written(written, now);
  } else {
    inspection.readings = detail::other_readings(decoded, now);
  }
  if (identity.kind != Kind::ulid) {
    inspection.variant = decoded.id.variant();
  }
  if (inspection.variant == Variant::rfc) {
    inspection.version = decoded.id.version();
  }
}

}  // namespace

Result<Inspection> inspect(std::string_view text, Timestamp now, const InspectOptions& options) {
  const Result<Identity> identity = identify(text, now, options);
  if (!identity) {
    return identity.error();
  }
  const detail::Family family = options.kind && identity->value ? *detail::family_of(*options.kind)
                                                                : detail::family_of(identity->kind);
  Inspection inspection{*identity, std::string(family.title), std::string(text)};
  if (const auto time = identity->time) {
    inspection.time = detail::to_iso8601(*time, identity->time_decimals);
  }
  if (const auto decoded = identity->decoded) {
    describe_128_bits(inspection, *decoded, now, options);
  } else if (const auto value = identity->value) {
    inspection.text = value->to_string();
  }
  if (!identity->time && (family.numeric || family.kind == Kind::integer)) {
    inspection.readings = detail::number_readings(text, !family.numeric, now);
  }
  inspection.fields = detail::fields_of(*identity, family, inspection.text);
  detail::add_disclosures(inspection, family);
  std::ranges::move(notes_on(*identity, text, now), std::back_inserter(inspection.notes));
  return inspection;
}

}  // namespace idmill
