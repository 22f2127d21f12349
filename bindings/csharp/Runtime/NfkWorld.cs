#nullable disable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Navfolk
{
    /// <summary>A level and its characters. Most of its methods are in the folder Generated.</summary>
    public sealed unsafe partial class NfkWorld : NfkObject
    {
        public NfkWorld(NfkWorldDef def = null) : base(NfkPool.Behind(def), isPart: false)
        {
            var error = new NfkError.Native();
            NfkWorldDef.Native native = (def ?? new NfkWorldDef()).ToNative(null); // it has nothing to pin
            IntPtr world = NfkNative.nfk_world_create(&native, &error);
            if (world == IntPtr.Zero) throw new NfkException(error.Status, NfkMarshal.Text(error.Message));
            Adopt(world);
        }

        /// <summary>What happened in the last Step or Advance. A foreach over it allocates nothing.</summary>
        public NfkEventReader Events => new NfkEventReader(this);

        /// <summary>The whole world, as the bytes of a .nfk file.</summary>
        public byte[] Save()
        {
            var bytes = new byte[Save(null)];
            Save(bytes);
            return bytes;
        }

        /// <summary>A copy of a blob, or null.</summary>
        public byte[] BlobGet(string tag)
        {
            using (NfkCall call = Enter())
            using (var pins = new NfkPins())
            {
                uint size;
                void* bytes = NfkNative.nfk_blob_get(call.Handle, pins.Text(tag), &size);
                return bytes == null ? null : NfkMarshal.Copy<byte>(bytes, size, 1);
            }
        }
    }

    /// <summary>It asks the world afresh for each event, so a step in mid loop cannot leave it dangling.</summary>
    public unsafe struct NfkEventReader : IEnumerable<NfkEvent>, IEnumerator<NfkEvent>
    {
        readonly NfkWorld world;
        uint next;

        internal NfkEventReader(NfkWorld world) : this()
        {
            this.world = world;
        }

        public NfkEvent Current { get; private set; }

        public bool MoveNext()
        {
            if (world == null) return false;
            using (NfkCall call = world.Enter())
            {
                NfkEvents.Native events = NfkNative.nfk_world_events(call.Handle);
                if (next >= events.Count) return false;
                Current = *(NfkEvent*)((byte*)events.Items + (ulong)next++ * events.Stride);
                return true;
            }
        }

        public void Reset() => next = 0;
        public void Dispose() { }
        public NfkEventReader GetEnumerator() => this;
        IEnumerator<NfkEvent> IEnumerable<NfkEvent>.GetEnumerator() => this;
        IEnumerator IEnumerable.GetEnumerator() => this;
        object IEnumerator.Current => Current;
    }
}
