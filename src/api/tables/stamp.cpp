#include "api/tables/stamp.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/column_names.hpp"
#include "analysis/scan/cell_values.hpp"
#include "api/id_fields.hpp"
#include "api/tables/table_fields.hpp"
#include "families/family.hpp"
#include "tables/csv_record.hpp"
#include "tables/lines.hpp"

namespace idmill::api {
namespace {

using tables::Row;

constexpr auto ticks_of_units = std::to_array<PreciseTime::duration>(
    {std::chrono::seconds(1), std::chrono::milliseconds(1), std::chrono::microseconds(1)});

constexpr std::size_t most_held_input = std::size_t{256} << 20;

TimeHints read_time_hints(Fields& fields) {
  TimeHints hints{.order = fields.choice<DateOrder>("date_order")};
  const std::vector<std::string_view> units = time_units();
  if (const auto unit = fields.word("time_unit", units)) {
    hints.tick =
        ticks_of_units[static_cast<std::size_t>(std::ranges::find(units, *unit) - units.begin())];
    fields.refuse({"flavor", "epoch"}, "cannot be used with " + fields.label("time_unit"));
  }
  KindSpec spec{Kind::snowflake, fields.choice<Flavor>("flavor")};
  if (const auto epoch = fields.time("epoch")) {
    spec.epoch = to_timestamp(*epoch);
  }
  if ((spec.flavor || spec.epoch) && fields.take("epoch", detail::family_of(spec))) {
    hints.snowflake = spec;
  }
  return hints;
}

void read_source(Fields& fields, StampRequest& request) {
  const detail::Family& family = detail::family_of(request.ids.making.kind);
  const std::string kind(family.name());
  if (!fields.has("time_from")) {
    fields.refuse({"time_unit", "date_order", "flavor", "epoch"},
                  "needs " + fields.label("time_from"));
  }
  if (is_name_based(family.kind)) {
    fields.refuse({"time_from", "seed"}, "does not apply to " + kind);
    request.source = fields.required("name_from");
    request.ids.making.name_space =
        fields.read("namespace", read_namespace).value_or(namespaces::url);
    request.ids.source = RowIdRequest::Source::name;
    return;
  }
  fields.refuse({"name_from", "namespace"}, "does not apply to " + kind);
  if (!fields.has("time_from")) {
    return;
  }
  if (!takes_time_of_row(family.kind)) {
    fields.refuse({"time_from"}, "needs a v7, a ULID, a TypeID or a sqlserver id, not " + kind);
  }
  request.source = fields.required("time_from");
  request.ids.source = RowIdRequest::Source::time;
  request.ids.times = read_time_hints(fields);
}

NewRequest read_making(Fields& fields) {
  const Kind usual_kind = fields.has("name_from") ? Kind::v5 : Kind::v7;
  NewRequest making{.kind = fields.choice<Kind>("kind", kinds_stamped()).value_or(usual_kind)};
  const std::string kind(name_of(making.kind));
  if (!detail::family_of(making.kind).form) {
    fields.refuse({"to"}, "does not apply to " + kind);
  }
  making.form = fields.choice<Form>("to").value_or(usual_form(making.kind));
  if (making.form != Form::type_id) {
    fields.refuse({"prefix"}, "applies only to a TypeID");
  }
  if (making.kind != Kind::nanoid) {
    fields.refuse({"length"}, "does not apply to " + kind);
  }
  making.prefix = read_prefix(fields).value_or("");
  making.length = read_length(fields).value_or(default_nanoid_length);
  making.seed = fields.count("seed");
  return making;
}

Failure does_not_fit(std::string reason) { return {Errc::invalid_argument, std::move(reason)}; }

}  // namespace

std::vector<std::string_view> kinds_stamped() {
  std::vector<std::string_view> kinds = detail::kind_names(
      [](const detail::Family& family) { return family.generated && !family.numeric; });
  // It names no version, and so takes the default.
  kinds.emplace_back("uuid");
  return kinds;
}

std::vector<std::string_view> time_units() { return {"s", "ms", "us"}; }

StampRequest read_stamp(Fields& fields) {
  StampRequest request{.column = std::string(fields.required("column")),
                       .ids = {read_making(fields)},
                       .hints = read_table_hints(fields)};
  if (request.column.empty()) {
    fields.refuse({"column"}, "needs a name");
  }
  read_source(fields, request);
  if (!request.source.empty()) {
    request.hints.names = {request.source};
  }
  return request;
}

Stamper::Stamper(const StampRequest& request, Output output)
    : request_(request),
      output_(std::move(output)),
      ids_(request.ids),
      reader_(request.hints, [this](const Row& row) { take(row); }),
      json_key_(Json(request.column).dump(-1, ' ', false, Json::error_handler_t::replace) + ':') {
  if (request.ids.source == RowIdRequest::Source::time) {
    survey_.emplace(request.hints, [this](const Row& row) { survey(row); });
  }
}

bool Stamper::feed(std::string_view block) {
  if (!survey_) {
    reader_.feed(block);
    flush();
  } else {
    held_ += block;
    survey_->feed(block);
    if (!ids_.times().wants_more() || survey_->failure() || held_.size() > most_held_input) {
      end_survey();
    }
  }
  return !failure_ && !reader_.failure();
}

void Stamper::survey(const Row& row) {
  if (survey_ && row.role == Row::Role::data && row.fault.empty() && ids_.times().wants_more()) {
    ids_.times().survey(detail::cell_text(source_in(row, survey_->schema())), row.line);
  }
}

void Stamper::end_survey() {
  constexpr std::size_t step = std::size_t{64} << 10;
  survey_.reset();
  failure_ = ids_.times().end_survey();
  if (failure_) {
    failure_->reason.insert(0, request_.source + ": ");
  }
  const std::string held = std::exchange(held_, {});
  for (std::size_t at = 0; at < held.size() && !failure_; at += step) {
    reader_.feed(std::string_view(held).substr(at, step));
    flush();
  }
}

std::string_view Stamper::source_in(const Row& row, const tables::Schema& schema) {
  source_ = source_ ? source_ : tables::find_column(schema, request_.source);
  const auto cell = std::ranges::find(row.cells, source_, &tables::Cell::column);
  return cell == row.cells.end() ? "" : cell->text;
}

std::optional<Failure> Stamper::finish() {
  if (survey_) {
    survey_->finish();
    end_survey();
  }
  reader_.finish();
  if (!is_started_ && !failure_ && !reader_.failure()) {
    return Failure{Errc::io_failure, "the input has no rows"};
  }
  flush();
  std::optional<Failure> failure = failure_ ? failure_ : reader_.failure();
  if (failure && is_started_) {
    failure->reason += "\nThe output is incomplete.";
  }
  return failure;
}

void Stamper::flush() {
  if (is_started_ && !pending_.empty()) {
    output_.text(pending_);
    pending_.clear();
  }
}

std::optional<Failure> Stamper::misfit(const Row& first) {
  const tables::Schema& schema = reader_.schema();
  if (schema.format == tables::Format::sql) {
    return does_not_fit("this is SQL; only CSV and JSON lines can be stamped");
  }
  const bool is_csv = schema.format == tables::Format::csv;
  if (is_csv && first.role != Row::Role::header && !request_.hints.header_line) {
    return does_not_fit("line " + std::to_string(first.line) +
                        " holds data, and no header comes before it; give the header's line with "
                        "--header-line, or 0 for a file with none");
  }
  // One indented object is more likely a wrapper of the rows than a row. An array's bracket is
  // still pending.
  if (!is_csv && tables::line_feeds_in(tables::without_blanks(first.raw)) > 0 &&
      pending_.find('[') == std::string::npos) {
    return does_not_fit("this is JSON, but not one object a line; `jq -c` writes that");
  }
  for (const tables::ColumnName& column : schema.columns) {
    // Databases take a header's names in any case.
    if (column.name == request_.column ||
        (is_csv && detail::same_name(column.name, request_.column))) {
      return does_not_fit("there is a column '" + request_.column + "' already");
    }
  }
  source_ = tables::find_column(schema, request_.source);
  // A later line of JSON may still have it.
  if (request_.ids.source != RowIdRequest::Source::none && !source_ && is_csv) {
    return tables::no_such_column(schema, request_.source);
  }
  return std::nullopt;
}

void Stamper::take(const Row& row) {
  if (!is_started_ && !failure_ && (row.role == Row::Role::header || row.role == Row::Role::data)) {
    failure_ = misfit(row);
    is_started_ = !failure_;
    pending_.insert(0, reader_.had_byte_order_mark() ? tables::byte_order_mark : "");
  }
  if (failure_) {
    return;
  }
  reader_.schema().format == tables::Format::csv ? write_csv(row) : write_json_line(row);
}

std::string_view Stamper::id_for(const Row& row) {
  if (!row.fault.empty()) {
    output_.problem({row.line, std::string(row.fault)});
    return {};
  }
  const bool has_source = request_.ids.source != RowIdRequest::Source::none;
  const Result<std::string_view> id = ids_.next(has_source ? source_in(row, reader_.schema()) : "");
  if (id.error().code == Errc::entropy_failure) {
    failure_ = id.error();
  } else if (!id) {
    output_.problem({row.line, request_.source + ": " + id.error().reason});
  }
  return id ? *id : std::string_view();
}

void Stamper::write_csv(const Row& row) {
  using enum Row::Role;
  if (row.role == header) {
    pending_ += tables::csv_field(request_.column);
  } else if (row.role == data) {
    pending_ += id_for(row);
  } else if (row.role == other && is_started_) {
    output_.problem({row.line, "it looks like a comment, a ruled line or a count of rows"});
  }
  if (row.role == header || row.role == data || row.role == hollow) {
    pending_ += reader_.schema().separator.value_or(',');
  }
  pending_ += row.raw;
}

void Stamper::write_json_line(const Row& row) {
  const auto& columns = reader_.schema().columns;
  const bool has_it = std::ranges::any_of(row.cells, [&](const tables::Cell& cell) {
    return columns[cell.column].name == request_.column;
  });
  if (has_it) {
    output_.problem({row.line, "it has a key '" + request_.column + "' already"});
  }
  const std::string_view id = row.role == Row::Role::data && !has_it ? id_for(row) : "";
  if (row.role != Row::Role::data || has_it || !row.fault.empty()) {
    pending_ += row.raw;
    return;
  }
  const std::string_view rest = row.raw.substr(row.raw.find('{') + 1);
  pending_.append(row.raw.substr(0, row.raw.size() - rest.size())).append(json_key_);
  id.empty() ? pending_.append("null") : pending_.append("\"").append(id).append("\"");
  pending_.append(tables::without_blanks(rest).starts_with('}') ? "" : ",").append(rest);
}

Json stamped_json(std::string_view output, const std::vector<StampProblem>& problems) {
  Json json{{"output", output}, {"problems", Json::array()}};
  for (const auto& [line, reason] : problems) {
    json["problems"].push_back({{"line", line}, {"reason", reason}});
  }
  return json;
}

Result<Json> answer_stamp(Fields& fields) {
  const std::string_view input = fields.required("input");
  const StampRequest request = read_stamp(fields);
  if (!fields.finish()) {
    return fields.failure();
  }
  std::string output;
  std::vector<StampProblem> problems;
  Stamper stamper(request, {[&](std::string_view text) { output += text; },
                            [&](const StampProblem& problem) { problems.push_back(problem); }});
  stamper.feed(input);
  if (const auto failure = stamper.finish()) {
    return *failure;
  }
  return stamped_json(output, problems);
}

}  // namespace idmill::api
