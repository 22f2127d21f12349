namespace Navfolk
{
    // The conversions copy coordinates as they are: NfkWorldDef.Axes says what they mean.
    public partial struct NfkVec3
    {
        public NfkVec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public override string ToString() => System.FormattableString.Invariant($"({X}, {Y}, {Z})");

#if UNITY_5_3_OR_NEWER
        public static implicit operator NfkVec3(UnityEngine.Vector3 v) => new NfkVec3(v.x, v.y, v.z);

        public static implicit operator UnityEngine.Vector3(NfkVec3 v) =>
            new UnityEngine.Vector3((float)v.X, (float)v.Y, (float)v.Z);
#elif GODOT4_0_OR_GREATER
        public static implicit operator NfkVec3(Godot.Vector3 v) => new NfkVec3(v.X, v.Y, v.Z);

        public static implicit operator Godot.Vector3(NfkVec3 v) =>
            new Godot.Vector3((float)v.X, (float)v.Y, (float)v.Z);
#endif
    }
}
