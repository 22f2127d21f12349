#nullable disable
using System;
#if UNITY_5_3_OR_NEWER
using UnityEngine;
#elif GODOT
using Godot;
#endif

namespace Navfolk
{
    // The conversions copy coordinates as they are: NfkWorldDef.Axes says what they mean. A 2D vector lies on the
    // ground of NfkAxes.ZUp or NfkAxes.YDown2D, so converting to one drops the height, and takes a cast.
    public partial struct NfkVec3
    {
        public NfkVec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");

        public static implicit operator NfkVec3(System.Numerics.Vector3 v) => new NfkVec3(v.X, v.Y, v.Z);
        public static implicit operator NfkVec3(System.Numerics.Vector2 v) => new NfkVec3(v.X, v.Y, 0);

        public static implicit operator System.Numerics.Vector3(NfkVec3 v) =>
            new System.Numerics.Vector3((float)v.X, (float)v.Y, (float)v.Z);

        public static explicit operator System.Numerics.Vector2(NfkVec3 v) =>
            new System.Numerics.Vector2((float)v.X, (float)v.Y);

        /// <summary>Points for a call that takes many, such as the vertices of a mesh.</summary>
        public static NfkVec3[] From(System.Numerics.Vector3[] points) => Array.ConvertAll(points, v => (NfkVec3)v);
        public static NfkVec3[] From(System.Numerics.Vector2[] points) => Array.ConvertAll(points, v => (NfkVec3)v);

#if UNITY_5_3_OR_NEWER
        public static implicit operator NfkVec3(Vector3 v) => new NfkVec3(v.x, v.y, v.z);
        public static implicit operator NfkVec3(Vector2 v) => new NfkVec3(v.x, v.y, 0);
#elif GODOT
        public static implicit operator NfkVec3(Vector3 v) => new NfkVec3(v.X, v.Y, v.Z);
        public static implicit operator NfkVec3(Vector2 v) => new NfkVec3(v.X, v.Y, 0);
#endif

#if UNITY_5_3_OR_NEWER || GODOT
        public static implicit operator Vector3(NfkVec3 v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
        public static explicit operator Vector2(NfkVec3 v) => new Vector2((float)v.X, (float)v.Y);

        public static NfkVec3[] From(Vector3[] points) => Array.ConvertAll(points, v => (NfkVec3)v);
        public static NfkVec3[] From(Vector2[] points) => Array.ConvertAll(points, v => (NfkVec3)v);
#endif
    }
}
