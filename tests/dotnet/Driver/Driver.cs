// Answers the requests of tests/conformance, whose driver.py describes them, and of test_dotnet.py.

using System.Data.SqlTypes;
using System.Globalization;
using Idmill;

var operations = new Dictionary<string, Func<string[], object>>
{
    ["new"] = words => Joined(Many(Uuid7.New, Number(words[0]))),
    ["new-sqlserver"] = words => Joined(Many(Uuid7.NewSqlServer, Number(words[0]))),
    ["new-typeid"] = words => Joined(Many(() => TypeId.New(words[1]), Number(words[0]))),
    ["new-nanoid"] = words => Joined(Many(() => NewNanoId(words[1..]), Number(words[0]))),
    ["at"] = words => Uuid7.At(Time(words[0])),
    ["clock"] = AlongClock,
    ["threads"] = words => FaultsAmongThreads((int)Number(words[0]), Number(words[1])),
    ["timestamp"] = words => Uuid7.Timestamp(Guid.Parse(words[0])).ToUnixTimeMilliseconds(),
    ["timestamp-sqlserver"] = words => Uuid7.TimestampSqlServer(Guid.Parse(words[0])).ToUnixTimeMilliseconds(),
    ["ulid-timestamp"] = words => UlidText.Timestamp(words[0]).ToUnixTimeMilliseconds(),
    ["range"] = words => Pair(Uuid7.Range(Time(words[0]), Time(words[1]))),
    ["range-sqlserver"] = words => Pair(Uuid7.RangeSqlServer(Time(words[0]), Time(words[1]))),
    ["sort-bytes"] = words => Joined(words.Select(Guid.Parse).Order()),
    ["sort-sqlserver"] = words => Joined(words.Select(Guid.Parse).OrderBy(id => new SqlGuid(id))),
    ["to-sqlserver"] = words => Uuid7.ToSqlServer(Guid.Parse(words[0])),
    ["from-sqlserver"] = words => Uuid7.FromSqlServer(Guid.Parse(words[0])),
    ["to-hex"] = words => Convert.ToHexString(Uuid7.ToBytes(Guid.Parse(words[0]))).ToLowerInvariant(),
    ["from-hex"] = words => Uuid7.FromBytes(Convert.FromHexString(words[0])),
    ["to-ulid"] = words => UlidText.Format(Guid.Parse(words[0])),
    ["from-ulid"] = words => UlidText.Parse(words[0]),
    ["to-typeid"] = words => new TypeId(words[0], Guid.Parse(words[1])),
    ["from-typeid"] = words => TypeId.Parse(words[0]).Uuid,
    ["prefix"] = words => TypeId.Parse(words[0]).Prefix,
    ["mask"] = words => Masked(words, masker => masker.Mask(Guid.Parse(words[2]))),
    ["mask-integer"] = words => Masked(words, masker => masker.Mask(Number(words[2]))),
    ["mask-sqlserver"] = words => Masked(words, masker => masker.MaskSqlServer(Guid.Parse(words[2]))),
    ["unmask"] = words => Masked(words, masker => masker.Unmask(Guid.Parse(words[2]))),
    ["unmask-integer"] = words => Masked(words, masker => masker.UnmaskInteger(Guid.Parse(words[2]))),
    ["unmask-sqlserver"] = words => Masked(words, masker => masker.UnmaskSqlServer(Guid.Parse(words[2]))),
    ["mask-in-parallel"] = words => Masked(
        words, masker => Joined(words[2..].AsParallel().AsOrdered().Select(word => masker.Mask(Number(word))))),
    ["format"] = words => Shown(words, table => table.Format(Guid.Parse(words[2]))),
    ["format-integer"] = words => Shown(words, table => table.Format(Number(words[2]))),
    ["format-sqlserver"] = words => Shown(words, table => table.FormatSqlServer(Guid.Parse(words[2]))),
    ["parse"] = words => Shown(words, table => table.Parse(words[2])),
    ["parse-integer"] = words => Shown(words, table => table.ParseInteger(words[2])),
    ["parse-sqlserver"] = words => Shown(words, table => table.ParseSqlServer(words[2])),

    // What only .NET has.
    ["try-ulid"] = words => UlidText.TryParse(words[0], out _),
    ["try-typeid"] = words => TypeId.TryParse(words[0], out TypeId? id) ? id : "False",
    ["date-time"] = words => WithDateTime(words[0], DateTime.Parse(words[1], null, DateTimeStyles.RoundtripKind)),
    ["allocated"] = words => Allocated(Number(words[0])),
    ["reseed"] = _ => RepeatsAfterReseed(),
    ["snippet"] = words => Type.GetType(words[0], throwOnError: true)!.GetMethod("Run")!.Invoke(null, null)!,
};

while (Console.ReadLine() is string line)
{
    string[] request = [.. line.Split(' ').Select(Uri.UnescapeDataString)];
    try
    {
        Console.WriteLine(operations[request[0]](request[1..]));
    }
    catch (Exception error) when (KindOf(error) is string kind)
    {
        Console.WriteLine($"!{kind} {error.Message.ReplaceLineEndings(" ")}");
    }
}

