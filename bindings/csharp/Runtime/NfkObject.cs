#nullable disable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;

namespace Navfolk
{
    /// <summary>
    /// Owns a native object, which Dispose or else the finalizer frees. Its parent's native object outlives it.
    /// An object and its parent share one lock, so that no thread can change or free what another is using.
    /// </summary>
    public abstract class NfkObject : SafeHandle
    {
        readonly NfkObject parent;
        readonly ReaderWriterLockSlim gate;
        readonly HashSet<WeakReference> parts = new HashSet<WeakReference>(); // weak, so that forgotten ones are freed
        readonly WeakReference asPart;
        volatile bool isDisposed;

        /// <summary>A part is disposed of with its parent.</summary>
        private protected NfkObject(NfkObject parent, bool isPart) : base(IntPtr.Zero, ownsHandle: true)
        {
            this.parent = parent;
            gate = parent?.gate ?? new ReaderWriterLockSlim();
            asPart = isPart ? new WeakReference(this) : null;
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>For the calls of NfkNative, which take no lock and do not keep this object alive.</summary>
        public IntPtr Handle => isDisposed ? throw new ObjectDisposedException(GetType().Name) : handle;

        /// <summary>Why the last call that failed did so.</summary>
        public virtual string Error => parent?.Error ?? "";

        /// <summary>Whether its calls only read the world, and so may run beside those of other such objects.</summary>
        private protected virtual bool OnlyReads => false;

        private protected abstract void Destroy();

        private protected void Adopt(IntPtr native)
        {
            bool isHeld = false;
            parent?.DangerousAddRef(ref isHeld);
            SetHandle(native);
            if (asPart == null) return;
            lock (parent.parts) parent.parts.Add(asPart);
        }

        internal NfkCall Enter()
        {
            if (OnlyReads) gate.EnterReadLock();
            else gate.EnterWriteLock();
            Monitor.Enter(parts);
            if (!isDisposed) return new NfkCall(this, handle);
            Leave();
            throw new ObjectDisposedException(GetType().Name);
        }

        internal void Leave()
        {
            Monitor.Exit(parts);
            if (OnlyReads) gate.ExitReadLock();
            else gate.ExitWriteLock();
        }

        internal void Check(NfkStatus status)
        {
            if (status != NfkStatus.Ok) throw new NfkException(status, Error);
        }

        protected override void Dispose(bool disposing)
        {
            isDisposed = true;
            if (disposing)
            {
                object[] living;
                lock (parts) living = parts.Select(part => part.Target).ToArray();
                foreach (NfkObject part in living.OfType<NfkObject>()) part.Dispose();
            }
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            gate.EnterWriteLock(); // calls that began before Dispose end first
            Destroy();
            gate.ExitWriteLock();
            if (asPart != null)
            {
                lock (parent.parts) parent.parts.Remove(asPart);
            }
            parent?.DangerousRelease();
            return true;
        }
    }

    /// <summary>Keeps an object locked and alive for the length of one call.</summary>
    readonly ref struct NfkCall
    {
        public readonly IntPtr Handle;
        readonly NfkObject owner;

        public NfkCall(NfkObject owner, IntPtr handle)
        {
            this.owner = owner;
            Handle = handle;
        }

        public void Dispose() => owner.Leave();
    }

    /// <summary>Paths and other questions about a navmesh. Threads that each have their own can ask at once.</summary>
    public sealed partial class NfkQuery : NfkObject
    {
        internal NfkQuery(IntPtr native, NfkWorld world) : base(world, isPart: true) => Adopt(native);

        private protected override bool OnlyReads => true;
    }

    /// <summary>A copy of a world to roll back to.</summary>
    public sealed partial class NfkCheckpoint : NfkObject
    {
        internal NfkCheckpoint(IntPtr native, NfkWorld world) : base(world, isPart: true) => Adopt(native);
    }
}
