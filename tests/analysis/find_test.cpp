#include "idmill/find.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <regex>
#include <string>
#include <utility>
#include <vector>

#include "analysis/populations.hpp"
#include "families/family.hpp"
#include "families/samples.hpp"

namespace idmill::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The text with $U, $L, $H and $l standing for one id as a UUID, a ULID, hex and a small ULID.
std::string with_ids(std::string_view pattern) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '$') {
      text += pattern[i];
      continue;
    }
    constexpr std::array forms{Form::uuid, Form::ulid, Form::hex, Form::type_id};
    text += encode("0193a5c2-7e10-7abc-9def-0123456789ab"_uuid,
                   forms.at(std::string_view("ULHl").find(pattern[++i])));
  }
  return text;
}

std::vector<std::string> ids_in(std::string_view text, const FindOptions& options = {}) {
  std::vector<std::string> ids;
  for (auto found = find_id(text, 0, options); found;) {
    ids.emplace_back(found->text);
    const auto end = static_cast<std::size_t>(found->text.end() - text.begin());
    found = find_id(text, end, options);
  }
  return ids;
}

struct Streamed {
  std::string text;
  std::vector<std::string> ids;
};

Streamed stream_in_blocks(std::string_view text, std::size_t size, const FindOptions& options) {
  Streamed seen;
  IdFinder finder(options);
  const auto drain = [&] {
    while (const auto piece = finder.next()) {
      seen.text += piece->before;
      if (piece->id) {
        seen.text += piece->id->text;
        seen.ids.emplace_back(piece->id->text);
      }
    }
  };
  for (std::size_t at = 0; at < text.size(); at += size) {
    finder.feed(text.substr(at, size));
    drain();
  }
  finder.finish();
  drain();
  return seen;
}

}  // namespace

TEST(Find, FindsAnIdThatStandsAlone) {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"$U", "$U"},
      {"GET /orders/$U?x=1", "$U"},
      {"{$U}", "$U"},
      {"req-$U.png", "$U"},
      {"订单$L。", "$L"},
      {"\"$l\",", "$l"},
      {"<urn:uuid:$U>", "urn:uuid:$U"},
      {"burn:uuid:$U", "$U"},
      {"(0x$H,", "0x$H"},
      {"a\\x$H", "\\x$H"},
      {"1\t\\\\x$H", "\\\\x$H"},
      {"by api_key_$l.", "api_key_$l"},
      {"first\\n$U", "$U"},
      {"first\\nuser_$l", "user_$l"},
      {"%22$L%22", "$L"},
      {"\x1b[1;32m$U\x1b[0m", "$U"}};
  for (const auto& [text, id] : cases) {
    EXPECT_THAT(ids_in(with_ids(text)), ElementsAre(with_ids(id))) << text;
    EXPECT_EQ(find_id(with_ids(text)).value_or(FoundId{}).decoded.id, Uuid::parse(with_ids("$U")));
    EXPECT_TRUE(decode(with_ids(id))) << "what is found must be readable alone: " << id;
  }
}

TEST(Find, PassesOverLongerTokensAndLookAlikes) {
  for (const std::string_view text : {"a$U",
                                      "$U0",
                                      "$Ug",
                                      "_$U",
                                      "$U_",
                                      "$L$L",
                                      "0$L",
                                      "$Lx",
                                      "order_$L",
                                      "_user_$l",
                                      "User_$l",
                                      "user__$l",
                                      "$H",
                                      "0x$H00",
                                      "00x$H",
                                      "%41$U",
                                      "abcdefghjkmnpqrstvwxyzabcd",
                                      "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
                                      "61109010140000071219812874",
                                      "01JEJW4ZGGFAY9vvr14d2pf2db",
                                      "81JEJW4ZGGFAY9VVR14D2PF2DB",
                                      "0193a5c-27e10-7abc-9def-0123456789ab",
                                      "0193a5c2-7e10-7abc-9def-0123456789a"}) {
    EXPECT_THAT(ids_in(' ' + with_ids(text)), IsEmpty()) << text;
  }
  EXPECT_THAT(ids_in(std::string(63, 'a') + with_ids("_$l")), testing::SizeIs(1));
  EXPECT_THAT(ids_in(std::string(64, 'a') + with_ids("_$l")), IsEmpty());
}

