#include "idmill/form.hpp"

#include <string>
#include <vector>

#include "idmill/print.hpp"
#include "support/failure.hpp"
#include "text/iso8601.hpp"

namespace idmill {
namespace {

using test::is_failure;

constexpr Uuid form_sample = "0193a5c2-7e10-7abc-9def-0123456789ab"_uuid;

struct Spelling {
  Form form;
  std::string_view sample;
  std::string_view nil;
  std::string_view max;
};

// The base64, base58 and decimal values were computed with Python's base64 module and integers.
constexpr auto spellings = std::to_array<Spelling>({
    {Form::uuid, "0193a5c2-7e10-7abc-9def-0123456789ab", "00000000-0000-0000-0000-000000000000",
     "ffffffff-ffff-ffff-ffff-ffffffffffff"},
    {Form::ulid, "01JEJW4ZGGFAY9VVR14D2PF2DB", "00000000000000000000000000",
     "7ZZZZZZZZZZZZZZZZZZZZZZZZZ"},
    {Form::hex, "0193a5c27e107abc9def0123456789ab", "00000000000000000000000000000000",
     "ffffffffffffffffffffffffffffffff"},
    {Form::braced, "{0193a5c2-7e10-7abc-9def-0123456789ab}",
     "{00000000-0000-0000-0000-000000000000}", "{ffffffff-ffff-ffff-ffff-ffffffffffff}"},
    {Form::urn, "urn:uuid:0193a5c2-7e10-7abc-9def-0123456789ab",
     "urn:uuid:00000000-0000-0000-0000-000000000000",
     "urn:uuid:ffffffff-ffff-ffff-ffff-ffffffffffff"},
    {Form::base64,
     "AZOlwn4Qeryd7wEjRWeJqw==", "AAAAAAAAAAAAAAAAAAAAAA==", "/////////////////////w=="},
    {Form::base64url, "AZOlwn4Qeryd7wEjRWeJqw", "AAAAAAAAAAAAAAAAAAAAAA", "_____________________w"},
    {Form::base58, "1CHz1BAak2foD7hs9bPuFY", "1111111111111111111111", "YcVfxkQb6JRzqk5kF2tNLv"},
    {Form::integer, "2095857640852699485881659179282172331", "0",
     "340282366920938463463374607431768211455"},
    {Form::type_id, "01jejw4zggfay9vvr14d2pf2db", "00000000000000000000000000",
     "7zzzzzzzzzzzzzzzzzzzzzzzzz"},
});

TEST(Form, WritesAndReadsEachOne) {
  ASSERT_EQ(spellings.size(), names<Form>.size());
  for (const Spelling& spelling : spellings) {
    for (const auto& [id, text] : {std::pair(form_sample, spelling.sample),
                                   {Uuid::nil(), spelling.nil},
                                   {Uuid::max(), spelling.max}}) {
      EXPECT_EQ(encode(id, spelling.form), text);
      EXPECT_EQ(decode(text, {spelling.form})->id, id) << text;
    }
  }
}

TEST(Form, IsRecognisedOnlyWhereItsShapeIsUnambiguous) {
  for (const auto& [text, form] : std::vector<std::pair<std::string_view, Form>>{
           {"0193A5C2-7E10-7ABC-9DEF-0123456789AB", Form::uuid},
           {"0193a5c27e107abc9def0123456789ab", Form::hex},
           {"0x0193A5C27E107ABC9DEF0123456789AB", Form::hex},
           {"\\x0193a5c27e107abc9def0123456789ab", Form::hex},
           {"\\\\x0193a5c27e107abc9def0123456789ab", Form::hex},
           {"{0193a5c2-7e10-7abc-9def-0123456789ab}", Form::braced},
           {"URN:UUID:0193a5c2-7e10-7abc-9def-0123456789ab", Form::urn},
           {"01jejw4zggfay9vvr14d2pf2db", Form::ulid},
           {"my_order_s_01jejw4zggfay9vvr14d2pf2db", Form::type_id}}) {
    EXPECT_EQ(decode(text)->id, form_sample) << text;
    EXPECT_EQ(decode(text)->form, form) << text;
  }
  EXPECT_EQ(decode("0XJEJW4ZGGFAY9VVR14D2PF2DB")->form, Form::ulid);
  for (const Form form : {Form::base64, Form::base64url, Form::base58, Form::integer}) {
    EXPECT_THAT(decode(encode(form_sample, form)).error().reason, testing::HasSubstr("named"));
  }
}

TEST(Form, SaysWhereAndWhyTextIsBad) {
  struct Bad {
    std::string_view text;
    Errc code;
    std::size_t offset;
    std::optional<Form> form;
  };
  for (const Bad& bad : std::vector<Bad>{
           {"81JEJW4ZGGFAY9VVR14D2PF2DB", Errc::value_too_large, 0},
           {"01JEJW4ZGGFAY9VVR14D2PF2D!", Errc::invalid_character, 25},
           {"01JEJW4ZGGFAY9VVR14D2PF2D_", Errc::invalid_character, 25},
           {"OLJEJW4ZGGFAY9VVR14D2PF2DB", Errc::invalid_character, 0},
           {"01JEJW4ZGGFAY9VVR14D2PF2D", Errc::invalid_length, 25},
           {"01JEJW4ZGGFAY9VVR14D2PF2DB0", Errc::invalid_length, 26},
           {"0193a5c-27e10-7abc-9def-0123456789ab", Errc::invalid_character, 7},
           {"0193a5c2-7e10-7abc-9def_0123456789ab", Errc::invalid_character, 23},
           {"0193a5c2-7e10-7abc-9def-0123456789ab0", Errc::invalid_length, 36},
           {"0193a5c2-7e10-7abc-9def-0123456789ab\n", Errc::invalid_length, 36},
           {"}0193a5c2-7e10-7abc-9def-0123456789ab{", Errc::invalid_character, 0},
           {"{0193a5c2-7e10-7abc-9def-0123456789ab", Errc::invalid_length, 37},
           {"urn:uuix:0193a5c2-7e10-7abc-9def-0123456789ab", Errc::invalid_character, 7},
           {"0x93a5c27e107abc9def0123456789ab", Errc::invalid_length, 32, Form::hex},
           {"", Errc::invalid_length, 0},
           {"", Errc::invalid_length, 0, Form::integer},
           {"-1", Errc::invalid_character, 0, Form::integer},
           {"340282366920938463463374607431768211456", Errc::value_too_large, 0, Form::integer},
           {"YcVfxkQb6JRzqk5kF2tNLw", Errc::value_too_large, 0, Form::base58},
           {"AAAAAAAAAAAAAAAAAAAAAB==", Errc::invalid_character, 21, Form::base64},
           {"AAAAAAAAAAAAAAAAAAAAAA", Errc::invalid_length, 22, Form::base64},
           {"AAAAAAAAAAAAAAAAAAAA+A", Errc::invalid_character, 20, Form::base64url}}) {
    EXPECT_THAT(decode(bad.text, {bad.form}).error(), is_failure(bad.code, bad.offset)) << bad.text;
  }
}

TEST(Form, RefusesAnyTextThatWasCutExtendedOrSpoiled) {
  for (const Spelling& spelling : spellings) {
    const std::string text(spelling.max);
    EXPECT_FALSE(decode(text + '1', {spelling.form})) << text;
    for (std::size_t at = 0; at < text.size(); ++at) {
      // Base58 that is not padded may have 21 symbols.
      EXPECT_EQ(bool(decode(text.substr(0, at), {spelling.form})),
                (spelling.form == Form::integer && at > 0) ||
                    (spelling.form == Form::base58 && at == 21));
      for (const char spoiler : {'\0', ' ', '!', '\xff'}) {
        std::string spoiled = text;
        spoiled[at] = spoiler;
        EXPECT_EQ(decode(spoiled, {spelling.form}).error().offset, at) << spoiled;
        EXPECT_FALSE(decode(spoiled)) << spoiled;
      }
    }
  }
}

// PyPI's base58 wrote these.
TEST(Form, ReadsBase58ThatIsNotPadded) {
  const auto read = [](std::string_view text) { return decode(text, {Form::base58}); };
  EXPECT_EQ(read("CHz1BAak2foD7hs9bPuFY")->id, form_sample);
  EXPECT_EQ(read("1111111111111111")->id, Uuid::nil());
  EXPECT_EQ(read("11111111111111Ldp").error().code, Errc::invalid_length);
  EXPECT_EQ(read("1111111111111Ldp")->id, "00000000-0000-0000-0000-000000010203"_uuid);
  EXPECT_EQ(read("CHz1BAak2foD7hs9bPuF").error().code, Errc::invalid_length);
}

TEST(Form, ReadsLookalikesOnlyWhenLenientAndNeverU) {
  for (const char* text : {"OLJEJW4ZGGFAY9VVR14D2PF2DB", "oijejw4zggfay9vvrl4d2pf2db"}) {
    EXPECT_FALSE(Ulid::try_parse(text));
    EXPECT_EQ(decode(text, {.lenient = true})->id, form_sample);
  }
  EXPECT_THAT(decode("01JEJW4ZGGFAY9VVR14D2PF2DU", {.lenient = true}).error(),
              is_failure(Errc::invalid_character, 25, "'U'"));
}

template <class Id>
Failure parse_failure(std::string_view text) {
  const auto error = test::thrown_by<ParseError>([text] { Id::parse(text); });
  return error ? Failure{error->code(), std::string(error->reason()), error->offset()} : Failure{};
}

TEST(Parse, ThrowsTheReasonAndOffset) {
  EXPECT_THAT(parse_failure<Ulid>("81JEJW4ZGGFAY9VVR14D2PF2DB"),
              is_failure(Errc::value_too_large, 0, "larger than 128 bits"));
  EXPECT_THAT(parse_failure<Ulid>("01JEJW4ZGGFAY9VVR14D2PF2D!"),
              is_failure(Errc::invalid_character, 25, "'!'"));
  EXPECT_THAT(parse_failure<Uuid>("0193a5c2-7e10-7abc-9def-0123456789ab\n"),
              is_failure(Errc::invalid_length, 36, "\\x0a"));
  EXPECT_THAT(parse_failure<Uuid>("0193a5c27e107abc9def0123456789ag"),
              is_failure(Errc::invalid_character, 31));
  EXPECT_THAT(parse_failure<Uuid>("0x0193a5c27e107abc9def0123456789ab"),
              is_failure(Errc::invalid_character, 1));
  EXPECT_THAT(parse_failure<Uuid>("urn:uuix:0193a5c2-7e10-7abc-9def-0123456789ab"),
              is_failure(Errc::invalid_character, 7));
  EXPECT_THAT(parse_failure<Uuid>("{"), is_failure(Errc::invalid_length, 1));
}

TEST(TypeId, KeepsItsPrefix) {
  const std::string suffix = "01jejw4zggfay9vvr14d2pf2db";
  for (const std::string& prefix : {std::string("a"), std::string("a__b"), std::string(63, 'z')}) {
    const TypeId id = TypeId::parse((prefix + '_').append(suffix));
    EXPECT_EQ(id.prefix(), prefix);
    EXPECT_EQ(id.uuid(), form_sample);
    EXPECT_EQ(id.to_string(), (prefix + '_').append(suffix));
  }
  EXPECT_EQ(TypeId::parse(suffix), *TypeId::make("", form_sample));
  EXPECT_EQ(TypeId::parse(suffix).to_string(), suffix);
}

TEST(TypeId, IsParsedStrictly) {
  const std::string suffix = "01jejw4zggfay9vvr14d2pf2db";
  for (const auto& [opening, offset] :
       std::vector<std::pair<std::string, std::size_t>>{{"_", 0},
                                                        {"_a_", 0},
                                                        {"a__", 1},
                                                        {"User_", 0},
                                                        {"a1_", 1},
                                                        {"é_", 0},
                                                        {std::string(64, 'a') + '_', 63}}) {
    EXPECT_THAT(parse_failure<TypeId>(opening + suffix), is_failure(Errc::invalid_prefix, offset));
  }
  EXPECT_THAT(parse_failure<TypeId>("a_01Jejw4zggfay9vvr14d2pf2db"),
              is_failure(Errc::invalid_character, 4, "lower case"));
  EXPECT_THAT(parse_failure<TypeId>("a_81jejw4zggfay9vvr14d2pf2db"),
              is_failure(Errc::value_too_large, 2));
  EXPECT_FALSE(decode("a_o1jejw4zggfay9vvr14d2pf2db", {.lenient = true}));
}

TEST(Iso8601, IsAsPreciseAsAskedInEveryYearAnIdHolds) {
  EXPECT_EQ(detail::to_iso8601(Timestamp()), "1970-01-01T00:00:00.000Z");
  EXPECT_EQ(detail::to_iso8601(Timestamp(), 0), "1970-01-01T00:00:00Z");
  EXPECT_EQ(detail::to_iso8601(PreciseTime(PreciseTime::duration(-1)), 7),
            "1969-12-31T23:59:59.9999999Z");
  EXPECT_EQ(detail::to_iso8601(max_timestamp, 7), "+010889-08-02T05:31:50.6550000Z");
}

}  // namespace
}  // namespace idmill
