using System.Buffers.Binary;
using System.Numerics;

namespace Idmill;

/// <summary>
/// SQL Server compares bytes 10 to 15, then 8, 9, and 7 down to 0. Read in that order, an id in this
/// layout is its sort key, which has a v7's other 122 bits around a new variant and version:
/// <code>
/// v7   48 time | 4 version | 12 a       || 2 variant | 10 b     | 52 c
/// key  48 time | 2 variant | 12 a | 2 b || 8 b       | 4 version | 52 c
/// </code>
/// </summary>
internal static class SqlServerLayout
{
    public const uint Version = 8;

    private const ulong TimeMask = ulong.MaxValue << Bits.TimeShift;
    private const ulong AMask = 0xfff;
    private const ulong BMask = 0x3ff;
    private const int CBits = 52;
    private const ulong CMask = (1UL << CBits) - 1;

    public static Bits Apply(Bits v7)
    {
        ulong b = (v7.Low >> CBits) & BMask;
        ulong keyHigh = (v7.High & TimeMask) | ((v7.High & AMask) << 2) | (b >> 8);
        ulong keyLow = (b << 56) | (v7.Low & CMask);
        return new Bits(BinaryPrimitives.ReverseEndianness(keyLow), BitOperations.RotateRight(keyHigh, 16))
            .Stamped(Version);
    }

    public static Bits Undo(Bits v8)
    {
        ulong keyHigh = BitOperations.RotateLeft(v8.Low, 16);
        ulong keyLow = BinaryPrimitives.ReverseEndianness(v8.High);
        ulong b = ((keyHigh & 0b11) << 8) | (keyLow >> 56);
        return new Bits((keyHigh & TimeMask) | ((keyHigh >> 2) & AMask), (b << CBits) | (keyLow & CMask))
            .Stamped(7);
    }
}
