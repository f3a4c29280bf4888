#include "idmill/name_based.hpp"

#include <gtest/gtest.h>

#include <string>

namespace idmill {
namespace {

TEST(NameBased, GivesTheExamplesOfRfc9562) {
  EXPECT_EQ(uuid3(namespaces::dns, "www.example.com"), "5df41881-3aed-3515-88a7-2f4a814cf09e"_uuid);
  EXPECT_EQ(uuid5(namespaces::dns, "www.example.com"), "2ed6657d-e927-568b-95e1-2665a8aea6a2"_uuid);
  EXPECT_EQ(uuid8_sha256(namespaces::dns, "www.example.com"),
            "5c146b14-3c52-8afd-938a-375d0df1fbf6"_uuid);
}

// The expected values are those of Python's uuid module.
TEST(NameBased, TakesAnyBytesAsTheName) {
  EXPECT_EQ(uuid5(namespaces::url, {}), "1b4db7eb-4057-5ddf-91e0-36dec72071f5"_uuid);
  EXPECT_EQ(uuid5(namespaces::oid, std::string("a\0b", 3)),
            "7b3b400f-4415-5958-a230-454632df1c5d"_uuid);
  EXPECT_EQ(uuid3(namespaces::x500, "Zoë 😀"), "3da95ad3-5584-327a-a106-3070b45af4c6"_uuid);
  EXPECT_EQ(uuid5(Uuid::nil(), std::string(100'000, 'x')),
            "5c924ec5-d706-5d3b-8f4f-e81fb196c335"_uuid);
}

}  // namespace
}  // namespace idmill