TEST(Find, ANamedFormIsTheOnlyOne) {
  const std::string text = with_ids("$U {$U} $L $H user_$l");
  EXPECT_THAT(ids_in(text, {Form::hex}), ElementsAre(with_ids("$H")));
  EXPECT_THAT(ids_in(text, {Form::braced}), ElementsAre(with_ids("{$U}")));
  EXPECT_THAT(ids_in(text, {Form::ulid}), ElementsAre(with_ids("$L")));
  EXPECT_THAT(ids_in(text, {Form::type_id}), ElementsAre(with_ids("user_$l")));
  EXPECT_THAT(ids_in(text, {Form::base64}), IsEmpty());
  EXPECT_THAT(ids_in(text, {.bare_hex = true}), testing::SizeIs(5));
}

TEST(Find, BracesBelongToAUuidOnRequest) {
  EXPECT_THAT(ids_in(with_ids("{$U} {$U,$L}"), {.braces = true}),
              ElementsAre(with_ids("{$U}"), with_ids("$U"), with_ids("$L")));
  EXPECT_THAT(ids_in(with_ids("{$U}"), {.form = Form::ulid, .braces = true}), IsEmpty());
}

TEST(Find, BlocksOfAnySizeGiveTheSameIdsAndEveryByte) {
  const std::vector<std::string> parts{"$U",
                                       "$L",
                                       "$H",
                                       "$l",
                                       "0x",
                                       "\\x",
                                       "\\",
                                       "\\n",
                                       "urn:uuid:",
                                       "user_",
                                       "{",
                                       "}",
                                       " ",
                                       " ",
                                       "\n",
                                       "-",
                                       "-",
                                       "%2F",
                                       "\x1b[32m",
                                       "a",
                                       "\xff",
                                       std::string(1, '\0'),
                                       std::string(62, 'p') + '_',
                                       std::string(150, '-')};
  Population random(1);
  std::string text;
  for (int i = 0; i < 1500; ++i) {
    text += with_ids(parts[random.below(parts.size())]);
  }
  for (const FindOptions& options :
       {FindOptions{.bare_hex = true}, FindOptions{Form::braced}, FindOptions{.braces = true}}) {
    const std::string whole = text + with_ids(" {$U}");
    const std::vector<std::string> expected = ids_in(whole, options);
    ASSERT_FALSE(expected.empty());
    for (const std::size_t size : {1U, 2U, 7U, 36U, 127U, 129U, 4096U}) {
      const Streamed seen = stream_in_blocks(whole, size, options);
      EXPECT_EQ(seen.text, whole) << size;
      EXPECT_EQ(seen.ids, expected) << size;
    }
  }
}

TEST(Find, AWholeLineIsNotHeldBack) {
  IdFinder finder;
  finder.feed(with_ids("id=$U\n"));
  EXPECT_TRUE(finder.next().value_or(IdFinder::Piece{}).id);
  EXPECT_EQ(finder.next().value_or(IdFinder::Piece{}).before, "\n");
}

const FindOptions everything{.embedded = true, .other_kinds = OtherKinds{sample_now}};

/// Also checks that a stream gives the same, wherever it is cut.
std::vector<std::string> ids_however_cut(const std::string& text, const FindOptions& options) {
  const std::vector<std::string> ids = ids_in(text, options);
  for (const std::size_t size : {1U, 2U, 7U, 50U, 300U}) {
    const Streamed seen = stream_in_blocks(text, size, options);
    EXPECT_EQ(seen.text, text);
    EXPECT_EQ(seen.ids, ids) << size << ' ' << text;
  }
  return ids;
}

TEST(Find, TakesAnEmbeddedUuidOnlyWhenAsked) {
  const std::string id = with_ids("$U");
  for (const std::string hyphen : {"-", "_", "%2D", "%2d", "%252D"}) {
    const std::string written = std::regex_replace(id, std::regex("-"), hyphen);
    for (const auto& [before, after] : {std::pair("kubepods-pod", ".slice"),
                                        {"a_", "_invoice.pdf"},
                                        {"%257B", "%257D"},
                                        {"/", "default"}}) {
      const std::string text = before + written + after;
      EXPECT_THAT(ids_however_cut(text, {.embedded = true}), ElementsAre(written));
      EXPECT_EQ(find_id(text, 0, {.embedded = true}).value_or(FoundId()).decoded.id.to_string(),
                id);
      EXPECT_THAT(ids_in(text), IsEmpty());
    }
  }
  EXPECT_FALSE(find_id(id, 0, {.embedded = true}).value_or(FoundId{.embedded = true}).embedded);
  // Nothing says which digit of a group is the one too many.
  EXPECT_THAT(ids_however_cut(with_ids("f$U $U0"), {.embedded = true}), IsEmpty());
}

