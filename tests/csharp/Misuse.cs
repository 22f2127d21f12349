using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Threading;
using System.Threading.Tasks;
using Navfolk;

/// <summary>Wrong use must throw. A crash ends the whole run.</summary>
static class Misuse
{
    public static readonly Action<GuardYard>[] Tests =
    {
        ShortArraysThrow, EveryMethodSurvivesEmptyArguments, ThePoolOutlivesItsWorlds, ForgottenObjectsAreFreed,
        ThreadsMayRace, CallbacksMayThrow
    };

    static void ShortArraysThrow(GuardYard yard)
    {
        NfkWorld world = yard.World;
        var points = new NfkVec3[3];
        uint[] three = { 0, 1, 2 };
        void Refused(string name, Action call) =>
            Expect.Equal(Expect.Throws<ArgumentException>(call).ParamName, name, "the array at fault");
        void Navmesh(string name, Action<NfkNavmeshDef> spoil)
        {
            var def = new NfkNavmeshDef(world) { Vertices = points, Indices = three, PolygonCount = 1 };
            spoil(def);
            Refused(name, () => world.NavmeshAdd(def));
        }
        void Train(string name, Action<NfkVehicleDef> spoil)
        {
            var def = new NfkVehicleDef(world, NfkVehicleType.Train) { Points = points, WagonCount = 2 };
            spoil(def);
            Refused(name, () => world.VehicleCreate(def));
        }

        Navmesh("Indices", def => def.PolygonCount = 1000000);
        Navmesh("Indices", def => def.PolygonSizes = new uint[] { 4 });
        Navmesh("PolygonSizes", def => def.PolygonSizes = new uint[0]);
        Navmesh("DetailSizes", def => def.DetailSizes = new uint[0]);
        Navmesh("Detail", def => (def.Detail, def.DetailSizes) = (points, new uint[] { uint.MaxValue }));
        Train("WagonLengths", def => def.WagonLengths = new double[1]);
        Train("Waits", def => def.Waits = new double[2]);
        Train("WaitUntil", def => def.WaitUntil = new double[2]);
        Refused("Indices", () => world.PartCreate(new NfkPartDef(world) { Indices = three, TriangleCount = 2 }));
        var field = new NfkPartDef(world) { Heights = new float[3], Columns = 2, Rows = 2 };
        Refused("Heights", () => world.PartCreate(field));
        var grid = new NfkGridDef(world) { Walkable = new byte[1], Columns = 65536, Rows = 65536 };
        Refused("Walkable", () => world.LevelSetGrid(grid));
        Refused("indices", () => world.LevelSetTriangles(points, new uint[4]));
        Refused("NfkRoadDef", () => world.RoadsSet(new NfkRoadsDef { Roads = new NfkRoadDef[1] }));
        Refused("world", () => new NfkAgentDef(null));
    }

    // Reflection cannot pass a span, so each call is built as an expression.
    static Exception CallEmpty(NfkObject target, MethodInfo method)
    {
        var empty = method.GetParameters().Select(each => each.ParameterType)
            .Select(type => Expression.Variable(type.IsByRef ? type.GetElementType() : type))
            .ToArray();
        Expression call = Expression.Call(method.IsStatic ? null : Expression.Constant(target), method, empty);
        Action compiled = Expression.Lambda<Action>(Expression.Block(empty, call)).Compile();
        try
        {
            compiled();
            return null;
        }
        catch (Exception refusal) when (refusal is NfkException or ArgumentException or ObjectDisposedException)
        {
            return refusal;
        }
    }

    static MethodInfo[] MethodsOf(Type type) =>
        type.GetMethods().Where(each => each.DeclaringType == type && !each.IsSpecialName).ToArray();

