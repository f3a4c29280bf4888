// Times the package beside .NET's own v7: the least of many short rounds, taken in turn.

using System.Diagnostics;
using Idmill;

const int Rounds = 1000;
var ids = new Guid[5000];
(string Name, Func<Guid> Make)[] cases =
[
    ("Uuid7.New", Uuid7.New),
    ("Guid.CreateVersion7", Guid.CreateVersion7),
];
double[] least = [.. cases.Select(_ => double.MaxValue)];
long[] allocated = new long[cases.Length];

for (int round = 0; round < Rounds; ++round)
{
    for (int c = 0; c < cases.Length; ++c)
    {
        long bytes = GC.GetAllocatedBytesForCurrentThread();
        long start = Stopwatch.GetTimestamp();
        for (int i = 0; i < ids.Length; ++i)
        {
            ids[i] = cases[c].Make();
        }
        least[c] = Math.Min(least[c], Stopwatch.GetElapsedTime(start).TotalNanoseconds / ids.Length);
        allocated[c] = GC.GetAllocatedBytesForCurrentThread() - bytes;
    }
}

Console.WriteLine($"| .NET {Environment.Version.Major} | Nanoseconds | Bytes allocated |\n|---|--:|--:|");
for (int c = 0; c < cases.Length; ++c)
{
    Console.WriteLine($"| `{cases[c].Name}()` | {least[c]:F0} | {allocated[c] / ids.Length} |");
}
