using System.Security.Cryptography;

namespace Idmill;

/// <summary>
/// Applies AES until the block is a v4 again, 64 times on average. AES is a permutation, so a walk
/// that starts at a v4 ends, and the walk back retraces it.
/// </summary>
internal sealed class Uuid4Permutation : IDisposable
{
    private readonly ICryptoTransform encryptor;
    private readonly ICryptoTransform decryptor;
    private readonly byte[] block = new byte[Bits.Size];
    private bool disposed;

    public Uuid4Permutation(byte[] key, byte[] label)
    {
        byte[] subkey = HMACSHA256.HashData(key, label);
        using var aes = Aes.Create();
        aes.Mode = CipherMode.ECB;
        aes.Padding = PaddingMode.None;
        aes.Key = subkey;
        CryptographicOperations.ZeroMemory(subkey);
        encryptor = aes.CreateEncryptor();
        decryptor = aes.CreateDecryptor();
    }

    public Bits Forward(Bits v4) => Walk(encryptor, v4);

    public Bits Backward(Bits v4) => Walk(decryptor, v4);

    public void Dispose()
    {
        lock (block)
        {
            disposed = true;
            encryptor.Dispose();
            decryptor.Dispose();
        }
    }

    private Bits Walk(ICryptoTransform cipher, Bits bits)
    {
        lock (block)
        {
            ObjectDisposedException.ThrowIf(disposed, typeof(Masker));
            bits.Write(block);
            do
            {
                _ = cipher.TransformBlock(block, 0, block.Length, block, 0);
                bits = Bits.Read(block);
            }
            while (!bits.IsVersion(4));
            return bits;
        }
    }
}
