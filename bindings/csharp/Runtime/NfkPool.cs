#nullable disable
using System;
using System.Collections.Concurrent;

namespace Navfolk
{
    /// <summary>Threads for worlds' steps. They end once it and every world that uses it are disposed of.</summary>
    public sealed partial class NfkPool : NfkObject
    {
        // NfkTasks is plain data, so a world finds its pool by the address in it.
        static readonly ConcurrentDictionary<IntPtr, NfkPool> Living = new ConcurrentDictionary<IntPtr, NfkPool>();
        static IntPtr run;

        readonly NfkTasks tasks;

        public NfkPool(uint threads) : base(null, isPart: false)
        {
            IntPtr pool = NfkNative.nfk_pool_create(threads);
            if (pool == IntPtr.Zero) throw new NfkException(NfkStatus.Limit, $"cannot start {threads} threads");
            Adopt(pool);
            tasks = NfkNative.nfk_pool_tasks(pool);
            if (tasks.Run == IntPtr.Zero) return;
            run = tasks.Run;
            Living[tasks.Context] = this;
        }

        /// <summary>The value for NfkWorldDef.Tasks.</summary>
        public NfkTasks Tasks()
        {
            using (Enter()) return tasks;
        }

        /// <summary>The pool that a world is to use, or null if it has none, or the host's own job system.</summary>
        internal static NfkPool Behind(NfkWorldDef def)
        {
            if (def == null || def.Tasks.Run == IntPtr.Zero || def.Tasks.Run != run) return null;
            if (Living.TryGetValue(def.Tasks.Context, out NfkPool pool)) return pool;
            throw new ObjectDisposedException(nameof(NfkPool));
        }

        protected override void Dispose(bool disposing)
        {
            if (!IsClosed) Living.TryRemove(tasks.Context, out _);
            base.Dispose(disposing);
        }
    }
}
