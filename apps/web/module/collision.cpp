// The Collision panel: how the odds grow while ids are made at a steady rate.

#include "idmill/collision.hpp"

#include <cmath>

#include "common/magnitudes.hpp"
#include "operations.hpp"

namespace idmill::web {
namespace {

constexpr double tolerable_chance = 1e-6;

/// Ids that are made at a steady rate. The page's sliders keep every number in range.
struct Stream {
  IdSpace space;
  double per_second = 1;

  double chance_among(double count) const {
    return *collision_probability(space, count, per_second);
  }
};

Json milestones_json(const Stream& stream) {
  Json milestones = Json::array();
  for (const double chance : {1e-9, tolerable_chance, 0.01, 0.5}) {
    const double count = *collision_count(stream.space, chance, stream.per_second);
    milestones.push_back({{"chance", app::chance_text(chance)},
                          {"count", app::count_text(count)},
                          {"time", app::duration_text(count / stream.per_second)}});
  }
  return milestones;
}

}  // namespace

Result<Json> answer_odds_curve(Fields& fields) {
  const auto number = [&](std::string_view name) {
    return *api::read_number(fields.required(name));
  };
  const Kind kind = named_in<Kind>(fields, "kind").value_or(Kind::unknown);
  const auto symbols = static_cast<std::size_t>(number("symbols"));
  const Result<IdSpace> space =
      kind == Kind::nanoid ? nanoid_space(static_cast<std::size_t>(number("length")), symbols)
                           : id_space(kind);
  const Stream stream{*space, number("per_second")};
  const auto count_after = [&](double seconds) { return std::round(seconds * stream.per_second); };
  Json curve = Json::array();
  for (const std::string& seconds : fields.list("times")) {
    curve.push_back(stream.chance_among(count_after(*api::read_number(seconds))));
  }
  const double count = count_after(number("seconds"));
  const double chance = stream.chance_among(count);
  return Json{{"bits", app::count_text(space->bits)},
              {"per_millisecond", space->per_millisecond},
              {"count", app::count_text(count)},
              {"probability", chance},
              {"chance", count < 2 ? "0" : app::chance_text(chance)},
              {"safe_length", *nanoid_length_for(count, tolerable_chance, symbols)},
              {"milestones", milestones_json(stream)},
              {"curve", curve}};
}

}  // namespace idmill::web
