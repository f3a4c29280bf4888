#include "db/url.hpp"

#include <gmock/gmock.h>

#include <initializer_list>
#include <utility>

#include "idmill/error.hpp"

namespace idmill::db {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

using UrlCases = std::initializer_list<std::pair<const char*, const char*>>;

TEST(Url, ReadsEveryPart) {
  const Url url =
      parse_url("postgres://a%20b:p%2Fw@d@one:5433,[::1]:5434/sh%C3%B6p?sslmode=require");
  EXPECT_EQ(url.scheme, Scheme::postgresql);
  EXPECT_THAT(url.settings, ElementsAre(Pair("dbname", "shöp"), Pair("host", "one,::1"),
                                        Pair("password", "p/w@d"), Pair("port", "5433,5434"),
                                        Pair("sslmode", "require"), Pair("user", "a b")));
}

TEST(Url, LeavesOutWhatIsNotGiven) {
  EXPECT_THAT(parse_url("mariadb://").settings, ElementsAre());
  EXPECT_THAT(parse_url("mysql:///shop").settings, ElementsAre(Pair("dbname", "shop")));
  EXPECT_THAT(parse_url("postgresql://a,b").settings, ElementsAre(Pair("host", "a,b")));
  EXPECT_THAT(parse_url("postgresql://u@?port=1").settings,
              ElementsAre(Pair("port", "1"), Pair("user", "u")));
}

TEST(Url, TakesASqlitePathAsItIs) {
  EXPECT_STREQ(parse_url("sqlite:a%20b?.db").setting("dbname"), "a%20b?.db");
  EXPECT_STREQ(parse_url("sqlite:///tmp/a.db").setting("dbname"), "/tmp/a.db");
}

TEST(Url, NeverQuotesWhatItRefuses) {
  for (const char* text :
       {"postgresql://u:secret/x@h/d", "postgresql://u:12?secret@h/d", "mysql://u:secret%zz@h",
        "mysql://u:secret%@h", "mysql://u:secret%00@h", "mysql://u:secret/d", "u:secret@h",
        "oracle://u:secret@h", "postgresql://h?password=a&secret", "host=h password=secret",
        "mysql://u:secret@h:65536", "sqlite:", "", "postgresql://h?sslmode=require?password=secret",
        "mysql://h?ssl-mode=require;password=secret", "mysql://h?u:secret@h=1",
        "mysql://h?password=a&secret=b"}) {
    EXPECT_THAT([&] { parse_url(text); }, testing::ThrowsMessage<Error>(Not(HasSubstr("secret"))))
        << text;
  }
}

TEST(Url, ReadsOtherClientsForms) {
  EXPECT_THAT(parse_url("jdbc:mysql://h:1/d?user=me@corp&password=p@ss&useUnicode=true").settings,
              ElementsAre(Pair("dbname", "d"), Pair("host", "h"), Pair("password", "p@ss"),
                          Pair("port", "1"), Pair("protocol", "tcp"), Pair("user", "me@corp")));
  EXPECT_STREQ(parse_url("mysql://u:p@tcp(h:1)/d?parseTime=True").setting("port"), "1");
  EXPECT_STREQ(parse_url("mysql+pymysql://@/d?unix_socket=/s").setting("socket"), "/s");
  EXPECT_STREQ(parse_url("mysql://h?sslcert=c&sslaccept=strict").setting("ssl-ca"), "c");
  for (const char* text :
       {"sqlite+pysqlite:///a.db", "sqlite3:a.db", "jdbc:sqlite:a.db", "file:a.db"}) {
    EXPECT_STREQ(parse_url(text).setting("dbname"), "a.db") << text;
  }
}

TEST(Url, KeepsTheStrictestDemandForTls) {
  for (const auto& [text, mode] :
       UrlCases{{"postgresql://h?ssl=true", "require"},
                {"postgresql://h?sslmode=verify-full&ssl=true", "verify-full"},
                {"postgresql://h?sslmode=require&sslmode=disable", "require"},
                {"postgresql://h?requiressl=1", "require"},
                {"postgresql://h?sslaccept=strict", "verify-full"},
                {"jdbc:postgresql://h?ssl=true", "verify-full"},
                {"jdbc:postgresql://h?ssl=true&sslmode=require", "require"},
                {"jdbc:mysql://h?useSSL=true&verifyServerCertificate=true", "verify-ca"},
                {"jdbc:mysql://h?sslMode=VERIFY_IDENTITY", "verify-full"},
                {"jdbc:mysql://h?allowPublicKeyRetrieval=false", "require"},
                {"jdbc:mariadb://h?useSsl=true", "verify-full"},
                {"jdbc:mariadb://h?useSsl=true&trustServerCertificate=true", "require"},
                {"mysql://h?tls=true", "verify-full"},
                {"mysql://h?tls=skip-verify", "require"},
                {"mysql://h?ssl_verify_identity=True&ssl_disabled=True", "verify-full"},
                {R"(mysql://h?ssl={"rejectUnauthorized":true})", "verify-full"},
                {"mysql2://h?ssl_mode=verify_ca", "verify-ca"}}) {
    EXPECT_STREQ(parse_url(text).setting("sslmode"), mode) << text;
  }
}

TEST(Url, RefusesWhatWouldLoseADemand) {
  for (const auto& [text, named] :
       UrlCases{{"postgresql://h?sslmode=", "sslmode"},
                {"postgresql://h?sslrootcert=", "sslrootcert"},
                {"postgresql://h?channel_binding=", "channel_binding"},
                {"postgresql://h?schema=public?sslmode=require", "second ?"},
                {"postgresql://h?pool=5;sslmode=require", "pool"},
                {"mysql://h?ssl-ca=", "ssl-ca"},
                {"mysql://h?ssl-mode=maybe", "ssl-mode"},
                {"mysql://h?tls=custom", "tls"},
                {"mysql://h?sslidentity=", "sslidentity"},
                {"mysql://h?password=p&sslidentity=f", "sslidentity"}}) {
    const char* url = text;
    EXPECT_THAT([&] { parse_url(url); }, testing::ThrowsMessage<Error>(HasSubstr(named))) << url;
  }
}

}  // namespace
}  // namespace idmill::db
