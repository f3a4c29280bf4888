#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "idmill/chars.hpp"
#include "idmill/form.hpp"
#include "idmill/type_id.hpp"
#include "text/kernels/kernel.hpp"
#include "text/reference_forms.hpp"

namespace idmill::property_test {
namespace {

/// Tries the same cases on each run. RC_PARAMS in the environment can ask for others, or more.
template <class Property>
void check(Property property) {
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr) {
    params.seed = 9562;
    params.maxSuccess = 200;
  }
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

std::size_t any_below(std::size_t end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, end));
}

/// Starts with a run of zeros or of ones, where carries and lengths go wrong.
Bytes any_bytes() {
  Bytes bytes = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Bytes>());
  if (any_below(2) == 0) {
    std::fill_n(bytes.begin(), any_below(17), any_below(2) == 0 ? 0 : 0xff);
  }
  return bytes;
}

template <class Id>
std::string any_text_near_an_id() {
  std::string text = reference::text_of(Id(any_bytes()));
  for (std::size_t edits = any_below(4) / 2 * any_below(3); edits > 0; --edits) {
    text[any_below(text.size())] = static_cast<char>(any_below(256));
  }
  char& recased = text[any_below(text.size())];
  recased = static_cast<char>(recased ^
                              (std::isalpha(static_cast<unsigned char>(recased)) != 0 ? 0x20 : 0));
  return text;
}

TEST(Property, EveryFormMatchesTheReferenceAndRoundTrips) {
  check([] {
    const Uuid id(any_bytes());
    for (std::size_t i = 0; i < names<Form>.size(); ++i) {
      const auto form = static_cast<Form>(i);
      const std::string text = encode(id, form);
      RC_ASSERT(text == reference::text_in(form, id));
      RC_ASSERT(decode(text, {.form = form})->id.bytes() == id.bytes());
    }
  });
}

TEST(Property, UnambiguousFormsAreReadWithoutBeingNamed) {
  check([] {
    const Uuid id(any_bytes());
    for (const Form form : {Form::uuid, Form::ulid, Form::hex, Form::braced, Form::urn}) {
      const std::string text = encode(id, form);
      const Decoded decoded = *decode(text);
      RC_ASSERT(decoded.id.bytes() == id.bytes());
      RC_ASSERT(static_cast<int>(decoded.form) == static_cast<int>(form));
    }
  });
}

TEST(Property, TypeIdRoundTripsWithAnyPrefix) {
  check([] {
    std::string prefix(any_below(64), 'a');
    for (std::size_t i = 0; i < prefix.size(); ++i) {
      const bool inside = i > 0 && i + 1 < prefix.size();
      prefix[i] = "abcdefghijklmnopqrstuvwxyz_"[any_below(inside ? 27 : 26)];
    }
    const Uuid id(any_bytes());
    const std::string text = TypeId::make(prefix, id)->to_string();
    RC_ASSERT(TypeId::parse(text).prefix() == prefix);
    RC_ASSERT(TypeId::parse(text).uuid().bytes() == id.bytes());
    RC_ASSERT(decode(text)->id.bytes() == id.bytes());
  });
}

TEST(Property, TextOrderEqualsByteOrder) {
  check([] {
    const Bytes a = any_bytes();
    Bytes b = any_bytes();
    std::copy_n(a.begin(), any_below(17), b.begin());
    RC_ASSERT((Uuid(a) < Uuid(b)) == (a < b));
    RC_ASSERT((Ulid(a) < Ulid(b)) == (a < b));
    for (const Form form : {Form::uuid, Form::ulid, Form::hex, Form::braced, Form::urn,
                            Form::base58, Form::type_id}) {
      RC_ASSERT((encode(Uuid(a), form) < encode(Uuid(b), form)) == (a < b));
    }
  });
}

template <class Id>
void parses_as_the_reference_does() {
  const std::size_t stride = Id::text_size + any_below(4);
  std::vector<Id> ids(any_below(7));
  std::vector<Id> expected;
  std::string records;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::string text = any_text_near_an_id<Id>();
    const std::optional<Id> id = reference::id_of<Id>(text);
    const bool agrees = Id::try_parse(text) == id;
    RC_ASSERT(agrees);
    if (id && expected.size() == i) {
      expected.push_back(*id);
    }
    records.resize(i * stride, '\n');
    records += text;
  }
  ids.resize(parse_many(records, stride, ids));
  RC_ASSERT(std::ranges::equal(ids, expected));
}

TEST(Property, UuidParsersAgreeWithTheReference) { check(&parses_as_the_reference_does<Uuid>); }

TEST(Property, UlidParsersAgreeWithTheReference) { check(&parses_as_the_reference_does<Ulid>); }

TEST(Property, NanoidSymbolsAgreeWithTheReference) {
  check([] {
    std::string alphabet(any_below(2) == 0 ? 2U << any_below(8) : 2 + any_below(255), '\0');
    const std::size_t first = any_below(256);
    for (std::size_t i = 0; i < alphabet.size(); ++i) {
      alphabet[i] = static_cast<char>(first + 7 * i);
    }
    std::vector<std::uint8_t> random(any_below(150));
    std::ranges::generate(random, [] { return static_cast<std::uint8_t>(any_below(256)); });
    std::string symbols(random.size(), '\0');
    symbols.resize(detail::encode_symbols(detail::SymbolTable(alphabet), random.data(),
                                          random.size(), symbols.data()));
    RC_ASSERT(symbols == reference::symbols_of(random, alphabet));
  });
}

}  // namespace
}  // namespace idmill::property_test
