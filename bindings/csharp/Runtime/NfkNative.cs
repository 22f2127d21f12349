#nullable disable
using System;

namespace Navfolk
{
    /// <summary>The C functions as they are, with pointers and without checks.</summary>
    public static unsafe partial class NfkNative
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string CoreLibrary = "__Internal"; // these link the static library
#else
        const string CoreLibrary = "navfolk";
#endif
        const string ImportLibrary = "navfolk-import";

        // It asks for the core by a versioned name that no package's file has. A core that is loaded answers to that.
        internal static void LoadImport()
        {
            nfk_version();
            try
            {
                _ = nfk_file_type(null);
            }
            catch (DllNotFoundException missing)
            {
                throw new NotSupportedException(
                    "Importing needs navfolk-import and the libraries that it uses, which this machine lacks. " +
                    "Turn the file into a .nfk with `navfolk bake`, and give its bytes to NfkWorld.Load.", missing);
            }
        }
    }
}
