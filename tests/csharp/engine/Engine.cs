// Runs the bindings as Unity or Godot would compile them, with stand-ins for that engine's vectors.
// Arguments: the hash that guard_yard.c printed, and a level that was baked for Unity.
using System;
using System.IO;
using Navfolk;

#if GODOT
namespace Godot
{
    public record struct Vector2(float X, float Y);
    public record struct Vector3(float X, float Y, float Z);
#else
namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }
#endif

    static class Engine
    {
        static void Main(string[] arguments)
        {
            using (var yard = new GuardYard())
            {
                while (!yard.IsLost && yard.World.Time() < 120)
                    yard.Update(1.0 / 60, new Vector3(-1, 0, 0), state => { });
                Expect.Equal(yard.World.Hash().ToString("x16"), arguments[0], "the hash");
            }
            Expect.Equal((Vector2)NfkVec3.From(new[] { new Vector2(1, 2) })[0], new Vector2(1, 2), "a 2D point");
#if !GODOT
            using (var world = new NfkWorld(new NfkWorldDef { Axes = NfkAxes.YUpLeftHanded }))
            {
                world.Load(File.ReadAllBytes(arguments[1]));
                Vector3 ground = world.QueryCreate(null).Height(new Vector3(-15, 0, 25));
                Expect.Equal(ground, new Vector3(-15, 2, 25), "the ground, where Unity's importers put the model");
                Expect.Throws<NotSupportedException>(() => world.Import("level.glb", null));
            }
#endif
        }
    }
}
