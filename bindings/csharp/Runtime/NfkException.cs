#nullable disable
using System;

namespace Navfolk
{
    /// <summary>A call failed. Its twin whose name begins with Try returns the status instead.</summary>
    public sealed class NfkException : Exception
    {
        public NfkException(NfkStatus status, string message) : base(message)
        {
            Status = status;
        }

        public NfkStatus Status { get; }
    }
}
