#nullable disable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Navfolk
{
    // The calls that take a delegate. An exception that reached C would end the process, so it is thrown afterwards.
    public sealed unsafe partial class NfkWorld
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void Report(IntPtr context, double done);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void Warn(IntPtr context, byte* message);

        /// <summary>Bakes, and tells `progress` how much is done, from 0 to 1. That cannot use the world.</summary>
        public void Bake(NfkBakeDef def, Action<double> progress)
        {
            ExceptionDispatchInfo thrown = null;
            Report report = (context, done) => thrown ??= Catch(progress, done);
            NfkBakeDef.Native native = (def ?? new NfkBakeDef(this)).ToNative(null); // it has nothing to pin
            native.Progress.Report = Marshal.GetFunctionPointerForDelegate(report);
            NfkStatus status;
            using (NfkCall call = Enter()) status = NfkNative.nfk_bake(call.Handle, &native);
            GC.KeepAlive(report);
            thrown?.Throw();
            Check(status);
        }

        /// <summary>Imports, and tells `warning` of what may be a mistake. That cannot use the world.</summary>
        public void Import(string path, NfkImportDef def, Action<string> warning)
        {
            ExceptionDispatchInfo thrown = null;
            Warn warn = (context, message) => thrown ??= Catch(warning, NfkMarshal.Text(message));
            NfkNative.LoadImport();
            NfkStatus status;
            using (NfkCall call = Enter())
            using (var pins = new NfkPins())
            {
                NfkImportDef.Native native = (def ?? new NfkImportDef()).ToNative(pins);
                native.Listener.Warn = Marshal.GetFunctionPointerForDelegate(warn);
                status = NfkNative.nfk_import(call.Handle, pins.Text(path), &native);
            }
            GC.KeepAlive(warn);
            thrown?.Throw();
            Check(status);
        }

        static ExceptionDispatchInfo Catch<T>(Action<T> callback, T argument)
        {
            try
            {
                callback?.Invoke(argument);
                return null;
            }
            catch (Exception thrown)
            {
                return ExceptionDispatchInfo.Capture(thrown);
            }
        }
    }
}