    static void EveryMethodSurvivesEmptyArguments(GuardYard yard)
    {
        NfkObject[] targets = { yard.World.QueryCreate(null), yard.World.CheckpointCreate(), yard.World };
        var calls = from target in targets from method in MethodsOf(target.GetType()) select (target, method);
        Expect.That(calls.Count(each => CallEmpty(each.target, each.method) != null) > 50, "many calls are refused");
        foreach (MethodInfo method in MethodsOf(typeof(Nfk))) CallEmpty(null, method);
        yard.World.Dispose();
        foreach (var (target, method) in calls)
            Expect.That(CallEmpty(target, method) is ObjectDisposedException, method.Name + " knows of Dispose");
    }

    static void ThePoolOutlivesItsWorlds(GuardYard yard)
    {
        var pool = new NfkPool(3);
        var def = new NfkWorldDef { Tasks = pool.Tasks() };
        using (var world = new NfkWorld(def))
        {
            pool.Dispose();
            world.Load(yard.World.Save());
            for (int i = 0; i < 300; i++)
                world.AgentCreate(new NfkAgentDef(world) { Position = new NfkVec3(1 + i % 17, 0, -1 - i / 17) });
            world.Step();
            Expect.That(!pool.IsClosed, "the threads go on");
            Expect.Throws<ObjectDisposedException>(() => new NfkWorld(def));
        }
        Expect.That(pool.IsClosed, "the threads end with the last world");
    }

    static void ForgottenObjectsAreFreed(GuardYard yard)
    {
        var pool = new NfkPool(2);
        Task.Run(() => new NfkWorld(new NfkWorldDef { Tasks = pool.Tasks() }).CheckpointCreate().Take()).Wait();
        NfkQuery orphan = Task.Run(() => new GuardYard().World.QueryCreate(null)).Result;
        pool.Dispose();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Expect.That(pool.IsClosed, "the forgotten world has let go of its pool");
        Expect.Equal(orphan.Height(new NfkVec3(5, 1, 5)).Y, 0, "the height, from a query that keeps its world alive");
    }

    static void CallbacksMayThrow(GuardYard yard)
    {
        using var world = new NfkWorld();
        world.LevelSetTriangles([new(0, 0, 0), new(0, 0, 9), new(9, 0, 0)], [0, 1, 2]);
        var reports = new List<double>();
        world.Bake(null, reports.Add);
        Expect.Equal(reports.Last(), 1, "the last report");
        Expect.Throws<FormatException>(() => world.Bake(null, done => throw new FormatException()));
        Expect.Throws<LockRecursionException>(() => world.Bake(null, done => world.Step()));

        const string scene = "{navfolk: 1, level: {floor: [[0, 0], [9, 0], [0, 9]]}, waypoints: [[50, 50]]}";
        File.WriteAllText("astray.yaml", scene);
        var careful = new NfkImportDef { CheckPlaces = 1 };
        string message = Expect.Throws<FormatException>(
            () => world.Import("astray.yaml", careful, warning => throw new FormatException(warning))).Message;
        Expect.That(message.Contains("waypoint"), "the warning is of the waypoint");
        world.Step();
    }

    static void ThreadsMayRace(GuardYard yard)
    {
        NfkWorld world = yard.World;
        NfkQuery shared = world.QueryCreate(null);
        void Ask(NfkQuery query) => query.Path(new NfkVec3(10, 0, 10), new NfkVec3(30, 0, 10), null);
        var crate = new NfkObstacleDef(world) { Position = new NfkVec3(15, 0, 10) };
        void Repeat(Action job) => Expect.Throws<ObjectDisposedException>(() => { while (true) job(); });
        Action[] jobs =
        {
            world.Step, () => Ask(shared), () => Ask(shared), () => Ask(world.QueryCreate(null)),
            () => world.ObstacleDestroy(world.ObstacleCreate(crate))
        };
        Task[] racers = jobs.Select(job => Task.Factory.StartNew(() => Repeat(job), TaskCreationOptions.LongRunning))
            .ToArray();
        while (world.Steps() < 300 && !racers.Any(racer => racer.IsCompleted)) GC.Collect(0);
        world.Dispose();
        Task.WaitAll(racers);
    }
}
