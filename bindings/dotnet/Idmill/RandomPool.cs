using System.Runtime.InteropServices;
using System.Security.Cryptography;

namespace Idmill;

/// <summary>Each thread's cryptographic random bits, fetched in bulk and handed out once.</summary>
internal sealed class RandomPool
{
    [ThreadStatic]
    private static RandomPool? ofThisThread;

    private static volatile int latestGeneration;

    private readonly ulong[] words = new ulong[512];
    private int left;
    private int generation;

    public static ulong Next() => (ofThisThread ??= new RandomPool()).Take();

    /// <summary>Makes every thread refill its pool before it takes from it again.</summary>
    public static void DiscardAll() => Interlocked.Increment(ref latestGeneration);

    private ulong Take()
    {
        int latest = latestGeneration;
        if (left == 0 || generation != latest)
        {
            RandomNumberGenerator.Fill(MemoryMarshal.AsBytes(words.AsSpan()));
            left = words.Length;
            generation = latest;
        }
        return words[--left];
    }
}
