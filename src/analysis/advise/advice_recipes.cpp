#include <array>

#include "analysis/advise/advice_tables.hpp"
#include "storage/engines.hpp"

namespace idmill::detail {
namespace {

struct RecipeRow {
  Kind kind;
  std::string_view language;
  /// For a column of the engine's UUID type, or of text.
  std::string_view value;
  /// For a binary column, in the order of the text.
  std::string_view bytes;
  std::string_view note;
};

constexpr std::string_view cpp_note = "<idmill/idmill.hpp>";
constexpr std::string_view dotnet_note = "idmill's package: using Idmill;";
constexpr std::string_view node_note = "idmill's package: import * as idmill from 'idmill'";
constexpr std::string_view python_note = "idmill's package: import idmill";
constexpr std::string_view uuid_creator_note = "Maven com.github.f4b6a3:uuid-creator";

constexpr auto recipe_rows = std::to_array<RecipeRow>({
    {Kind::v7, "C++", "idmill::uuid7().to_string()", "idmill::uuid7().bytes()", cpp_note},
    {Kind::v7, ".NET", "Uuid7.New()", "Uuid7.ToBytes(Uuid7.New())", dotnet_note},
    {Kind::v7, ".NET", "Guid.CreateVersion7()",
     "Guid.CreateVersion7().ToByteArray(bigEndian: true)",
     ".NET 9 or later; in no order within a millisecond"},
    {Kind::v7, "Java", "UuidCreator.getTimeOrderedEpoch()",
     "UuidCreator.toBytes(UuidCreator.getTimeOrderedEpoch())", uuid_creator_note},
    {Kind::v7, "JavaScript", "idmill.uuid7()",
     "Buffer.from(idmill.encode(idmill.uuid7(), 'hex'), 'hex')", node_note},
    {Kind::v7, "JavaScript", "v7()", "Buffer.from(parse(v7()))", "npm uuid"},
    {Kind::v7, "Python", "idmill.uuid7()", "idmill.uuid7().bytes", python_note},
    {Kind::v7, "Python", "uuid.uuid7()", "uuid.uuid7().bytes", "Python 3.14 or later"},

    {Kind::sqlserver, "C++",
     "idmill::apply_layout(idmill::uuid7(), idmill::Layout::sqlserver)->to_string()", "", cpp_note},
    {Kind::sqlserver, ".NET", "Uuid7.NewSqlServer()", "", dotnet_note},
    {Kind::sqlserver, "EF Core",
     "sealed class IdGenerator : ValueGenerator<Guid> {\n"
     "  public override bool GeneratesTemporaryValues => false;\n"
     "  public override Guid Next(EntityEntry entry) => Uuid7.NewSqlServer();\n"
     "}",
     "", "the generator"},
    {Kind::sqlserver, "EF Core",
     "modelBuilder.Entity<Item>().Property(item => item.Id).HasValueGenerator<IdGenerator>();", "",
     "in OnModelCreating"},

    {Kind::v4, "C++", "idmill::uuid4().to_string()", "idmill::uuid4().bytes()", cpp_note},
    {Kind::v4, ".NET", "Guid.NewGuid()", "Guid.NewGuid().ToByteArray(bigEndian: true)",
     ".NET 8 or later"},
    {Kind::v4, "Java", "UuidCreator.getRandomBased()",
     "UuidCreator.toBytes(UuidCreator.getRandomBased())", uuid_creator_note},
    {Kind::v4, "JavaScript", "idmill.uuid4()",
     "Buffer.from(idmill.encode(idmill.uuid4(), 'hex'), 'hex')", node_note},
    {Kind::v4, "JavaScript", "crypto.randomUUID()",
     "Buffer.from(crypto.randomUUID().replaceAll('-', ''), 'hex')", "standard library"},
    {Kind::v4, "Python", "idmill.uuid4()", "idmill.uuid4().bytes", python_note},
    {Kind::v4, "Python", "uuid.uuid4()", "uuid.uuid4().bytes", "standard library"},

    {Kind::ulid, "C++", "idmill::to_uuid(idmill::ulid()).to_string()", "idmill::ulid().bytes()",
     cpp_note},
    {Kind::ulid, ".NET", "Ulid.NewUlid().ToGuid()", "Ulid.NewUlid().ToByteArray()",
     "NuGet Ulid, whose random bits are not cryptographic"},
    {Kind::ulid, "Java", "UlidCreator.getMonotonicUlid().toUuid()",
     "UlidCreator.getMonotonicUlid().toBytes()", "Maven com.github.f4b6a3:ulid-creator"},
    {Kind::ulid, "JavaScript", "idmill.encode(idmill.ulid(), 'uuid')",
     "Buffer.from(idmill.encode(idmill.ulid(), 'hex'), 'hex')", node_note},
    {Kind::ulid, "JavaScript", "ulidToUUID(ulid())",
     "Buffer.from(ulidToUUID(ulid()).replaceAll('-', ''), 'hex')", "npm ulid 3 or later"},
    {Kind::ulid, "Python", "idmill.parse(idmill.ulid())", "idmill.parse(idmill.ulid()).bytes",
     python_note},
    {Kind::ulid, "Python", "ULID().to_uuid()", "ULID().bytes", "PyPI python-ulid"},

    {Kind::nanoid, "C++", "idmill::nanoid()", "", cpp_note},
    {Kind::nanoid, ".NET", "Nanoid.Generate()", "", "NuGet Nanoid"},
    {Kind::nanoid, "Java", "NanoIdUtils.randomNanoId()", "", "Maven com.aventrix.jnanoid:jnanoid"},
    {Kind::nanoid, "JavaScript", "idmill.nanoid()", "", node_note},
    {Kind::nanoid, "JavaScript", "nanoid()", "", "npm nanoid"},
    {Kind::nanoid, "Python", "idmill.nanoid()", "", python_note},
    {Kind::nanoid, "Python", "nanoid.generate()", "", "PyPI nanoid"},
});

struct SqlRecipeRow {
  Kind kind;
  /// Empty for every engine that no earlier row names.
  std::optional<Engine> engine;
  std::string_view code;
  /// Empty when the code needs idmill's SQL functions.
  std::string_view note;
};

constexpr std::string_view numbered_note = "the database numbers the row";
constexpr std::string_view not_in_sqlserver = "SQL Server has none; make it in the application";

constexpr auto sql_recipe_rows = std::to_array<SqlRecipeRow>({
    {Kind::integer, Engine::mysql, "SELECT LAST_INSERT_ID()", "after the INSERT"},
    {Kind::integer, Engine::sqlserver, "INSERT … VALUES …; SELECT CAST(SCOPE_IDENTITY() AS bigint)",
     "in one batch; OUTPUT with no INTO fails on a table with a trigger"},
    {Kind::integer, {}, "INSERT … RETURNING id", numbered_note},
    {Kind::v7, Engine::postgresql, "uuidv7()",
     "PostgreSQL 18; before it, uuid7() from idmill sql postgresql"},
    {Kind::v7, Engine::sqlserver, "", not_in_sqlserver},
    {Kind::v7, {}, "uuid7()", ""},
    {Kind::v4, Engine::postgresql, "gen_random_uuid()", "built in"},
    {Kind::v4, Engine::sqlserver, "NEWID()", "built in"},
    {Kind::v4, {}, "uuid4()", ""},
    {Kind::ulid, Engine::sqlserver, "", not_in_sqlserver},
    {Kind::ulid, {}, "ulid_to_uuid(ulid())", ""},
    {Kind::nanoid, Engine::sqlserver, "", not_in_sqlserver},
    {Kind::nanoid, {}, "nanoid()", ""},
});

/// Where idmill's SQL functions come from, in the order of Engine.
constexpr auto sql_function_sources = std::to_array<std::string_view>(
    {"from idmill sql postgresql, or the extension", "from idmill sql mysql",
     "from idmill sql mariadb", "from idmill's SQLite extension", not_in_sqlserver});
static_assert(sql_function_sources.size() == names<Engine>.size());

}  // namespace

std::vector<Recipe> recipes_for(const AdvisedColumn& column, Engine engine) {
  const bool as_bytes = column.storage && facts_of(*column.storage).holds == Holds::bytes;
  std::vector<Recipe> recipes;
  for (const RecipeRow& row : recipe_rows) {
    if (row.kind == column.kind) {
      recipes.push_back({row.language, as_bytes ? row.bytes : row.value, row.note});
    }
  }
  for (const SqlRecipeRow& row : sql_recipe_rows) {
    if (row.kind == column.kind && row.engine.value_or(engine) == engine) {
      const std::string_view source = sql_function_sources[static_cast<std::size_t>(engine)];
      recipes.push_back({"SQL", row.code, row.note.empty() ? source : row.note});
      break;
    }
  }
  return recipes;
}

}  // namespace idmill::detail
