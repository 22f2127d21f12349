using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Navfolk;

/// <summary>Arguments: the ABI's file, the hash that guard_yard.c printed, and a scene with a 3D level.</summary>
static class Tests
{
    static void Main(string[] arguments)
    {
        Expect.Equal(Nfk.FileType("level.glb"), NfkFile.Level, "the type, from the first call of all");
        Layouts.Match(arguments[0]);
        TheGuardReachesTheSameHash(arguments[1]);
        ASceneIsImportedAndStepsOnThreads(arguments[2]);
        var tests = new Action<GuardYard>[]
        {
            TheThiefCanWin, FramesMakeNoGarbage, VectorsConvert, TextsAreUtf8, MistakesThrow, PathsAreCopied,
            StateComesBack, NestedArraysCross, InlineArraysCross, BrainsCrossBothWays, SpotsArePicked, GroupsMarch
        };
        foreach (Action<GuardYard> test in tests.Concat(Misuse.Tests))
        {
            using (var yard = new GuardYard()) test(yard);
        }
    }

    static NfkVec3 At(double x, double z) => new NfkVec3(x, 0, z);

    static void TheGuardReachesTheSameHash(string hash)
    {
        var states = new List<string>();
        using (var yard = new GuardYard())
        {
            while (!yard.IsLost && yard.World.Time() < 120) yard.Update(1.0 / 60, At(-1, 0), states.Add);
            Expect.That(states.Contains("attack"), "the guard attacks");
            Expect.Equal(yard.World.Hash().ToString("x16"), hash, "the hash");
        }
    }

    static void ASceneIsImportedAndStepsOnThreads(string scene)
    {
        using (var pool = new NfkPool(2))
        using (var world = new NfkWorld(new NfkWorldDef { Tasks = pool.Tasks() }))
        {
            world.Import(scene, new NfkImportDef { Bake = new NfkBakeDef(world) });
            var corners = new NfkVec3[4]; // room for one triangle, and no more
            Expect.That(world.LevelGetTriangles(corners) > 1, "the level has triangles");
            Expect.Equal(corners[3], new NfkVec3(), "the spare corner");
            while (!world.Events.Any(each => each.Type == NfkEventType.Arrived) && world.Time() < 60) world.Step();
            Expect.That(world.Time() < 60, "someone arrives");
        }
    }

    static void TheThiefCanWin(GuardYard yard)
    {
        while (!yard.IsWon && yard.World.Time() < 10) yard.Update(1.0 / 60, At(4, 0), state => { });
        Expect.That(yard.IsWon, "the thief reaches the chest");
    }

