// Answers each line of standard input with the operation that the first argument names, or with
// "!" and the exception. test_dotnet.py holds the expectations.

using System.Data.SqlTypes;
using System.Globalization;
using Idmill;

var operations = new Dictionary<string, Func<string[], object>>
{
    ["new"] = words => Joined(Many(Uuid7.New, Number(words[0]))),
    ["new-sqlserver"] = words => Joined(Many(Uuid7.NewSqlServer, Number(words[0]))),
    ["at"] = words => Uuid7.At(Time(words[0])),
    ["timestamp"] = words => Uuid7.Timestamp(Guid.Parse(words[0])).ToUnixTimeMilliseconds(),
    ["to-sqlserver"] = words => Uuid7.ToSqlServer(Guid.Parse(words[0])),
    ["from-sqlserver"] = words => Uuid7.FromSqlServer(Guid.Parse(words[0])),
    ["sort-sqlguid"] = words => Joined(words.Select(Guid.Parse).OrderBy(id => new SqlGuid(id))),
    ["range"] = words => Pair(Uuid7.Range(Time(words[0]), Time(words[1]))),
    ["range-sqlserver"] = words => Pair(Uuid7.RangeSqlServer(Time(words[0]), Time(words[1]))),
    ["to-bytes"] = words => Convert.ToHexString(Uuid7.ToBytes(Guid.Parse(words[0]))),
    ["from-bytes"] = words => Uuid7.FromBytes(Convert.FromHexString(words[0])),
    ["to-ulid"] = words => UlidText.Format(Guid.Parse(words[0])),
    ["from-ulid"] = words => UlidText.Parse(words[0]),
    ["try-ulid"] = words => UlidText.TryParse(words[0], out _),
    ["mask"] = words => Masked(masker => masker.Mask(Guid.Parse(words[0]))),
    ["mask-integer"] = words => Masked(masker => masker.Mask(Number(words[0]))),
    ["unmask"] = words => Masked(masker => masker.Unmask(Guid.Parse(words[0]))),
    ["unmask-integer"] = words => Masked(masker => masker.UnmaskInteger(Guid.Parse(words[0]))),
    ["mask-in-parallel"] = words => Masked(
        masker => Joined(words.AsParallel().AsOrdered().Select(word => masker.Mask(Number(word))))),
    ["threads"] = words => FaultsAmongThreads((int)Number(words[0]), Number(words[1])),
    ["allocated"] = words => Allocated(Number(words[0])),
    ["slots"] = Slots,
    ["reseed"] = _ => RepeatsAfterReseed(),
    ["example"] = _ => Example.Run(),
};

while (Console.ReadLine() is string line)
{
    try
    {
        Console.WriteLine(operations[args[0]](line.Split(' ')));
    }
    catch (Exception error) when (error is ArgumentException or FormatException or InvalidOperationException)
    {
        Console.WriteLine($"!{error.GetType().Name}: {error.Message.ReplaceLineEndings(" ")}");
    }
}

static long Number(string text) => long.Parse(text, CultureInfo.InvariantCulture);

static DateTimeOffset Time(string text) => DateTimeOffset.Parse(text, CultureInfo.InvariantCulture);

static string Joined<T>(IEnumerable<T> values) => string.Join(' ', values);

static string Pair((Guid First, Guid Second) range) => $"{range.First} {range.Second}";

static Guid[] Many(Func<Guid> make, long count) => [.. Enumerable.Range(0, (int)count).Select(_ => make())];

object Masked(Func<Masker, object> use)
{
    using var masker = new Masker(File.ReadAllText(args[1]), args[2]);
    return use(masker);
}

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

// Each word is MS:COUNT, which sets the clock and takes that many slots. Gives the millisecond of the
// last slot of each, or -1 if a slot did not increase.
static string Slots(string[] words)
{
    long clock = 0;
    ulong last = 0;
    var slots = new SlotSequence(() => clock);
    return Joined(words.Select(word => word.Split(':')).Select(step =>
    {
        clock = Number(step[0]);
        for (long i = Number(step[1]); i > 0; --i)
        {
            ulong previous = last;
            last = slots.Next();
            if (last <= previous)
            {
                return -1;
            }
        }
        return (long)(last >> SlotSequence.IndexBits);
    }));
}

// A snapshot is a copy of the pool. Gives whether its next bits are used before, and after, a reseed.
static string RepeatsAfterReseed()
{
    const System.Reflection.BindingFlags Hidden = System.Reflection.BindingFlags.NonPublic
        | System.Reflection.BindingFlags.Static | System.Reflection.BindingFlags.Instance;
    _ = Uuid7.At(DateTimeOffset.UnixEpoch);
    Type type = typeof(Uuid7).Assembly.GetType("Idmill.RandomPool")!;
    object pool = type.GetField("ofThisThread", Hidden)!.GetValue(null)!;
    string[] copy = [.. ((ulong[])type.GetField("words", Hidden)!.GetValue(pool)!).Select(word => $"{word:x16}"[4..])];
    bool Repeats() => copy.Contains(Uuid7.At(DateTimeOffset.UnixEpoch).ToString()[24..]);
    bool before = Repeats();
    Uuid7.Reseed();
    return $"{before} {Repeats()}";
}
