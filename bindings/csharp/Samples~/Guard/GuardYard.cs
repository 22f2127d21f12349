using System;
using Navfolk;

/// <summary>A thief must reach a chest while a guard patrols the yard. It needs no engine.</summary>
public sealed class GuardYard : IDisposable
{
    public readonly NfkWorld World;
    public readonly NfkAgent Guard, Thief;
    public readonly NfkVec3 Chest = At(38, 10);

    readonly NfkQuery ground;
    NfkVec3 thiefAt = At(24, 10);

    public GuardYard()
    {
        World = new NfkWorld(new NfkWorldDef { Axes = NfkAxes.YUpLeftHanded });
        World.LevelSetFloor(new[] { At(0, 0), At(40, 0), At(40, 20), At(0, 20) });
        World.LevelAddWall(new[] { At(19, 6), At(21, 6), At(21, 14), At(19, 14) }, 3);
        World.NavmeshBake(0.5);
        World.WaypointsSet(null, new[] { At(3, 3), At(37, 3), At(37, 17), At(3, 17) });
        Guard = World.AgentCreate(new NfkAgentDef(World)
        {
            Name = "guard",
            Position = At(3, 10),
            Team = 1,
            Brain = "guard",
            SightRange = 15,
            WeaponRange = 8
        });
        Thief = World.AgentCreate(new NfkAgentDef(World) { Position = thiefAt, Team = 2, Mover = NfkMover.Player });
        ground = World.QueryCreate(null);
    }

    public bool IsLost { get; private set; }
    public bool IsWon => !IsLost && Math.Abs(thiefAt.X - Chest.X) < 1 && Math.Abs(thiefAt.Z - Chest.Z) < 1;

    public void Update(double seconds, NfkVec3 thiefVelocity, Action<string> log)
    {
        if (!IsLost) MoveThief(thiefVelocity, seconds);
        World.Advance(seconds);
        foreach (NfkEvent happened in World.Events)
        {
            if (happened.Type == NfkEventType.State) log(World.SymbolText(happened.Name));
            if (happened.Type == NfkEventType.Died && happened.Who == Thief) IsLost = true;
        }
    }

    public void Dispose() => World.Dispose();

    void MoveThief(NfkVec3 velocity, double seconds)
    {
        NfkVec3 wanted = At(thiefAt.X + velocity.X * seconds, thiefAt.Z + velocity.Z * seconds);
        ground.TryLine(thiefAt, wanted, out thiefAt); // it stops at a wall
        var pose = new NfkPose { Position = thiefAt, Facing = velocity, Velocity = velocity };
        World.AgentSetPoses(stackalloc[] { Thief }, stackalloc[] { pose });
    }

    static NfkVec3 At(double x, double z) => new NfkVec3(x, 0, z);
}
