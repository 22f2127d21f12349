#nullable disable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Navfolk
{
    /// <summary>Keeps arrays and texts in place for the length of one call.</summary>
    sealed unsafe class NfkPins : IDisposable
    {
        readonly List<GCHandle> handles = new List<GCHandle>();

        public void* Pin(Array items)
        {
            if (items == null) return null;
            GCHandle handle = GCHandle.Alloc(items, GCHandleType.Pinned);
            handles.Add(handle);
            return (void*)handle.AddrOfPinnedObject();
        }

        public byte* Text(string text)
        {
            if (text == null) return null;
            if (text.Contains('\0')) throw new ArgumentException("C would cut this text short at its null character");
            return (byte*)Pin(Encoding.UTF8.GetBytes(text + '\0'));
        }

        public byte** Texts(string[] texts) =>
            texts == null ? null : (byte**)Pin(Array.ConvertAll(texts, text => (IntPtr)Text(text)));

        public void Dispose()
        {
            foreach (GCHandle handle in handles) handle.Free();
        }
    }

    static unsafe class NfkMarshal
    {
        public static uint Length(Array items) => items == null ? 0 : (uint)items.Length;

        public static T Given<T>(T item, string name) where T : class => item ?? throw new ArgumentNullException(name);

        public static TNative[] Each<T, TNative>(T[] items, Func<T, TNative> convert) where T : class =>
            items == null ? null : Array.ConvertAll(items, item => convert(Given(item, typeof(T).Name)));

        public static void RequireLength(long length, ulong least, string name)
        {
            if ((ulong)length < least) throw new ArgumentException($"it has {length} items, and needs {least}", name);
        }

        public static void RequireMultiple(uint length, uint group, string name)
        {
            if (length % group != 0) throw new ArgumentException($"its {length} items must come in {group}s", name);
        }

        /// <summary>The sum of the sizes of some polygons, which are triangles if no sizes are given.</summary>
        public static ulong Total(uint[] sizes, ulong polygons)
        {
            if (sizes == null) return 3 * polygons;
            ulong total = 0;
            for (ulong i = 0; i < polygons; i++) total += sizes[i];
            return Math.Min(total, uint.MaxValue); // longer than any array, and safe to multiply
        }

        public static string Text(byte* text)
        {
            if (text == null) return null;
            int length = 0;
            while (text[length] != 0) length++;
            return Encoding.UTF8.GetString(text, length);
        }

        public static T[] Copy<T>(void* from, uint count, long stride) where T : unmanaged
        {
            var items = new T[from == null ? 0 : count];
            for (int i = 0; i < items.Length; i++) items[i] = *(T*)((byte*)from + i * stride);
            return items;
        }
    }
}
