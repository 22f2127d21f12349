using System;
using System.Collections.Generic;

namespace Navfolk
{
    /// <summary>A call failed. Its twin whose name begins with Try returns the status instead.</summary>
    public sealed class NfkException : Exception
    {
        public NfkStatus Status { get; }

        public NfkException(NfkStatus status, string message) : base(message)
        {
            Status = status;
        }
    }

    /// <summary>
    /// Owns a native object. There is no finalizer, whose thread could call into a world that is in use: dispose of it.
    /// A world disposes of its own queries and checkpoints.
    /// </summary>
    public abstract class NfkObject : IDisposable
    {
        readonly NfkObject parent;
        readonly List<NfkObject> children = new List<NfkObject>();
        IntPtr handle;

        internal NfkObject(IntPtr handle, NfkObject parent)
        {
            this.handle = handle;
            this.parent = parent;
            if (parent == null) return;
            lock (parent.children) parent.children.Add(this);
        }

        /// <summary>For the calls of NfkNative.</summary>
        public IntPtr Handle
        {
            get
            {
                if (handle == IntPtr.Zero) throw new ObjectDisposedException(GetType().Name);
                return handle;
            }
        }

        /// <summary>Why the last call that failed did so.</summary>
        public virtual string Error => parent?.Error ?? "";

        public void Dispose()
        {
            if (handle == IntPtr.Zero) return;
            foreach (NfkObject child in children.ToArray()) child.Dispose();
            Destroy(handle);
            handle = IntPtr.Zero;
            if (parent == null) return;
            lock (parent.children) parent.children.Remove(this);
        }

        protected abstract void Destroy(IntPtr handle);

        internal void Check(NfkStatus status)
        {
            if (status != NfkStatus.Ok) throw new NfkException(status, Error);
        }
    }

    /// <summary>Paths and other questions about a navmesh. Each thread needs its own.</summary>
    public sealed partial class NfkQuery : NfkObject
    {
        internal NfkQuery(IntPtr handle, NfkWorld world) : base(handle, world) { }
    }

    /// <summary>A copy of a world to roll back to.</summary>
    public sealed partial class NfkCheckpoint : NfkObject
    {
        internal NfkCheckpoint(IntPtr handle, NfkWorld world) : base(handle, world) { }
    }

    /// <summary>Threads for a world's steps. Dispose of it after the world.</summary>
    public sealed partial class NfkPool : NfkObject
    {
        public NfkPool(uint threads) : base(Create(threads), null) { }

        static IntPtr Create(uint threads)
        {
            IntPtr pool = NfkNative.nfk_pool_create(threads);
            if (pool == IntPtr.Zero) throw new NfkException(NfkStatus.Limit, $"cannot start {threads} threads");
            return pool;
        }
    }
}