TEST(Find, TakesAUuidInMongoDbsBinary) {
  const std::string data = "AZOlwn4Qerye/wEj+WeJqw==";
  const std::string padding(600, ' ');
  for (const char* object :
       {R"({"$binary":{"base64":"@","subType":"04"}})",
        R"({"$binary": {"subType": "3", "base64": "@"}})",
        "{\n    \"$binary\": {\n      \"base64\": \"@\",\n      \"subType\": \"03\"\n    }",
        R"({ "$binary" : "@", "$type" : "03" })", R"x({ "_id" : BinData(4,"@") })x",
        R"x("new BinData(3, \"@\")")x", "{ _id: Binary.createFromBase64('@', 3) }",
        R"("{""$binary"":{""base64"":""@"",""subType"":""04""}}")"}) {
    const std::string text = std::regex_replace(object, std::regex("@"), data);
    const std::string twice = std::string(text).append(with_ids("$U")).append(padding).append(text);
    EXPECT_THAT(ids_however_cut(twice, everything), ElementsAre(data, with_ids("$U"), data));
    EXPECT_THAT(ids_in(text), IsEmpty());
  }
  const std::string escaped = R"(AZOlwn4Qerye\/wEj\u002BWeJqw\u003d\u003d)";
  const std::string text = R"({"$binary":")" + escaped + R"(","$type":"04"})";
  EXPECT_THAT(ids_however_cut(text, everything), ElementsAre(escaped));
  EXPECT_EQ(find_id(text, 0, everything).value_or(FoundId()).decoded.id,
            decode(data, {Form::base64})->id);
  // Subtype 5 is an MD5 digest.
  EXPECT_THAT(ids_in("BinData(5, '" + data + "')", everything), IsEmpty());
  EXPECT_THAT(ids_in(R"({"$binary":{"base64":")" + data + R"(","subType":"05"}})", everything),
              IsEmpty());
}

TEST(Find, TakesOtherKindsThatStandOutOrAreNamed) {
  std::string text = with_ids("$U 1042 0.1428256327225840115\n");
  std::vector<std::string> standing_out{with_ids("$U")};
  for (const FamilySample& sample : family_samples) {
    text += "GET /orders/" + std::string(sample.text) + "/items\n";
    if (detail::family_of(sample.spec.kind).stands_out) {
      standing_out.emplace_back(sample.text);
    }
  }
  EXPECT_EQ(ids_however_cut(text, everything), standing_out);
  EXPECT_THAT(ids_in(text), ElementsAre(with_ids("$U")));
  for (const FamilySample& sample : family_samples) {
    const auto ids = ids_however_cut(text, {.other_kinds = OtherKinds{sample_now, sample.spec}});
    EXPECT_EQ(std::ranges::count(ids, sample.text), 1) << sample.text;
    EXPECT_THAT(ids, testing::Not(testing::Contains(testing::AnyOf("1042", with_ids("$U")))));
  }
  EXPECT_THAT(ids_however_cut("user_348RXYBrImpeSdNJgW70OZ6jmC8", everything),
              ElementsAre("348RXYBrImpeSdNJgW70OZ6jmC8"));
}

TEST(Find, SeesNoOtherKindInBase64) {
  Population population(1);
  EXPECT_THAT(ids_in(population.nanoid(100'000), {.other_kinds = OtherKinds{sample_now}}),
              IsEmpty());
  EXPECT_THAT(
      ids_however_cut("QUJDREVGR0g+348RXYBrImpeSdNJgW70OZ6jmC8 348RXYBrImpeSdNJgW70OZ6jmC8=",
                      everything),
      IsEmpty());
}

}  // namespace idmill::test