    static void FramesMakeNoGarbage(GuardYard yard)
    {
        Span<NfkPose> poses = stackalloc NfkPose[3];
        long before = 0, events = 0;
        for (int frame = 0; frame < 900; frame++)
        {
            if (frame == 1) before = GC.GetAllocatedBytesForCurrentThread();
            yard.World.Advance(1.0 / 30);
            foreach (NfkEvent happened in yard.World.Events) events++;
            yard.World.AgentGetSmoothPoses(stackalloc[] { yard.Guard, yard.Thief }, poses.Slice(1));
        }
        Expect.Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0, "the garbage");
        Expect.That(events > 0, "there are events");
        Expect.Equal(poses[2].Position, At(24, 10), "the thief's place, in the slice");
    }

    static void VectorsConvert(GuardYard yard)
    {
        Vector3 ground = yard.World.QueryCreate(null).Height(new Vector3(5, 1, 7));
        Expect.Equal(ground, new Vector3(5, 0, 7), "the ground");
        Expect.Equal((Vector2)NfkVec3.From(new[] { new Vector2(1, 2) })[0], new Vector2(1, 2), "a 2D point");
    }

    static void TextsAreUtf8(GuardYard yard)
    {
        const string name = "Zoë 衛兵";
        NfkAgent agent = yard.World.AgentCreate(new NfkAgentDef(yard.World) { Name = name, Position = At(5, 5) });
        Expect.That(yard.World.AgentFind(name) == agent, "it is found");
        Expect.Equal(yard.World.AgentGetDef(agent).Name, name, "its name");
        Expect.Throws<ArgumentException>(() => yard.World.AgentFind("guard\0s"));
    }

    static void MistakesThrow(GuardYard yard)
    {
        NfkWorld world = yard.World;
        Expect.Throws<ArgumentException>(() => world.AgentGetPoses(new[] { yard.Guard, yard.Thief }, new NfkPose[1]));
        world.AgentDestroy(yard.Guard);
        Expect.Equal(world.TryAgentStop(yard.Guard), NfkStatus.Stale, "the status");
        Expect.Equal(Enum.GetNames<NfkStatus>().Length, (int)Enum.GetValues<NfkStatus>().Max() + 1, "the statuses");
        NfkException refusal = Expect.Throws<NfkException>(() => world.AgentStop(yard.Guard));
        Expect.Equal(refusal.Message, world.Error, "the message");
        string message = Expect.Throws<NfkException>(() => new NfkWorld(new NfkWorldDef { StepRate = -1 })).Message;
        Expect.That(message.Contains("rate"), "the message names the rate");

        NfkQuery query = world.QueryCreate(null);
        world.Dispose();
        Expect.Throws<ObjectDisposedException>(() => query.Height(At(1, 1)));
    }

    static void PathsAreCopied(GuardYard yard)
    {
        NfkQuery query = yard.World.QueryCreate();
        NfkPath first = query.Path(At(10, 10), At(30, 10)), second;
        Expect.Equal(query.TryPath(At(10, 10), At(300, 10), null, out second), NfkStatus.OffMesh, "the status");
        Expect.That(first.Length > 21 && first.Length < 23, "it goes round the wall");
        Expect.Equal(first.Points.Last(), At(30, 10), "its end");
        Expect.That(yard.World.Draw(NfkDraw.Navmesh).Triangles.Length > 0, "the navmesh is drawn");
    }

    static void StateComesBack(GuardYard yard)
    {
        NfkWorld world = yard.World;
        world.BlobSet("game", new byte[] { 1, 2, 3 });
        ulong hash = world.Hash();
        byte[] save = world.Save();
        NfkCheckpoint checkpoint = world.CheckpointCreate();
        checkpoint.Take();
        world.Step();
        checkpoint.Restore();
        Expect.Equal(world.Hash(), hash, "the hash after a restore");
        using (var other = new NfkWorld())
        {
            other.Load(save);
            Expect.Equal(other.Hash(), hash, "the hash after a load");
            Expect.Equal(BitConverter.ToString(other.BlobGet("game")), "01-02-03", "the blob");
        }
    }

    static void NestedArraysCross(GuardYard yard)
    {
        NfkWorld world = yard.World;
        var road = new NfkRoadDef { Name = "high", Points = new[] { At(-100, -30), At(100, -30) } };
        world.RoadsSet(new NfkRoadsDef { Roads = new[] { road } });
        var def = new NfkVehicleDef(world, NfkVehicleType.Car) { Job = NfkJob.Route, Roads = new[] { "high#0" } };
        NfkVehicle car = world.VehicleCreate(def);
        for (int step = 0; step < 30; step++) world.Step();
        Expect.Equal(world.VehicleGetInfo(car).Road, "high#0", "the car's road");
    }

    static void InlineArraysCross(GuardYard yard)
    {
        NfkWorld world = yard.World;
        var def = new NfkObstacleDef(world) { Shape = NfkShape.Polygon, Position = At(10, 10), OpenTo = Nfk.AllTeams };
        def.Points = new[] { At(0, 0), At(2, 0), At(0, 2) };
        NfkObstacleDef kept = world.ObstacleGetDef(world.ObstacleCreate(def));
        Expect.That(kept.Points.Length == 3 && kept.Points.Contains(At(2, 0)), "its points come back");
        def.Points = new NfkVec3[Nfk.MaxObstaclePoints + 1];
        Expect.Throws<NfkException>(() => world.ObstacleCreate(def));
        Expect.Throws<ArgumentException>(() => world.LevelGetCells(0, 0, 2, 2, new byte[3]));
    }

    static void GroupsMarch(GuardYard yard)
    {
        NfkWorld world = yard.World;
        var def = new NfkGroupDef(world) { Formation = NfkFormation.Custom, Slots = new[] { At(0, 1), At(0, -1) } };
        NfkGroup pair = world.GroupCreate(def);
        Expect.Equal(world.GroupGetDef(pair).Slots[1], At(0, -1), "its second slot");
        NfkAgent Recruit(double z) => world.AgentCreate(new NfkAgentDef(world) { Position = At(3, z) });
        world.GroupAdd(pair, [Recruit(4), Recruit(6)]);
        world.GroupGoTo(pair, At(9, 5));
        while (!world.Events.Any(each => each.Group == pair) && world.Time() < 20) world.Step();
        Expect.Equal(world.GroupGetInfo(pair).Activity, NfkActivity.Arrived, "its activity");
    }

    static void SpotsArePicked(GuardYard yard)
    {
        NfkWorld world = yard.World;
        NfkSpot bed = world.SpotCreate(new NfkSpotDef { Tags = "bed", Position = At(5, 5) });
        var lines = new[]
        {
            new NfkBrainLine { Type = NfkLineType.Node, Name = "spots" },
            new NfkBrainLine { Type = NfkLineType.Parameter, Name = "tag", Word = "bed" }
        };
        Expect.That(world.AgentPick(yard.Guard, new NfkPickDef { Lines = lines }).Spot == bed, "the bed is picked");
        world.AgentClaim(yard.Guard, bed);
        Expect.That(world.SpotHolder(bed) == yard.Guard, "the guard holds it");
    }

    static void BrainsCrossBothWays(GuardYard yard)
    {
        var lines = new NfkBrainLine[yard.World.BrainGet("sentry", null)];
        yard.World.BrainGet("sentry", lines);
        yard.World.BrainSet("guard", lines);
        yard.World.Step();
        Expect.Equal(yard.World.SymbolText(yard.World.AgentGetThought(yard.Guard).State), "watch", "the state");
    }
}