static string? KindOf(Exception error) => error switch
{
    FormatException => "text",
    ArgumentException => "argument",
    InvalidOperationException => "state",
    _ => null,
};

static long Number(string text) => long.Parse(text, CultureInfo.InvariantCulture);

static DateTimeOffset Time(string text) => DateTimeOffset.Parse(text, CultureInfo.InvariantCulture);

static string Joined<T>(IEnumerable<T> values) => string.Join(' ', values);

static string Pair((Guid First, Guid Second) range) => $"{range.First} {range.Second}";

static T[] Many<T>(Func<T> make, long count) => [.. Enumerable.Range(0, (int)count).Select(_ => make())];

static string NewNanoId(string[] options) => options switch
{
    [] => NanoId.New(),
    [string length] => NanoId.New((int)Number(length)),
    _ => NanoId.New((int)Number(options[0]), options[1]),
};

static object Masked(string[] words, Func<Masker, object> use)
{
    using var masker = new Masker(words[0], words[1]);
    return use(masker);
}

static object Shown(string[] words, Func<PublicId, object> use)
{
    using var table = new PublicId(words[1], words[0]);
    return use(table);
}

// Gives the time to each parameter that takes a DateTime, and returns the v7 that comes of it.
static Guid WithDateTime(string parameter, DateTime time) => parameter switch
{
    "at" => Uuid7.At(time),
    "from" => Uuid7.Range(time, DateTimeOffset.MaxValue).First,
    "to" => Uuid7.Range(DateTimeOffset.UnixEpoch, time).Second,
    "both" => Uuid7.Range(time, time).Second,
    "sqlserver-from" => Uuid7.FromSqlServer(Uuid7.RangeSqlServer(time, DateTimeOffset.MaxValue).First),
    "sqlserver-to" => Uuid7.FromSqlServer(Uuid7.RangeSqlServer(DateTimeOffset.UnixEpoch, time).Second),
    _ => Uuid7.FromSqlServer(Uuid7.RangeSqlServer(time, time).Second),
};

// Counts the ids that repeat, or are not above one that another thread had already been given.
static long FaultsAmongThreads(int threads, long each)
{
    object published = Guid.Empty;
    long behind = 0;
    Guid Make()
    {
        var seen = (Guid)Volatile.Read(ref published);
        Guid id = Uuid7.New();
        Interlocked.Add(ref behind, id > seen ? 0 : 1);
        Volatile.Write(ref published, id);
        return id;
    }
    Task<Guid[]>[] work = [.. Enumerable.Range(0, threads).Select(
        _ => Task.Factory.StartNew(() => Many(Make, each), TaskCreationOptions.LongRunning))];
    // The first 22 characters hold the time and the slot, which alone must tell the ids apart.
    int distinct = work.SelectMany(task => task.Result).Select(id => id.ToString()[..22]).Distinct().Count();
    return behind + (threads * each) - distinct;
}

static long Allocated(long count)
{
    _ = Uuid7.NewSqlServer();
    long before = GC.GetAllocatedBytesForCurrentThread();
    for (long i = 0; i < count; ++i)
    {
        _ = Uuid7.New();
        _ = Uuid7.NewSqlServer();
    }
    return GC.GetAllocatedBytesForCurrentThread() - before;
}

// Each word is MS:COUNT, which sets the clock and makes so many ids. Gives the last of each.
static string AlongClock(string[] words)
{
    var clock = new SetClock();
    var ids = new Uuid7Generator(clock);
    Guid last = Guid.Empty;
    return Joined(words.Select(word => word.Split(':')).Select(step =>
    {
        clock.Now = DateTimeOffset.FromUnixTimeMilliseconds(Number(step[0]));
        for (long left = Number(step[1]); left > 0; --left)
        {
            Guid previous = last;
            last = ids.New();
            if (last <= previous)
            {
                return $"{last} follows {previous}";
            }
        }
        return last.ToString();
    }));
}

// A snapshot is a copy of the pool. Gives whether its next bits are used before, and after, a reseed.
static string RepeatsAfterReseed()
{
    const System.Reflection.BindingFlags Hidden = System.Reflection.BindingFlags.NonPublic
        | System.Reflection.BindingFlags.Static | System.Reflection.BindingFlags.Instance;
    // Starts from a full pool: one that ran out by itself would look reseeded.
    Uuid7.Reseed();
    _ = Uuid7.At(DateTimeOffset.UnixEpoch);
    Type type = typeof(Uuid7).Assembly.GetType("Idmill.RandomPool")!;
    object pool = type.GetField("ofThisThread", Hidden)!.GetValue(null)!;
    string[] copy = [.. ((ulong[])type.GetField("words", Hidden)!.GetValue(pool)!).Select(word => $"{word:x16}"[4..])];
    bool Repeats() => copy.Contains(Uuid7.At(DateTimeOffset.UnixEpoch).ToString()[24..]);
    bool before = Repeats();
    Uuid7.Reseed();
    return $"{before} {Repeats()}";
}

internal sealed class SetClock : TimeProvider
{
    public DateTimeOffset Now { get; set; }

    public override DateTimeOffset GetUtcNow() => Now;
}
