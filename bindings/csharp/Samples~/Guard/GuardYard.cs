using System;
using Navfolk;

/// <summary>A guard patrols a yard, and chases a thief who stands behind a wall. It needs no engine.</summary>
public sealed class GuardYard : IDisposable
{
    public readonly NfkWorld World;
    public readonly NfkAgent Guard, Thief;

    public GuardYard()
    {
        World = new NfkWorld(new NfkWorldDef { Axes = NfkAxes.YUpLeftHanded });
        World.LevelSetFloor(new[] { At(0, 0), At(40, 0), At(40, 20), At(0, 20) });
        World.LevelAddWall(new[] { At(19, 6), At(21, 6), At(21, 14), At(19, 14) }, 3);
        World.NavmeshBake(0.5);
        World.WaypointsSet(null, new[] { At(3, 3), At(37, 3), At(37, 17), At(3, 17) });
        Guard = World.AgentCreate(new NfkAgentDef(World)
        {
            Name = "guard", Position = At(3, 10), Team = 1, Brain = "guard", SightRange = 15, WeaponRange = 8
        });
        Thief = World.AgentCreate(new NfkAgentDef(World) { Position = At(24, 10), Team = 2, Mover = NfkMover.Player });
    }

    public void Update(double seconds, Action<string> log)
    {
        World.Advance(seconds);
        foreach (NfkEvent happened in World.Events)
        {
            if (happened.Type == NfkEventType.State) log(World.SymbolText(happened.Name));
        }
    }

    public void Dispose() => World.Dispose();

    static NfkVec3 At(double x, double z) => new NfkVec3(x, 0, z);
}
